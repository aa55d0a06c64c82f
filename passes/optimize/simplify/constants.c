// Operations whose operands are all constants.

#include "ir/eval/fold.h"
#include "passes/optimize/simplify/rules.h"

#include <math.h>

// Devices differ on denormals, infinities and NaNs, so an operation that meets one stays.
static bool is_portable(const Numeric *value) {
    if (value->kind != NUMBER_FLOAT)
        return true;
    uint32_t fraction_bits = value->width == 16 ? 10 : value->width == 32 ? 23 : 52;
    for (uint32_t i = 0; i < numeric_lane_count(value); i++) {
        uint64_t magnitude = value->lanes[i] & width_mask(value->width - 1U);
        if ((magnitude && !(magnitude >> fraction_bits)) ||
            !isfinite(float_from_bits(value->lanes[i], value->width)))
            return false;
    }
    return true;
}

static bool can_fold_on(const Rules *rules, const Inst *inst, const Numeric *value) {
    if (value->kind != NUMBER_FLOAT || inst->op == SpvOpBitcast)
        return true;
    return rules->default_floats && is_portable(value);
}

static Inst *fold_two_results(const Rules *rules, Inst *inst, const Numeric *operands) {
    Numeric results[2];
    if (inst->type->operand_count != 2 ||
        !numeric_shape(type_element(inst->type, 0), &results[0]) ||
        !numeric_shape(type_element(inst->type, 1), &results[1]))
        return NULL;
    bool known = inst->op == SpvOpExtInst ? eval_glsl_pair(glsl_op(inst), operands, results)
                                          : eval_op_pair(inst->op, operands, results);
    if (!known || results[0].undefined || results[1].undefined)
        return NULL;
    Inst *members[2];
    for (uint32_t i = 0; i < 2; i++)
        members[i] = constant_from_numeric(rules->module, type_element(inst->type, i), &results[i]);
    return constant_composite(rules->module, inst->type, members, 2);
}

static bool has_two_results(const Inst *inst) {
    return inst->op == SpvOpIAddCarry || inst->op == SpvOpISubBorrow ||
           inst->op == SpvOpUMulExtended || inst->op == SpvOpSMulExtended ||
           glsl_op(inst) == GLSLstd450ModfStruct || glsl_op(inst) == GLSLstd450FrexpStruct;
}

Inst *fold_constants(const Rules *rules, Inst *inst) {
    uint32_t first = first_argument(inst);
    uint32_t count = inst->operand_count - first;
    if (!count || count > MAX_EVAL_OPERANDS)
        return NULL;
    for (uint32_t i = first; i < inst->operand_count; i++)
        if (!operand(inst, i) || !is_constant(operand(inst, i)))
            return NULL;
    if (!inst_is_pure(inst) || !type_is_plain_value(inst->type))
        return NULL;
    Numeric operands[MAX_EVAL_OPERANDS];
    for (uint32_t i = 0; i < count; i++)
        if (!numeric_from_constant(operand(inst, first + i), &operands[i]) ||
            !can_fold_on(rules, inst, &operands[i]))
            return NULL;
    if (has_two_results(inst))
        return fold_two_results(rules, inst, operands);
    Numeric result;
    if (!eval_inst(inst, operands, &result) || !can_fold_on(rules, inst, &result))
        return NULL;
    return constant_from_numeric(rules->module, inst->type, &result);
}

Inst *fold_pair(Module *module, SpvOp op, Inst *type, const Inst *a, const Inst *b) {
    Numeric operands[2];
    Numeric result;
    if (!numeric_from_constant(a, &operands[0]) || !numeric_from_constant(b, &operands[1]) ||
        !numeric_shape(type, &result) || !eval_op(op, operands, 2, &result) || result.undefined ||
        !is_portable(&result))
        return NULL;
    return constant_from_numeric(module, type, &result);
}
