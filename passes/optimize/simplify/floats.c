// Float algebra. By default a rule must give the same bits for every operand, infinities and signed
// zeros included. The rest are for --fast-math, on instructions without NoContraction.

#include "passes/optimize/simplify/rules.h"

static bool is_float(const Inst *inst, double value) {
    return is_constant(inst) && is_splat_of(inst, float_to_bits(value, type_width(inst->type)));
}

static bool is_any_zero(const Inst *inst) {
    return is_float(inst, 0.0) || is_float(inst, -0.0);
}

static Inst *negated(const Inst *inst) {
    return inst->op == SpvOpFNegate ? operand(inst, 0) : NULL;
}

static Inst *negate_constant(Rules *rules, const Inst *constant) {
    Inst *minus_one = constant_splat(rules->module, constant->type,
                                     float_to_bits(-1.0, type_width(constant->type)));
    return fold_pair(rules->module, SpvOpFMul, constant->type, constant, minus_one);
}

// (x * a) * b as x * (a * b), which rounds differently.
static Inst *regroup(Rules *rules, Inst *inst) {
    Inst *inner;
    Inst *outer_constant;
    Inst *x;
    Inst *inner_constant;
    if (!is_loose(rules, inst) || !split_constant(inst, &inner, &outer_constant) ||
        inner->op != inst->op || !is_loose(rules, inner) ||
        !split_constant(inner, &x, &inner_constant) || x->type != inst->type)
        return NULL;
    Inst *merged =
        fold_pair(rules->module, SpvOpFMul, inner_constant->type, inner_constant, outer_constant);
    return merged ? fire(rules, RULE_FLOAT_REGROUP, rewrite_binary(inst, inst->op, x, merged))
                  : NULL;
}

static Inst *fuse(Rules *rules, Inst *sum, const Inst *product, Inst *addend) {
    if (product->op != SpvOpFMul || !inst_has_one_use(product) || !is_loose(rules, product) ||
        !module_is_structured(rules->module))
        return NULL;
    Inst *set = module_glsl_import(rules->module);
    inst_rewrite(sum, SpvOpExtInst,
                 WORDS(ID(set), LITERAL(GLSLstd450Fma), ID(operand(product, 0)),
                       ID(operand(product, 1)), ID(addend)));
    return fire(rules, RULE_FLOAT_FUSE, sum);
}

static Inst *simplify_sum(Rules *rules, Inst *inst) {
    for (uint32_t side = 0; side < 2; side++) {
        Inst *a = operand(inst, side);
        const Inst *b = operand(inst, !side);
        if (is_float(b, -0.0) || (is_loose(rules, inst) && is_float(b, 0.0)))
            return fire(rules, RULE_FLOAT_ADD_ZERO, a);
        if (negated(b))
            return fire(rules, RULE_FLOAT_ADD_NEGATED,
                        rewrite_binary(inst, SpvOpFSub, a, negated(b)));
    }
    Inst *result = regroup_sum(rules, inst);
    for (uint32_t side = 0; side < 2 && !result && is_loose(rules, inst); side++)
        result = fuse(rules, inst, operand(inst, side), operand(inst, !side));
    return result;
}

static Inst *simplify_difference(Rules *rules, Inst *inst) {
    Inst *a = operand(inst, 0);
    Inst *b = operand(inst, 1);
    if (is_float(b, 0.0))
        return fire(rules, RULE_FLOAT_SUBTRACT_ZERO, a);
    if (negated(b))
        return fire(rules, RULE_FLOAT_SUBTRACT_NEGATED,
                    rewrite_binary(inst, SpvOpFAdd, a, negated(b)));
    if (!is_loose(rules, inst))
        return NULL;
    if (a == b)
        return fire(rules, RULE_FLOAT_SUBTRACT_SELF, constant_splat(rules->module, inst->type, 0));
    return is_any_zero(a)
               ? fire(rules, RULE_FLOAT_SUBTRACT_FROM_ZERO, rewrite_unary(inst, SpvOpFNegate, b))
               : regroup_sum(rules, inst);
}

// A sign moves through a product or a quotient exactly.
static Inst *cancel_signs(Rules *rules, Inst *inst) {
    Inst *sides[2] = {operand(inst, 0), operand(inst, 1)};
    for (uint32_t i = 0; i < 2; i++)
        if (!negated(sides[i]) &&
            !(is_constant(sides[i]) && negated(sides[!i]) && inst_has_one_use(sides[!i])))
            return NULL;
    for (uint32_t i = 0; i < 2; i++)
        sides[i] = negated(sides[i]) ? negated(sides[i]) : negate_constant(rules, sides[i]);
    return sides[0] && sides[1] ? fire(rules, RULE_FLOAT_CANCEL_SIGNS,
                                       rewrite_binary(inst, inst->op, sides[0], sides[1]))
                                : NULL;
}

static Inst *splatted(const Inst *vector) {
    if (vector->op != SpvOpCompositeConstruct ||
        vector->operand_count != type_lane_count(vector->type))
        return NULL;
    FOR_EACH_ID_OPERAND (use, vector)
        if (use->def != operand(vector, 0))
            return NULL;
    return operand(vector, 0);
}

// A product or a quotient, of which the operand at `side` may be one too.
static Inst *regroup_quotient_at(Rules *rules, Inst *inst, uint32_t side) {
    const Inst *inner = operand(inst, side);
    Inst *other = operand(inst, !side), *x, *constant;
    bool divides = inst->op == SpvOpFDiv;
    if ((inner->op != SpvOpFDiv && (inner->op != SpvOpFMul || !divides)) || !is_loose(rules, inner))
        return NULL;
    if (!divides && operand(inner, 1) == other)
        return fire(rules, RULE_FLOAT_CANCEL_FACTOR, operand(inner, 0));
    if (inner->op == SpvOpFMul && !side &&
        (operand(inner, 0) == other || operand(inner, 1) == other))
        return fire(rules, RULE_FLOAT_CANCEL_FACTOR, operand(inner, operand(inner, 0) == other));
    // A constant divisor has become a factor by now.
    if (!is_constant(other) || !split_constant(inner, &x, &constant) || (divides && !side) ||
        (inner->op == SpvOpFDiv && x != operand(inner, 1)))
        return NULL;
    Inst *merged = fold_pair(rules->module, inst->op, inst->type, other, constant);
    SpvOp op = divides && inner->op == SpvOpFDiv ? SpvOpFMul : SpvOpFDiv;
    return merged ? fire(rules, RULE_FLOAT_REGROUP_QUOTIENT, rewrite_binary(inst, op, merged, x))
                  : NULL;
}

static Inst *regroup_quotient(Rules *rules, Inst *inst) {
    if (!is_loose(rules, inst) || inst->op == SpvOpVectorTimesScalar)
        return NULL;
    Inst *result = regroup_quotient_at(rules, inst, 0);
    return result ? result : regroup_quotient_at(rules, inst, 1);
}

static Inst *simplify_product(Rules *rules, Inst *inst) {
    for (uint32_t side = 0; side < (inst->op == SpvOpFMul ? 2 : 1); side++) {
        Inst *a = operand(inst, side);
        const Inst *b = operand(inst, !side);
        if (is_float(b, 1.0))
            return fire(rules, RULE_FLOAT_TIMES_ONE, a);
        if (is_loose(rules, inst) && is_any_zero(b))
            return fire(rules, RULE_FLOAT_TIMES_ZERO, constant_splat(rules->module, inst->type, 0));
        if (splatted(b))
            return fire(rules, RULE_FLOAT_TIMES_SPLAT,
                        rewrite_binary(inst, SpvOpVectorTimesScalar, a, splatted(b)));
    }
    Inst *result = cancel_signs(rules, inst);
    result = result ? result : regroup_quotient(rules, inst);
    return result ? result : regroup(rules, inst);
}

static Inst *simplify_quotient(Rules *rules, Inst *inst) {
    Inst *divisor = operand(inst, 1);
    if (is_float(divisor, 1.0))
        return fire(rules, RULE_FLOAT_DIVIDE_BY_ONE, operand(inst, 0));
    if (!is_loose(rules, inst) || !is_constant(divisor)) {
        Inst *result = cancel_signs(rules, inst);
        return result ? result : regroup_quotient(rules, inst);
    }
    Inst *one =
        constant_splat(rules->module, inst->type, float_to_bits(1.0, type_width(inst->type)));
    Inst *reciprocal = fold_pair(rules->module, SpvOpFDiv, inst->type, one, divisor);
    return reciprocal ? fire(rules, RULE_FLOAT_RECIPROCAL,
                             rewrite_binary(inst, SpvOpFMul, operand(inst, 0), reciprocal))
                      : NULL;
}

static Inst *simplify_negation(Rules *rules, Inst *inst) {
    const Inst *inner = operand(inst, 0);
    if (negated(inner))
        return fire(rules, RULE_FLOAT_NEGATE_TWICE, negated(inner));
    if (!inst_has_one_use(inner) || inner->decorated != inst->decorated)
        return NULL;
    if (inner->op == SpvOpFSub && is_loose(rules, inst))
        return fire(rules, RULE_FLOAT_NEGATE_DIFFERENCE,
                    rewrite_binary(inst, SpvOpFSub, operand(inner, 1), operand(inner, 0)));
    if (inner->op != SpvOpFMul && inner->op != SpvOpFDiv && inner->op != SpvOpVectorTimesScalar)
        return regroup_sum(rules, inst);
    for (uint32_t side = 0; side < 2; side++) {
        Inst *sides[2] = {operand(inner, 0), operand(inner, 1)};
        sides[side] =
            is_constant(sides[side]) ? negate_constant(rules, sides[side]) : negated(sides[side]);
        if (sides[side])
            return fire(rules, RULE_FLOAT_NEGATE_FACTOR,
                        rewrite_binary(inst, inner->op, sides[0], sides[1]));
    }
    return NULL;
}

// A dot product with an axis picks one lane, if the others may be taken for finite.
static Inst *simplify_dot(Rules *rules, Inst *inst) {
    Inst *vector;
    Inst *axis;
    if (!is_loose(rules, inst) || !split_constant(inst, &vector, &axis) ||
        !type_element_count(axis->type) || type_scalar(axis->type) != inst->type)
        return NULL;
    uint32_t picked = UINT32_MAX;
    for (uint32_t i = 0; i < type_element_count(axis->type); i++) {
        const Inst *weight = constant_element(rules->module, axis, i);
        if (is_float(weight, 1.0) && picked == UINT32_MAX)
            picked = i;
        else if (!is_any_zero(weight))
            return NULL;
    }
    if (picked == UINT32_MAX)
        return fire(rules, RULE_DOT_WITH_ZERO, constant_scalar(rules->module, inst->type, 0));
    inst_rewrite(inst, SpvOpCompositeExtract, WORDS(ID(vector), LITERAL(picked)));
    return fire(rules, RULE_DOT_WITH_AXIS, inst);
}

Inst *simplify_float(Rules *rules, Inst *inst) {
    if (!rules->default_floats || !type_is_float(inst->type))
        return NULL;
    switch (inst->op) {
    case SpvOpFAdd: return simplify_sum(rules, inst);
    case SpvOpFSub: return simplify_difference(rules, inst);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar: return simplify_product(rules, inst);
    case SpvOpFDiv: return simplify_quotient(rules, inst);
    case SpvOpFNegate: return simplify_negation(rules, inst);
    case SpvOpDot: return simplify_dot(rules, inst);
    case SpvOpMatrixTimesScalar:
        return is_float(operand(inst, 1), 1.0)
                   ? fire(rules, RULE_MATRIX_TIMES_ONE, operand(inst, 0))
                   : NULL;
    default:
        return operand(inst, 0)->op == SpvOpTranspose
                   ? fire(rules, RULE_TRANSPOSE_TWICE, operand(operand(inst, 0), 0))
                   : NULL;
    }
}

static Inst *simplify_loose_glsl(Rules *rules, Inst *inst) {
    switch (glsl_op(inst)) {
    case GLSLstd450FMix:
        if (is_any_zero(ext_argument(inst, 2)))
            return fire(rules, RULE_MIX_AT_END, ext_argument(inst, 0));
        return is_float(ext_argument(inst, 2), 1.0)
                   ? fire(rules, RULE_MIX_AT_END, ext_argument(inst, 1))
                   : NULL;
    case GLSLstd450Pow:
        if (is_float(ext_argument(inst, 1), 2.0))
            return fire(
                rules, RULE_POWER_OF_TWO,
                rewrite_binary(inst, SpvOpFMul, ext_argument(inst, 0), ext_argument(inst, 0)));
        return is_float(ext_argument(inst, 1), 1.0)
                   ? fire(rules, RULE_POWER_OF_ONE, ext_argument(inst, 0))
                   : NULL;
    case GLSLstd450Normalize:
        return glsl_op(ext_argument(inst, 0)) == GLSLstd450Normalize
                   ? fire(rules, RULE_NORMALIZE_TWICE, ext_argument(inst, 0))
                   : NULL;
    default: return NULL;
    }
}

Inst *simplify_glsl(Rules *rules, Inst *inst) {
    enum GLSLstd450 op = glsl_op(inst);
    if (op == GLSLstd450Bad || !rules->default_floats || ext_argument(inst, 0)->type != inst->type)
        return NULL;
    Inst *x = ext_argument(inst, 0);
    switch (op) {
    case GLSLstd450FAbs:
        if (negated(x)) {
            inst_set_operand(inst, EXT_FIRST_ARGUMENT, negated(x));
            return fire(rules, RULE_ABS_OF_NEGATED, inst);
        }
        return glsl_op(x) == op ? fire(rules, RULE_APPLY_TWICE, x) : NULL;
    case GLSLstd450SAbs:
    case GLSLstd450Floor:
    case GLSLstd450Ceil:
    case GLSLstd450Trunc: return glsl_op(x) == op ? fire(rules, RULE_APPLY_TWICE, x) : NULL;
    case GLSLstd450FMin:
    case GLSLstd450FMax:
        return x == ext_argument(inst, 1) ? fire(rules, RULE_EXTREME_OF_SELF, x) : NULL;
    case GLSLstd450UClamp:
    case GLSLstd450SClamp: return simplify_extreme(rules, inst);
    case GLSLstd450SMin:
    case GLSLstd450SMax:
    case GLSLstd450UMin:
    case GLSLstd450UMax:
        return x == ext_argument(inst, 1) ? fire(rules, RULE_EXTREME_OF_SELF, x)
                                          : simplify_extreme(rules, inst);
    default: return is_loose(rules, inst) ? simplify_loose_glsl(rules, inst) : NULL;
    }
}
