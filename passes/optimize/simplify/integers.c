// Integer algebra, which wraps and is therefore exact, and changes of type.

#include "passes/optimize/simplify/rules.h"

static Inst *zero(Rules *rules, const Inst *inst) {
    return constant_splat(rules->module, inst->type, 0);
}

static bool is_all_ones(const Inst *inst) {
    return is_splat_of(inst, width_mask(type_width(inst->type)));
}

// (x op a) op b is x op (a op b).
static Inst *merge_constants(Rules *rules, Inst *inst, const Inst *inner,
                             const Inst *outer_constant) {
    Inst *x;
    Inst *inner_constant;
    if (inner->op != inst->op || !split_constant(inner, &x, &inner_constant))
        return NULL;
    Inst *merged = fold_pair(rules->module, inst->op, inst->type, inner_constant, outer_constant);
    return merged ? fire(rules, RULE_MERGE_CONSTANTS,
                         rewrite_binary(without_promises(inst), inst->op, x, merged))
                  : NULL;
}

static Inst *with_constant(Rules *rules, Inst *inst, Inst *x, Inst *constant) {
    bool is_zero = is_splat_of(constant, 0);
    switch (inst->op) {
    case SpvOpIAdd:
    case SpvOpBitwiseXor:
        if (is_zero)
            return fire(rules, RULE_ADD_ZERO, same_bits(inst, x));
        break;
    case SpvOpIMul:
        if (is_zero || is_splat_of(constant, 1))
            return fire(rules, RULE_MULTIPLY_TRIVIALLY, same_bits(inst, is_zero ? constant : x));
        break;
    default:
        if (is_zero || is_all_ones(constant))
            return fire(rules, RULE_MASK_TRIVIALLY,
                        same_bits(inst, is_zero == (inst->op == SpvOpBitwiseAnd) ? constant : x));
        break;
    }
    return merge_constants(rules, inst, x, constant);
}

static Inst *simplify_sum(Rules *rules, Inst *inst) {
    for (uint32_t side = 0; side < 2; side++) {
        Inst *a = operand(inst, side);
        const Inst *b = operand(inst, !side);
        if (b->op == SpvOpSNegate)
            return fire(rules, RULE_ADD_NEGATED,
                        rewrite_binary(without_promises(inst), SpvOpISub, a, operand(b, 0)));
    }
    return NULL;
}

static Inst *simplify_commutative(Rules *rules, Inst *inst) {
    Inst *x;
    Inst *constant;
    if (split_constant(inst, &x, &constant))
        return with_constant(rules, inst, x, constant);
    if (inst->op == SpvOpIAdd)
        return simplify_sum(rules, inst);
    if (operand(inst, 0) != operand(inst, 1) || inst->op == SpvOpIMul)
        return NULL;
    return inst->op == SpvOpBitwiseXor
               ? fire(rules, RULE_XOR_SELF, zero(rules, inst))
               : fire(rules, RULE_MASK_SELF, same_bits(inst, operand(inst, 0)));
}

static Inst *simplify_difference(Rules *rules, Inst *inst) {
    Inst *a = operand(inst, 0);
    Inst *b = operand(inst, 1);
    if (a == b)
        return fire(rules, RULE_SUBTRACT_SELF, zero(rules, inst));
    if (is_splat_of(b, 0))
        return fire(rules, RULE_SUBTRACT_ZERO, same_bits(inst, a));
    if (b->op == SpvOpSNegate)
        return fire(rules, RULE_SUBTRACT_NEGATED,
                    rewrite_binary(without_promises(inst), SpvOpIAdd, a, operand(b, 0)));
    return NULL;
}

static Inst *simplify_shift(Rules *rules, Inst *inst) {
    Inst *base = operand(inst, 0);
    uint64_t outer;
    uint64_t inner;
    if (is_splat_of(base, 0))
        return fire(rules, RULE_SHIFT_ZERO, same_bits(inst, base));
    if (!constant_splat_bits(operand(inst, 1), &outer) || outer >= type_width(inst->type))
        return NULL;
    if (!outer)
        return fire(rules, RULE_SHIFT_BY_ZERO, same_bits(inst, base));
    if (base->op != inst->op || !constant_splat_bits(operand(base, 1), &inner) ||
        inner >= type_width(inst->type) - outer)
        return NULL;
    Inst *total = constant_splat(rules->module, operand(inst, 1)->type, inner + outer);
    return fire(rules, RULE_MERGE_SHIFTS,
                rewrite_binary(without_promises(inst), inst->op, operand(base, 0), total));
}

static Inst *simplify_alone(Rules *rules, Inst *inst) {
    const Inst *first = operand(inst, 0);
    switch (inst->op) {
    case SpvOpSNegate:
    case SpvOpNot:
        return first->op == inst->op
                   ? fire(rules, RULE_INVERT_TWICE, same_bits(inst, operand(first, 0)))
                   : NULL;
    case SpvOpISub: return simplify_difference(rules, inst);
    case SpvOpUDiv:
    case SpvOpSDiv:
        return is_splat_of(operand(inst, 1), 1)
                   ? fire(rules, RULE_DIVIDE_BY_ONE, same_bits(inst, operand(inst, 0)))
                   : NULL;
    case SpvOpSMod:
    case SpvOpSRem:
    case SpvOpUMod:
        return is_splat_of(operand(inst, 1), 1)
                   ? fire(rules, RULE_REMAINDER_BY_ONE, zero(rules, inst))
                   : NULL;
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return simplify_shift(rules, inst);
    default: return simplify_commutative(rules, inst);
    }
}

Inst *simplify_integer(Rules *rules, Inst *inst) {
    Inst *result = simplify_alone(rules, inst);
    if (result || inst->op == SpvOpNot)
        return result;
    return inst->op <= SpvOpIMul ? regroup_sum(rules, inst) : simplify_by_range(rules, inst);
}

static bool is_numeric(const Inst *type) {
    return type_is_int(type) || type_is_float(type);
}

Inst *simplify_bitcast(Rules *rules, Inst *inst) {
    Inst *source = operand(inst, 0);
    if (source->type == inst->type)
        return fire(rules, RULE_CAST_TO_SAME, source);
    if (!is_numeric(inst->type) || !is_numeric(source->type))
        return NULL;
    if (is_undef(source))
        return fire(rules, RULE_CAST_UNDEFINED, constant_undef(rules->module, inst->type));
    if (source->op != SpvOpBitcast)
        return cast_at_leaves(rules, inst);
    // Lane counts must divide each other, which need not carry over two steps.
    Inst *original = operand(source, 0);
    uint32_t from = type_lane_count(original->type);
    uint32_t to = type_lane_count(inst->type);
    if (!is_numeric(original->type) || (from % to && to % from))
        return NULL;
    return fire(rules, RULE_CAST_TWICE,
                original->type == inst->type ? original
                                             : rewrite_unary(inst, SpvOpBitcast, original));
}

// Widening and then narrowing again gives back the bits.
Inst *simplify_conversion(Rules *rules, Inst *inst) {
    const Inst *wide = operand(inst, 0);
    if ((wide->op != SpvOpUConvert && wide->op != SpvOpSConvert) || wide->decorated ||
        operand(wide, 0)->type != inst->type || type_width(wide->type) < type_width(inst->type))
        return NULL;
    return fire(rules, RULE_WIDEN_AND_NARROW, operand(wide, 0));
}
