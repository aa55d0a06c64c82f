#include "passes/legalize/legality.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"
#include "passes/shared/origins.h"

bool pointer_is_local(const Inst *pointer) {
    const Inst *root = pointer_root(pointer);
    return is_variable_in(root, SpvStorageClassFunction) ||
           is_variable_in(root, SpvStorageClassPrivate);
}

// With variable pointers, a pointer is a value like any other.
static bool holds_resource(const Inst *type) {
    const Module *module = inst_module(type);
    if (!type_contains(type, CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER) ||
        !module_is_structured(module))
        return false;
    if (type_contains(type, CONTAINS_HANDLE))
        return !module_has_capability(module, SpvCapabilityBindlessTextureNV);
    return !module_has_capability(module, SpvCapabilityVariablePointersStorageBuffer);
}

bool is_illegal_choice(const Inst *inst) {
    return (inst->op == SpvOpPhi || inst->op == SpvOpSelect) && holds_resource(inst->type);
}

bool argument_fits(const Inst *call, uint32_t index) {
    const Inst *argument = call_argument(call, index);
    const Inst *type = operand(operand(call_callee(call)->def, FUNCTION_TYPE), 1 + index);
    if (type->op != SpvOpTypePointer || argument->type->op != SpvOpTypePointer)
        return true;
    return type_storage_class(type) == pointer_storage_class(pointer_root(argument)) &&
           type_pointee(type) == pointer_pointee(argument);
}

bool is_interpolation(const Inst *inst) {
    enum GLSLstd450 op = glsl_op(inst);
    return op == GLSLstd450InterpolateAtCentroid || op == GLSLstd450InterpolateAtSample ||
           op == GLSLstd450InterpolateAtOffset;
}

ChoiceWeb choice_web(Inst *choice, uint32_t seen) {
    Arena *scratch = inst_module(choice)->scratch;
    ChoiceWeb web = {0};
    inst_mark(choice, seen, choice);
    PUSH(scratch, &web.choices, choice);
    FOR_EACH (Inst, member, &web.choices) {
        FOR_EACH_ID_OPERAND (use, member) {
            Inst *input = use->def;
            if (input->type != member->type || is_undef(input) ||
                inst_scratch(input, seen) == choice)
                continue;
            if (is_illegal_choice(input) && !inst_is_marked(input, seen)) {
                inst_mark(input, seen, choice);
                PUSH(scratch, &web.choices, input);
            } else {
                PUSH(scratch, &web.inputs, input);
            }
        }
    }
    return web;
}

// Finding what is left

static bool is_illegal_variable(const Inst *inst) {
    return inst->op == SpvOpVariable && inst->uses && pointer_is_local(inst) &&
           holds_resource(variable_store_type(inst));
}

static const Inst *misfit_argument(const Inst *call) {
    for (uint32_t i = 0; i < call_argument_count(call); i++)
        if (!argument_fits(call, i))
            return call_argument(call, i);
    return NULL;
}

static bool is_illegal(const Inst *inst) {
    switch (inst->op) {
    case SpvOpVariable: return is_illegal_variable(inst);
    case SpvOpFunctionCall: return misfit_argument(inst) || holds_resource(inst->type);
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert: return holds_resource(inst->type);
    case SpvOpExtInst:
        return is_interpolation(inst) &&
               (!type_is_pointer(ext_argument(inst, 0)->type) ||
                pointer_storage_class(ext_argument(inst, 0)) != SpvStorageClassInput);
    default:
        return is_illegal_choice(inst) ||
               (is_interlock(inst) && !function_is_entry_point(inst_function(inst)));
    }
}

static InstVector find_illegal_code(Module *module) {
    InstVector found = globals_where(module, is_illegal_variable);
    FOR_EACH_MODULE_INST (inst, module)
        if (is_illegal(inst))
            PUSH(module->scratch, &found, inst);
    return found;
}

bool module_is_legal(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (has_variable_offset(inst))
            return false;
    return find_illegal_code(module).count == 0;
}

// Inlining

static bool passes_resources(const Function *function) {
    FOR_EACH_PARAMETER (parameter, function) {
        const Inst *pointee = pointer_pointee(parameter);
        if (holds_resource(pointee ? pointee : parameter->type))
            return true;
    }
    FOR_EACH_USE (use, function->def)
        if (use->user->op == SpvOpFunctionCall && is_illegal(use->user))
            return true;
    return false;
}

// A static resource or an interlock can be settled only within the entry function, and so can an
// interpolant that comes from a caller.
static bool belongs_in_entry(const Function *function, uint32_t mark) {
    FOR_EACH_FUNCTION_INST (inst, function) {
        if ((is_interlock(inst) || is_interpolation(inst)) && is_illegal(inst))
            return true;
        FOR_EACH_ID_OPERAND (use, inst)
            if (inst_is_marked(use->def, mark) ||
                (inst_is_global(use->def) && is_illegal_variable(use->def)))
                return true;
    }
    return false;
}

bool allow_needed_inlining(Module *module) {
    const uint32_t dont_inline = SpvFunctionControlDontInlineMask;
    FunctionVector functions = functions_bottom_up(module);
    uint32_t mark = module_new_mark(module);
    bool changed = false;
    FOR_EACH (Function, function, &functions) {
        if (belongs_in_entry(function, mark))
            inst_mark(function->def, mark, NULL);
        uint32_t control = literal(function->def, FUNCTION_CONTROL);
        if ((control & dont_inline) &&
            (inst_is_marked(function->def, mark) || passes_resources(function))) {
            inst_set_literal(function->def, FUNCTION_CONTROL, control & ~dont_inline);
            changed = true;
        }
    }
    return changed;
}

// Wording

// " between 'a' and 'b'", as far as those are known.
static const char *describe_options(Module *module, const ChoiceWeb *web) {
    const Inst *first = NULL;
    FOR_EACH (Inst, input, &web->inputs) {
        const Inst *root =
            type_is_pointer(input->type) ? pointer_root(input) : value_origin(input).root;
        if (first && root && root != first) {
            const char *one = inst_describe(module, first);
            return arena_format(module->scratch, " between %s and %s", one,
                                inst_describe(module, root));
        }
        first = first ? first : root;
    }
    return first ? arena_format(module->scratch, " within %s", inst_describe(module, first)) : "";
}

static void report_choice(Module *module, Inst *choice, uint32_t seen) {
    ChoiceWeb web = choice_web(choice, seen);
    const char *subject = "a resource";
    FOR_EACH (Inst, member, &web.choices)
        if (inst_name(member))
            subject = inst_describe(module, member);
    module_error(module, choice->op == SpvOpPhi ? block_body(choice->block) : choice,
                 "cannot legalize %s: it is chosen at run time%s", subject,
                 describe_options(module, &web));
}

static void report_variable(Module *module, const Inst *variable) {
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses) {
        PointerPath path = pointer_path(use->def);
        for (uint32_t i = 0; i < path.count; i++) {
            if (!is_constant(path.indices[i])) {
                module_error(module, use->user,
                             "cannot legalize %s: it holds resources, and its index is not known "
                             "until run time",
                             inst_describe(module, variable));
                return;
            }
        }
    }
    module_error(module, variable->uses->user,
                 "cannot legalize %s: which resource it holds is not known until run time",
                 inst_describe(module, variable));
}

static void report_other(Module *module, Inst *inst) {
    if (is_interpolation(inst)) {
        const Inst *root = value_origin(ext_argument(inst, 0)).root;
        module_error(module, inst, "cannot legalize %s: it is interpolated, but is not an input",
                     inst_describe(module, root ? root : ext_argument(inst, 0)));
    } else if (inst->op == SpvOpFunctionCall || is_interlock(inst)) {
        const Function *function = is_interlock(inst) ? inst_function(inst) : call_callee(inst);
        module_error(module, inst, "cannot legalize %s: it must be inlined, but cannot be",
                     inst_describe(module, function->def));
    } else {
        module_error(module, inst, "cannot legalize a value of type %s: it holds resources",
                     inst_describe(module, inst->type));
    }
}

void report_illegal_code(Module *module) {
    InstVector found = find_illegal_code(module);
    uint32_t errors_before = module->context->error_count;
    uint32_t seen = module_new_mark(module);
    for (uint32_t at = found.count; at-- > 0;)
        if (is_illegal_choice(found.items[at]) && !inst_is_marked(found.items[at], seen))
            report_choice(module, found.items[at], seen);
    FOR_EACH (Inst, inst, &found)
        if (inst->op == SpvOpVariable)
            report_variable(module, inst);
    // The rest mostly follows from those, which name what the author wrote.
    if (module->context->error_count == errors_before)
        FOR_EACH (Inst, inst, &found)
            report_other(module, inst);
}
