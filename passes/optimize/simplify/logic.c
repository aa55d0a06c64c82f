// Booleans, comparisons and selects.

#include "ir/eval/eval.h"
#include "passes/optimize/simplify/rules.h"

static SpvOp opposite(SpvOp op) {
    static const SpvOp pairs[][2] = {
        {SpvOpIEqual, SpvOpINotEqual},
        {SpvOpLogicalEqual, SpvOpLogicalNotEqual},
        {SpvOpULessThan, SpvOpUGreaterThanEqual},
        {SpvOpSLessThan, SpvOpSGreaterThanEqual},
        {SpvOpUGreaterThan, SpvOpULessThanEqual},
        {SpvOpSGreaterThan, SpvOpSLessThanEqual},
        // Other float comparisons stay: cross-compilers drop the unordered case of their opposites.
        {SpvOpFOrdEqual, SpvOpFUnordNotEqual},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == op || pairs[i][1] == op)
            return pairs[i][pairs[i][0] == op];
    return SpvOpNop;
}

static Inst *simplify_not(Rules *rules, Inst *inst) {
    const Inst *inner = operand(inst, 0);
    if (inner->op == SpvOpLogicalNot)
        return fire(rules, RULE_NOT_TWICE, operand(inner, 0));
    if (opposite(inner->op) == SpvOpNop || !inst_has_one_use(inner) ||
        inner->decorated & DECORATED_OTHER)
        return NULL;
    return fire(rules, RULE_NOT_COMPARISON,
                rewrite_binary(inst, opposite(inner->op), operand(inner, 0), operand(inner, 1)));
}

static Inst *simplify_reduction(Rules *rules, Inst *inst) {
    const Inst *vector = operand(inst, 0);
    if (vector->op != SpvOpCompositeConstruct || vector->operand_count != 2 ||
        type_lane_count(vector->type) != 2)
        return NULL;
    return fire(rules, RULE_REDUCE_PAIR,
                rewrite_binary(inst, inst->op == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd,
                               operand(vector, 0), operand(vector, 1)));
}

Inst *simplify_logic(Rules *rules, Inst *inst) {
    if (inst->op == SpvOpLogicalNot)
        return simplify_not(rules, inst);
    if (inst->op == SpvOpAny || inst->op == SpvOpAll)
        return simplify_reduction(rules, inst);
    bool is_junction = inst->op == SpvOpLogicalAnd || inst->op == SpvOpLogicalOr;
    // The operand that changes nothing.
    bool neutral = inst->op == SpvOpLogicalAnd || inst->op == SpvOpLogicalEqual;
    Inst *x;
    Inst *constant;
    if (!split_constant(inst, &x, &constant)) {
        if (operand(inst, 0) != operand(inst, 1))
            return NULL;
        return fire(rules, RULE_LOGIC_SELF,
                    is_junction ? x : constant_splat(rules->module, inst->type, neutral));
    }
    if (is_splat_of(constant, neutral))
        return fire(rules, RULE_LOGIC_NEUTRAL, x);
    if (!is_splat_of(constant, !neutral))
        return NULL;
    return is_junction ? fire(rules, RULE_LOGIC_DECIDED, constant)
                       : fire(rules, RULE_LOGIC_INVERTED, rewrite_unary(inst, SpvOpLogicalNot, x));
}

static Inst *rewrite_select(Inst *inst, Inst *condition, Inst *if_true, Inst *if_false) {
    inst_rewrite(inst, SpvOpSelect, WORDS(ID(condition), ID(if_true), ID(if_false)));
    return inst;
}

static Inst *select_as_logic(Rules *rules, Inst *inst) {
    Inst *condition = select_condition(inst);
    Inst *if_true = select_if_true(inst);
    Inst *if_false = select_if_false(inst);
    if (is_splat_of(if_true, 0) && is_splat_of(if_false, 1))
        return fire(rules, RULE_SELECT_AS_NOT, rewrite_unary(inst, SpvOpLogicalNot, condition));
    if (if_false == condition || is_splat_of(if_false, 0))
        return fire(rules, RULE_SELECT_AS_AND,
                    rewrite_binary(inst, SpvOpLogicalAnd, condition, if_true));
    if (if_true == condition || is_splat_of(if_true, 1))
        return fire(rules, RULE_SELECT_AS_OR,
                    rewrite_binary(inst, SpvOpLogicalOr, condition, if_false));
    return NULL;
}

static Inst *select_as_shuffle(Rules *rules, Inst *inst) {
    uint32_t count = type_lane_count(inst->type);
    Word words[SHUFFLE_FIRST_LANE + MAX_LANES] = {ID(select_if_true(inst)),
                                                  ID(select_if_false(inst))};
    for (uint32_t i = 0; i < count; i++) {
        bool is_true = is_splat_of(constant_element(rules->module, select_condition(inst), i), 1);
        words[SHUFFLE_FIRST_LANE + i] = LITERAL(is_true ? i : count + i);
    }
    inst_rewrite(inst, SpvOpVectorShuffle, words, SHUFFLE_FIRST_LANE + count);
    return inst;
}

Inst *simplify_select(Rules *rules, Inst *inst) {
    Inst *condition = select_condition(inst);
    Inst *if_true = select_if_true(inst);
    Inst *if_false = select_if_false(inst);
    if (if_true == if_false || is_undef(if_false) || is_splat_of(condition, 1))
        return fire(rules, RULE_SELECT_FIRST, if_true);
    if (is_undef(if_true) || is_splat_of(condition, 0))
        return fire(rules, RULE_SELECT_SECOND, if_false);
    if (is_constant(condition) && condition->type->op == SpvOpTypeVector &&
        type_lane_count(inst->type) <= MAX_LANES)
        return fire(rules, RULE_SELECT_AS_SHUFFLE, select_as_shuffle(rules, inst));
    if (if_true->op == SpvOpSelect && select_condition(if_true) == condition)
        if_true = select_if_true(if_true);
    if (if_false->op == SpvOpSelect && select_condition(if_false) == condition)
        if_false = select_if_false(if_false);
    if (condition->op == SpvOpLogicalNot)
        return fire(rules, RULE_SELECT_NEGATED,
                    rewrite_select(inst, operand(condition, 0), if_false, if_true));
    if (if_true != select_if_true(inst) || if_false != select_if_false(inst))
        return fire(rules, RULE_SELECT_NESTED, rewrite_select(inst, condition, if_true, if_false));
    return condition->type == inst->type ? select_as_logic(rules, inst) : NULL;
}

Inst *simplify_comparison(Rules *rules, Inst *inst) {
    if (operand(inst, 0) == operand(inst, 1))
        return fire(rules, RULE_COMPARE_SELF,
                    constant_splat(rules->module, inst->type, holds_for_equal(inst->op)));
    Inst *result = compare_by_range(rules, inst);
    return result || !inst_has(inst, TRAIT_COMMUTATIVE) ? result : compare_uncast(rules, inst);
}
