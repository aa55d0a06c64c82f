// Rules that go by what is known of a value's bits and bounds. They ask only where one operand is
// a constant, as little else is ever decided.

#include "ir/analysis/ranges.h"
#include "passes/optimize/simplify/rules.h"

static bool has_constant_operand(const Inst *inst) {
    return is_constant(operand(inst, inst->operand_count - 1)) ||
           is_constant(operand(inst, inst->operand_count - 2));
}

// Of other operations, so little is ever known that asking would only slow large modules down.
static bool is_promising(const Inst *value) {
    if (value->op == SpvOpBitcast || (value->op == SpvOpIAdd && is_constant(operand(value, 1))))
        value = operand(value, 0);
    return value->op != SpvOpSelect && value->op != SpvOpPhi && value->op != SpvOpISub &&
           value->op != SpvOpIAdd && value->op != SpvOpLoad && value->op != SpvOpSNegate;
}

static uint64_t possible_ones(const Inst *value) {
    return ~range_of(value).zeros & width_mask(type_width(value->type));
}

static Inst *simplify_mask(Rules *rules, Inst *inst) {
    Inst *x, *mask;
    uint64_t bits = 0;
    if (!split_constant(inst, &x, &mask) || !is_promising(x) || !constant_splat_bits(mask, &bits))
        return NULL;
    Range known = range_of(x);
    uint64_t all = width_mask(type_width(inst->type));
    bool is_and = inst->op == SpvOpBitwiseAnd;
    if (is_and ? (known.zeros | bits) == all : !(bits & ~known.ones))
        return fire(rules, RULE_MASK_NEEDLESS, same_bits(inst, x));
    if (is_and ? !(bits & ~(known.zeros | known.ones)) : (bits | known.zeros | known.ones) == all)
        return fire(rules, RULE_RANGE_EXACT,
                    constant_splat(rules->module, inst->type,
                                   is_and ? known.ones & bits : known.ones | bits));
    if (!is_and || (x->op != SpvOpBitwiseOr && x->op != SpvOpBitwiseXor) || x->decorated)
        return NULL;
    for (uint32_t side = 0; side < 2; side++)
        if (!(possible_ones(operand(x, side)) & bits))
            return fire(rules, RULE_MASK_ONE_SIDE,
                        rewrite_binary(inst, SpvOpBitwiseAnd, operand(x, !side), mask));
    return NULL;
}

Inst *simplify_by_range(Rules *rules, Inst *inst) {
    if (inst->op == SpvOpBitwiseAnd || inst->op == SpvOpBitwiseOr)
        return simplify_mask(rules, inst);
    if (!is_constant(operand(inst, 1)))
        return NULL;
    if (inst->op == SpvOpUMod)
        return range_of(operand(inst, 0)).most < range_of(operand(inst, 1)).least
                   ? fire(rules, RULE_REMAINDER_NEEDLESS, same_bits(inst, operand(inst, 0)))
                   : NULL;
    if (inst->op != SpvOpUDiv && inst->op != SpvOpShiftRightLogical)
        return NULL;
    Range result = range_of(inst);
    return range_is_exact(result) ? fire(rules, RULE_RANGE_EXACT,
                                         constant_splat(rules->module, inst->type, result.least))
                                  : NULL;
}

// Whether a is always below b, or with `or_equal` never above it.
static bool is_below(Range a, Range b, bool is_signed, bool or_equal) {
    return is_signed
               ? a.signed_most < b.signed_least || (or_equal && a.signed_most == b.signed_least)
               : a.most < b.least || (or_equal && a.most == b.least);
}

static bool are_different(Range a, Range b) {
    return (a.zeros & b.ones) || (a.ones & b.zeros) || is_below(a, b, false, false) ||
           is_below(b, a, false, false) || is_below(a, b, true, false) ||
           is_below(b, a, true, false);
}

static Inst *decided(Rules *rules, RuleName name, const Inst *comparison, bool holds) {
    return fire(rules, name, constant_splat(rules->module, comparison->type, holds));
}

Inst *compare_by_range(Rules *rules, Inst *inst) {
    SpvOp op = inst->op;
    bool asks_if_negative =
        (op == SpvOpULessThan || op == SpvOpUGreaterThanEqual) && is_splat_of(operand(inst, 1), 0);
    if (!has_constant_operand(inst) ||
        !(asks_if_negative || (is_promising(operand(inst, 0)) && is_promising(operand(inst, 1)))))
        return NULL;
    bool is_greater = op >= SpvOpUGreaterThan && op <= SpvOpSGreaterThanEqual;
    Range a = range_of(operand(inst, is_greater)), b = range_of(operand(inst, !is_greater));
    if (op == SpvOpIEqual || op == SpvOpINotEqual)
        return are_different(a, b)
                   ? decided(rules, RULE_COMPARE_BY_RANGE, inst, op == SpvOpINotEqual)
                   : NULL;
    bool is_signed = op == SpvOpSGreaterThan || op == SpvOpSGreaterThanEqual ||
                     op == SpvOpSLessThan || op == SpvOpSLessThanEqual;
    bool or_equal = holds_for_equal(op);
    if (is_below(a, b, is_signed, or_equal))
        return decided(rules, RULE_COMPARE_BY_RANGE, inst, true);
    return is_below(b, a, is_signed, !or_equal) ? decided(rules, RULE_COMPARE_BY_RANGE, inst, false)
                                                : NULL;
}

Inst *simplify_extreme(Rules *rules, Inst *inst) {
    enum GLSLstd450 op = glsl_op(inst);
    if (!has_constant_operand(inst))
        return NULL;
    bool is_signed = op == GLSLstd450SMin || op == GLSLstd450SMax || op == GLSLstd450SClamp;
    Range x = range_of(ext_argument(inst, 0)), y = range_of(ext_argument(inst, 1));
    Inst *result = NULL;
    if (op == GLSLstd450UClamp || op == GLSLstd450SClamp) {
        if (is_below(y, x, is_signed, true) &&
            is_below(x, range_of(ext_argument(inst, 2)), is_signed, true))
            result = ext_argument(inst, 0);
    } else if (is_below(x, y, is_signed, true) || is_below(y, x, is_signed, true)) {
        bool is_min = op == GLSLstd450UMin || op == GLSLstd450SMin;
        result = ext_argument(inst, is_below(x, y, is_signed, true) != is_min);
    }
    return result ? fire(rules, RULE_EXTREME_NEEDLESS, same_bits(inst, result)) : NULL;
}

static bool float_constant(const Inst *inst, double *value) {
    uint64_t bits = 0;
    if (!constant_splat_bits(inst, &bits))
        return false;
    uint32_t width = type_width(inst->type);
    *value = float_from_bits(bits, width);
    // A device may take a denormal for zero.
    double least_normal = width == 16 ? 0x1p-14 : 0x1p-126;
    return *value == 0 || *value >= least_normal || *value <= -least_normal;
}

// FClamp may pass a NaN on, so only the answer that a NaN gives too is certain.
Inst *compare_clamped(Rules *rules, Inst *inst) {
    Inst *clamp, *limit;
    double low = 0, high = 0, against = 0;
    if (!rules->default_floats || !split_constant(inst, &clamp, &limit) ||
        (glsl_op(clamp) != GLSLstd450FClamp && glsl_op(clamp) != GLSLstd450NClamp) ||
        (clamp->decorated | inst->decorated) & (DECORATED_RELAXED | DECORATED_OTHER) ||
        !float_constant(ext_argument(clamp, 1), &low) ||
        !float_constant(ext_argument(clamp, 2), &high) || !float_constant(limit, &against) ||
        low > high)
        return NULL;
    // The opcodes come in pairs of ordered and unordered: <, >, <= and >=.
    uint32_t number = inst->op - SpvOpFOrdLessThan;
    bool is_unordered = number % 2, or_equal = number >= 4;
    bool asks_below = (number / 2 % 2 == 0) == (clamp == operand(inst, 0));
    double best = asks_below ? against - low : high - against;
    double worst = asks_below ? against - high : low - against;
    bool always = worst > 0 || (or_equal && worst == 0),
         never = best < 0 || (!or_equal && best == 0);
    bool has_no_nan = glsl_op(clamp) == GLSLstd450NClamp || is_loose(rules, inst);
    if (always == never || (!has_no_nan && always != is_unordered))
        return NULL;
    return decided(rules, RULE_COMPARE_CLAMPED, inst, always);
}
