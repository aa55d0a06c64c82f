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

static bool is_select_of_constants(const Inst *inst) {
    return inst->op == SpvOpSelect && is_constant(select_if_true(inst)) &&
           is_constant(select_if_false(inst)) && !(inst->decorated & DECORATED_RELAXED);
}

// The operand at `at` is the select. Front ends turn a boolean into a number and go on with that.
static Inst *fold_selected(Rules *rules, Inst *inst, Numeric *operands, uint32_t at) {
    const Inst *select = operand(inst, first_argument(inst) + at);
    Inst *condition = select_condition(select);
    bool keeps_lanes = type_is_scalar(condition->type) ? type_is_scalar(inst->type)
                                                       : inst_has(inst, TRAIT_COMPONENTWISE);
    Numeric results[2];
    if (!keeps_lanes || inst->op == SpvOpSelect ||
        (!inst_has_one_use(select) && !type_is_bool(inst->type)))
        return NULL;
    for (uint32_t side = 0; side < 2; side++)
        if (!numeric_from_constant(operand(select, 1 + side), &operands[at]) ||
            !fold_inst(inst, operands, rules->default_floats, &results[side]))
            return NULL;
    Inst *if_true = constant_from_numeric(rules->module, inst->type, &results[0]);
    Inst *if_false = constant_from_numeric(rules->module, inst->type, &results[1]);
    inst_rewrite(without_promises(inst), SpvOpSelect,
                 WORDS(ID(condition), ID(if_true), ID(if_false)));
    return fire(rules, RULE_FOLD_SELECTED, inst);
}

Inst *fold_constants(Rules *rules, Inst *inst) {
    uint32_t first = first_argument(inst);
    uint32_t count = inst->operand_count - first, selected = count;
    if (!count || count > MAX_EVAL_OPERANDS)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const Inst *value = operand(inst, first + i);
        if (value && is_constant(value))
            continue;
        if (!value || selected != count || !is_select_of_constants(value))
            return NULL;
        selected = i;
    }
    if (!inst_is_pure(inst) || !type_is_plain_value(inst->type))
        return NULL;
    Numeric operands[MAX_EVAL_OPERANDS];
    for (uint32_t i = 0; i < count; i++)
        if (i != selected && !numeric_from_constant(operand(inst, first + i), &operands[i]))
            return NULL;
    if (selected != count)
        return fold_selected(rules, inst, operands, selected);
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
