// Operations whose operands are all constants.

#include "ir/eval/fold.h"
#include "passes/optimize/simplify/rules.h"

static Inst *fold_two_results(Rules *rules, Inst *inst, const Numeric *operands) {
    Numeric results[2];
    if (!fold_inst_pair(inst, operands, rules->default_floats, results))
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

Inst *fold_constants(Rules *rules, Inst *inst) {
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
        if (!numeric_from_constant(operand(inst, first + i), &operands[i]))
            return NULL;
    if (has_two_results(inst))
        return fire(rules, RULE_FOLD_PAIR, fold_two_results(rules, inst, operands));
    Numeric result;
    if (!fold_inst(inst, operands, rules->default_floats, &result))
        return NULL;
    return fire(rules, RULE_FOLD, constant_from_numeric(rules->module, inst->type, &result));
}

Inst *fold_pair(Module *module, SpvOp op, Inst *type, const Inst *a, const Inst *b) {
    Numeric operands[2];
    Numeric result;
    if (!numeric_from_constant(a, &operands[0]) || !numeric_from_constant(b, &operands[1]) ||
        !numeric_shape(type, &result) || !eval_op(op, operands, 2, &result) || result.undefined ||
        !numeric_is_portable(&result))
        return NULL;
    return constant_from_numeric(module, type, &result);
}
