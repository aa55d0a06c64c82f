#include "passes/shared/spec_constants.h"

#include "ir/analysis/stages.h"
#include "ir/core/intern.h"
#include "ir/core/ir.h"
#include "ir/host/host_changes.h"

void spec_constant_freeze(Inst *constant) {
    host_changes_note_frozen(constant);
    undecorate(constant, SpvDecorationSpecId);
    if (constant->op == SpvOpSpecConstant)
        inst_set_op(constant, SpvOpConstant);
    else
        inst_set_op(constant,
                    constant->op == SpvOpSpecConstantTrue ? SpvOpConstantTrue : SpvOpConstantFalse);
}

static bool is_known(const Inst *inst) {
    return inst && (is_constant(inst) || is_undef(inst));
}

// NULL if it is open, or is a composite that would have an open part.
static Inst *constant_with(Module *module, Inst *type, const ConstantValue *value) {
    if (value->constant || value->is_open)
        return inst_resolve(value->constant);
    if (type_is_scalar(type))
        return constant_scalar(module, type, value->bits);
    if (!value->parts)
        return value->is_undefined ? constant_undef(module, type) : constant_null(module, type);
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, value->part_count);
    for (uint32_t i = 0; i < value->part_count; i++) {
        parts[i] = constant_with(module, type_element(type, i), value->parts[i]);
        if (!is_known(parts[i]))
            return NULL;
    }
    return constant_composite(module, type, parts, value->part_count);
}

// A decoration must stay on its own constant, and types other than arrays must stay distinct.
static bool needs_its_identity(const Inst *inst) {
    FOR_EACH_USE (use, inst)
        if (inst_has(use->user, TRAIT_TYPE) && use->user->op != SpvOpTypeArray)
            return true;
    return has_decoration(inst, SpvDecorationBuiltIn);
}

static bool replace_by_constant(Module *module, Inst *inst, Inst *value) {
    if (!value || value == inst || value->type != inst->type ||
        !(is_known(value) || is_spec_constant(value)))
        return false;
    if (is_undef(value))
        value = type_is_scalar(value->type) ? constant_scalar(module, value->type, 0) : NULL;
    if (value && !needs_its_identity(inst)) {
        inst_replace(inst, value);
        return true;
    }
    if (!is_known(value))
        return false;
    Word *words = NEW_ARRAY(module->scratch, Word, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        words[i] = operand_word(value, i);
    inst_rewrite(inst, value->op, words, value->operand_count);
    return true;
}

static bool fold_composite(Inst *inst, SpvOp fixed_op) {
    FOR_EACH_ID_OPERAND (use, inst)
        if (!is_known(use->def))
            return false;
    inst_set_op(inst, fixed_op);
    return true;
}

static bool fold(ConstantEvaluator *evaluator, Inst *inst) {
    Module *module = inst_module(inst);
    switch (inst->op) {
    case SpvOpSpecConstantOp:
        return replace_by_constant(
            module, inst, constant_with(module, inst->type, constant_value(evaluator, inst)));
    case SpvOpSpecConstantComposite: return fold_composite(inst, SpvOpConstantComposite);
    case SpvOpSpecConstantCompositeReplicateEXT:
        return fold_composite(inst, SpvOpConstantCompositeReplicateEXT);
    default: return false;
    }
}

static void summarize_again(Module *module, Inst *type, uint32_t done) {
    if (inst_is_marked(type, done) || !type_contains(type, CONTAINS_SPECIALIZED_ARRAY))
        return;
    inst_mark(type, done, NULL);
    FOR_EACH_ID_OPERAND (use, type)
        if (inst_has(use->def, TRAIT_TYPE) && !type_is_pointer(use->def))
            summarize_again(module, use->def, done);
    type_summarize(type);
    uint64_t length = 0;
    if (type->op == SpvOpTypeArray && constant_bits(array_length(type), &length)) {
        const Inst *length_type = array_length(type)->type;
        if (!length || (type_is_signed(length_type) && length >> (type_width(length_type) - 1)))
            context_fail(module->context, "once specialized, array %s has a length below 1",
                         inst_describe(module, type));
    }
}

static bool path_is_in_range(const Inst *inst, const Inst *type, uint32_t first) {
    for (uint32_t i = first; i < inst->operand_count && type_is_composite(type); i++) {
        if (type_element_count(type) && literal(inst, i) >= type_element_count(type))
            return false;
        type = type_element(type, literal(inst, i));
    }
    return true;
}

// What was written for an open length may not fit the one that an array has come to have.
static void fit_to_length(Module *module, Inst *inst) {
    switch (inst->op) {
    case SpvOpCompositeExtract:
        if (!path_is_in_range(inst, operand(inst, EXTRACT_COMPOSITE)->type, EXTRACT_FIRST_INDEX))
            inst_replace(inst, constant_undef(module, inst->type));
        break;
    case SpvOpCompositeInsert:
        if (!path_is_in_range(inst, inst->type, INSERT_FIRST_INDEX))
            inst_replace(inst, operand(inst, INSERT_COMPOSITE));
        break;
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        if (inst->type->op == SpvOpTypeArray && is_constant(array_length(inst->type)) &&
            type_element_count(inst->type) != inst->operand_count)
            context_fail(module->context,
                         "once specialized, array %s is made of %u elements but has a length of %u",
                         inst_describe(module, inst), inst->operand_count,
                         type_element_count(inst->type));
        break;
    default: break;
    }
}

static void settle_arrays(Module *module) {
    uint32_t done = module_new_mark(module);
    bool has_specialized_arrays = false;
    FOR_EACH_GLOBAL (inst, module) {
        if (inst_has(inst, TRAIT_TYPE) && type_contains(inst, CONTAINS_SPECIALIZED_ARRAY)) {
            has_specialized_arrays = true;
            summarize_again(module, inst, done);
        }
    }
    if (!has_specialized_arrays)
        return;
    FOR_EACH_GLOBAL (inst, module)
        fit_to_length(module, inst);
    FOR_EACH_MODULE_INST (inst, module)
        fit_to_length(module, inst);
}

static void check_workgroup_sizes(ConstantEvaluator *evaluator, Module *module) {
    FOR_EACH_ENTRY_POINT (entry, module) {
        uint32_t size[3];
        if (stage_has_workgroups(entry_point_model(entry)) &&
            workgroup_size(evaluator, entry, size) && !(size[0] && size[1] && size[2]))
            context_fail(module->context,
                         "once specialized, the workgroup of '%s' has a size of %u by %u by %u; "
                         "give its constants other values with --specialize",
                         entry_point_name(entry), size[0], size[1], size[2]);
    }
}

bool spec_constants_fold(Module *module) {
    intern_forget_all(module);
    ConstantEvaluator evaluator = {.values = inst_map_create(module), .leaves_open = true};
    bool changed = false;
    FOR_EACH_GLOBAL (inst, module)
        changed |= fold(&evaluator, inst);
    intern_forget_all(module);
    settle_arrays(module);
    check_workgroup_sizes(&evaluator, module);
    return changed;
}
