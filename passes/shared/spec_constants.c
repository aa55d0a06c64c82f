#include "passes/shared/spec_constants.h"

#include "ir/base/limits.h"
#include "ir/core/constants.h"
#include "ir/core/intern.h"
#include "ir/core/ir.h"
#include "ir/eval/eval.h"
#include "ir/host/host_changes.h"

// OpSpecConstantOp holds an opcode, then that operation's operands.
enum { SPEC_OPCODE, SPEC_FIRST_OPERAND };
enum { MAX_SPEC_OPERANDS = 3, MAX_CONSTITUENTS = MAX_INSTRUCTION_WORDS - 3 };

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

static Inst *spec_operand(const Inst *inst, uint32_t index) {
    return operand(inst, SPEC_FIRST_OPERAND + index);
}

// Also sees into a composite of which only some elements are open.
static Inst *element_of(Module *module, const Inst *composite, uint32_t index) {
    if (composite->op == SpvOpSpecConstantComposite || composite->op == SpvOpConstantComposite)
        return index < composite->operand_count ? operand(composite, index) : NULL;
    return type_is_composite(composite->type) ? constant_element(module, composite, index) : NULL;
}

static Inst *fold_extract(Module *module, const Inst *inst) {
    Inst *part = spec_operand(inst, EXTRACT_COMPOSITE);
    for (uint32_t i = SPEC_FIRST_OPERAND + EXTRACT_FIRST_INDEX; part && i < inst->operand_count;
         i++)
        part = element_of(module, part, literal(inst, i));
    return part;
}

static Inst *fold_insert(Module *module, const Inst *inst, const Inst *into, uint32_t at) {
    if (at == inst->operand_count)
        return spec_operand(inst, INSERT_OBJECT);
    uint32_t count = type_element_count(into->type);
    if (literal(inst, at) >= count || count > MAX_CONSTITUENTS)
        return NULL;
    Inst **elements = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        elements[i] = element_of(module, into, i);
        if (elements[i] && i == literal(inst, at))
            elements[i] = fold_insert(module, inst, elements[i], at + 1);
        if (!is_known(elements[i]))
            return NULL;
    }
    return constant_composite(module, into->type, elements, count);
}

static Inst *fold_shuffle(Module *module, const Inst *inst) {
    if (inst->type->op != SpvOpTypeVector)
        return NULL;
    uint32_t count = type_lane_count(inst->type);
    uint32_t first_count = type_lane_count(spec_operand(inst, 0)->type);
    Inst **lanes = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = literal(inst, SPEC_FIRST_OPERAND + SHUFFLE_FIRST_LANE + i);
        if (lane == UNDEFINED_LANE)
            lanes[i] = constant_scalar(module, type_scalar(inst->type), 0);
        else if (lane < first_count)
            lanes[i] = element_of(module, spec_operand(inst, 0), lane);
        else
            lanes[i] = element_of(module, spec_operand(inst, 1), lane - first_count);
        if (!is_known(lanes[i]))
            return NULL;
    }
    return constant_composite(module, inst->type, lanes, count);
}

static bool read_lanes(Module *module, Inst *constant, Numeric *value) {
    if (!is_known(constant) || !numeric_shape(constant->type, value) || value->columns > 1)
        return false;
    for (uint32_t i = 0; i < value->rows; i++) {
        Inst *lane = type_is_scalar(constant->type) ? constant : element_of(module, constant, i);
        value->lanes[i] = 0;
        if (!is_known(lane) || (!is_undef(lane) && !constant_bits(lane, &value->lanes[i])))
            return false;
    }
    return true;
}

// What SPIR-V leaves undefined, such as a division by zero, becomes zero.
static Inst *fold_arithmetic(Module *module, const Inst *inst) {
    Numeric operands[MAX_SPEC_OPERANDS];
    Numeric result;
    uint32_t count = inst->operand_count - SPEC_FIRST_OPERAND;
    if (count > MAX_SPEC_OPERANDS || !numeric_shape(inst->type, &result) || result.columns > 1)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!read_lanes(module, spec_operand(inst, i), &operands[i]))
            return NULL;
    if (!eval_op((SpvOp)literal(inst, SPEC_OPCODE), operands, count, &result))
        return NULL;
    Inst *lanes[MAX_LANES] = {0};
    for (uint32_t i = 0; i < result.rows; i++)
        lanes[i] = constant_scalar(module, type_scalar(inst->type),
                                   result.undefined >> i & 1 ? 0 : result.lanes[i]);
    return type_is_scalar(inst->type) ? lanes[0]
                                      : constant_composite(module, inst->type, lanes, result.rows);
}

static Inst *fold_operation(Module *module, const Inst *inst) {
    uint64_t condition = 0;
    switch (literal(inst, SPEC_OPCODE)) {
    case SpvOpCompositeExtract: return fold_extract(module, inst);
    case SpvOpCompositeInsert:
        return fold_insert(module, inst, spec_operand(inst, INSERT_COMPOSITE),
                           SPEC_FIRST_OPERAND + INSERT_FIRST_INDEX);
    case SpvOpVectorShuffle: return fold_shuffle(module, inst);
    case SpvOpSelect:
        if (constant_splat_bits(spec_operand(inst, 0), &condition))
            return spec_operand(inst, condition ? 1 : 2);
        return fold_arithmetic(module, inst);
    default: return fold_arithmetic(module, inst);
    }
}

// A decoration must stay on its own constant, and types other than arrays must stay distinct.
static bool needs_its_identity(const Inst *inst) {
    FOR_EACH_USE (use, inst)
        if (inst_has(use->user, TRAIT_TYPE) && use->user->op != SpvOpTypeArray)
            return true;
    return has_decoration(inst, SpvDecorationBuiltIn);
}

static bool replace_by_constant(Module *module, Inst *inst, Inst *value) {
    if (!value || value->type != inst->type || !(is_known(value) || is_spec_constant(value)))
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

static bool fold(Module *module, Inst *inst) {
    switch (inst->op) {
    case SpvOpSpecConstantOp:
        return replace_by_constant(module, inst, fold_operation(module, inst));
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

bool spec_constants_fold(Module *module) {
    intern_forget_all(module);
    bool changed = false;
    FOR_EACH_GLOBAL (inst, module)
        changed |= fold(module, inst);
    intern_forget_all(module);
    settle_arrays(module);
    return changed;
}
