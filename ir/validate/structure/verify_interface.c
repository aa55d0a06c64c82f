// Entry points, execution modes, annotations and the call graph.
#include "ir/core/ir.h"
#include "ir/validate/structure/verify_rules.h"

static bool is_constant_of_any_kind(const Inst *inst) {
    return is_constant(inst) || is_spec_constant(inst) || (is_undef(inst) && inst_is_global(inst));
}

static Problem check_entry_point(const Verifier *verifier, const Inst *entry) {
    const Inst *function = operand(entry, ENTRY_POINT_FUNCTION);
    if (function->op != SpvOpFunction || !inst_function(function)->first)
        return operand_problem(verifier, function, "is not a function with a body");
    for (uint32_t i = ENTRY_POINT_NAME; i < entry->operand_count; i++) {
        const Inst *listed = operand(entry, i);
        if (listed && (!is_any_variable(listed) || !inst_is_global(listed)))
            return operand_problem(verifier, listed, "is not a global variable");
    }
    return NULL;
}

static Problem check_mode(const Verifier *verifier, const Inst *mode, uint32_t is_entry) {
    if (!inst_is_marked(operand(mode, MODE_FUNCTION), is_entry))
        return operand_problem(verifier, operand(mode, MODE_FUNCTION), "is not an entry point");
    bool is_size = literal(mode, MODE_KIND) == SpvExecutionModeLocalSizeId;
    for (uint32_t i = MODE_FIRST_PARAMETER; i < mode->operand_count; i++) {
        const Inst *def = operand(mode, i);
        if (def && (!def->block || !inst_is_global(def)))
            return operand_problem(verifier, def, "is not a global");
        if (is_size && (!is_constant_of_any_kind(def) || def->type->op != SpvOpTypeInt))
            return operand_problem(verifier, def, "is not an integer constant");
    }
    return NULL;
}

void verify_entry_points(Verifier *verifier) {
    Module *module = verifier->module;
    uint32_t is_entry = module_new_mark(module);
    FOR_EACH_ENTRY_POINT (entry, module) {
        verify_that(verifier, entry, check_entry_point(verifier, entry));
        Inst *function = operand(entry, ENTRY_POINT_FUNCTION);
        if (inst_is_marked(function, is_entry))
            continue;
        inst_mark(function, is_entry, NULL);
        FOR_EACH_USE (use, function)
            if (use->user->op == SpvOpFunctionCall)
                verify_fail(verifier, use->user, "it calls an entry point");
    }
    FOR_EACH_INST (entry, &module->sections[SECTION_CONDITIONAL_ENTRY_POINTS])
        FOR_EACH_ID_OPERAND (use, entry)
            if (use->def->op == SpvOpFunction)
                inst_mark(use->def, is_entry, NULL);
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES])
        if (mode->op == SpvOpExecutionMode || mode->op == SpvOpExecutionModeId)
            verify_that(verifier, mode, check_mode(verifier, mode, is_entry));
    FOR_EACH_INST (source, &module->sections[SECTION_SOURCES])
        FOR_EACH_ID_OPERAND (use, source)
            if (use->def->op != SpvOpString)
                verify_fail(verifier, source, operand_problem(verifier, use->def, "is no string"));
}

static Problem check_member(const Inst *target, uint32_t member) {
    if (target->op != SpvOpTypeStruct)
        return "a member of it is named or decorated, but it is not a struct";
    return member < target->operand_count ? NULL : "a member that it lacks is named or decorated";
}

static Problem check_decoration_ids(const Annotation *annotation) {
    if (annotation->ids)
        FOR_EACH_ID_OPERAND (use, annotation->ids)
            if (!use->def->block || !inst_is_global(use->def))
                return "a parameter of its decoration is not a global";
    return NULL;
}

// A parameter or a function may be one in the form that --hoist-entry-point-io takes.
static Problem check_built_in(const Inst *target, SpvBuiltIn built_in) {
    if (is_any_variable(target))
        return NULL;
    if (target->op == SpvOpFunctionParameter || target->op == SpvOpFunction)
        return built_in == SpvBuiltInWorkgroupSize ? "the WorkgroupSize must be a constant" : NULL;
    if (!is_constant_of_any_kind(target))
        return "it is a built-in, but is neither a variable nor a constant";
    if (built_in == SpvBuiltInWorkgroupSize &&
        (!type_is_int(target->type) || type_lane_count(target->type) != 3))
        return "it is the WorkgroupSize, but is not a vector of three integers";
    return NULL;
}

static Problem check_decoration_target(const Annotation *annotation, const Inst *target,
                                       uint32_t member) {
    if (target->op == SpvOpDecorationGroup)
        return NULL;
    if (annotation->kind == SpvDecorationSpecId && target->op != SpvOpSpecConstant &&
        target->op != SpvOpSpecConstantTrue && target->op != SpvOpSpecConstantFalse &&
        !is_from_extension(target))
        return "it has a SpecId, but is not a scalar specialization constant";
    if (annotation->kind == SpvDecorationBuiltIn && member == NO_MEMBER)
        return check_built_in(target, annotation->words[0]);
    return NULL;
}

static void verify_group_targets(const Verifier *verifier, const Annotation *application) {
    if (!application->ids)
        return;
    FOR_EACH_ID_OPERAND (use, application->ids) {
        if (use->def->op == SpvOpDecorationGroup)
            verify_fail(verifier, use->def, "a decoration group is applied to it");
        uint32_t member = NO_MEMBER;
        if (application->op == SpvOpGroupMemberDecorate) {
            member = literal(application->ids, use_index(use) + 1);
            verify_that(verifier, use->def, check_member(use->def, member));
        }
        FOR_EACH_ANNOTATION (decoration, application->target)
            verify_that(verifier, use->def, check_decoration_target(decoration, use->def, member));
    }
}

static void verify_decorations(const Verifier *verifier) {
    FOR_EACH_DECORATION (annotation, verifier->module) {
        const Inst *target = annotation->target;
        if (annotation->op == SpvOpGroupDecorate || annotation->op == SpvOpGroupMemberDecorate) {
            verify_group_targets(verifier, annotation);
        } else if (annotation->op != SpvOpDecorationGroup) {
            if (annotation->member != NO_MEMBER)
                verify_that(verifier, target, check_member(target, annotation->member));
            verify_that(verifier, target, check_decoration_ids(annotation));
            verify_that(verifier, target,
                        check_decoration_target(annotation, target, annotation->member));
        }
    }
}

void verify_annotations(const Verifier *verifier) {
    for (const Annotation *name = verifier->module->names.first; name; name = name->next_written)
        if (name->member != NO_MEMBER)
            verify_that(verifier, name->target, check_member(name->target, name->member));
    verify_decorations(verifier);
}

// A function on the path of a depth-first search from callees to their callers.
typedef struct Ascent {
    Inst *function;
    const Operand *next_use;
} Ascent;

void verify_no_recursion(const Verifier *verifier) {
    Module *module = verifier->module;
    uint32_t on_path = module_new_mark(module);
    uint32_t finished = module_new_mark(module);
    VECTOR(Ascent) path = {0};
    FOR_EACH_FUNCTION (function, module) {
        if (inst_is_marked(function->def, finished))
            continue;
        inst_mark(function->def, on_path, NULL);
        PUSH(module->scratch, &path, (Ascent){function->def, function->def->uses});
        while (path.count) {
            const Operand *use = LAST(&path).next_use;
            if (!use) {
                inst_mark(POP(&path).function, finished, NULL);
                continue;
            }
            LAST(&path).next_use = use->next_use;
            if (use->user->op != SpvOpFunctionCall || inst_is_global(use->user))
                continue;
            Inst *caller = inst_function(use->user)->def;
            if (inst_is_marked(caller, on_path))
                verify_fail(verifier, use->user, "it is recursive, which no shader may be");
            if (!inst_is_marked(caller, finished)) {
                inst_mark(caller, on_path, NULL);
                PUSH(module->scratch, &path, (Ascent){caller, caller->uses});
            }
        }
    }
}
