// Regroups sums, differences and negations, and takes out common factors. That is exact for
// integers, and needs --fast-math for floats.

#include "passes/optimize/simplify/rules.h"

typedef struct Arithmetic {
    SpvOp add, subtract, negate, multiply;
} Arithmetic;

static const Arithmetic integers = {SpvOpIAdd, SpvOpISub, SpvOpSNegate, SpvOpIMul};
static const Arithmetic floats = {SpvOpFAdd, SpvOpFSub, SpvOpFNegate, SpvOpFMul};

typedef struct Regrouper {
    Rules *rules;
    Inst *inst;
    Arithmetic ops;
} Regrouper;

static bool may_regroup(const Regrouper *regrouper, const Inst *inst) {
    return inst->type == regrouper->inst->type &&
           (inst->decorated & DECORATED_RELAXED) ==
               (regrouper->inst->decorated & DECORATED_RELAXED) &&
           (regrouper->ops.add == SpvOpIAdd ? !(inst->decorated & DECORATED_OTHER)
                                            : is_loose(regrouper->rules, inst));
}

static Inst *fold(const Regrouper *regrouper, SpvOp op, const Inst *a, const Inst *b) {
    return a && b ? fold_pair(regrouper->rules->module, op, regrouper->inst->type, a, b) : NULL;
}

static Inst *number(const Regrouper *regrouper, int value) {
    Inst *type = regrouper->inst->type;
    return constant_splat(regrouper->rules->module, type,
                          type_is_int(type) ? (uint64_t)value
                                            : float_to_bits(value, type_width(type)));
}

static Inst *rewrite(const Regrouper *regrouper, RuleName name, SpvOp op, Inst *a, Inst *b) {
    return a && b ? fire(regrouper->rules, name,
                         rewrite_binary(without_promises(regrouper->inst), op, a, b))
                  : NULL;
}

static Inst *build_before(const Regrouper *regrouper, SpvOp op, Inst *a, Inst *b) {
    Builder builder = builder_before(regrouper->inst);
    Inst *made = BUILD(&builder, op, regrouper->inst->type, a, b);
    decorate_with_bits(made, regrouper->inst->decorated & DECORATED_RELAXED);
    return made;
}

// Constants

// `x + constant` or `-x + constant`, where the constant may be subtracted or missing.
typedef struct Offset {
    Inst *x, *constant;
    bool negates, subtracts;
} Offset;

static bool as_offset(const Regrouper *regrouper, const Inst *inst, Offset *offset) {
    Arithmetic ops = regrouper->ops;
    *offset = (Offset){0};
    if (inst->op == ops.negate) {
        *offset = (Offset){.x = operand(inst, 0), .negates = true};
    } else if ((inst->op == ops.add || inst->op == ops.subtract) &&
               split_constant(inst, &offset->x, &offset->constant)) {
        offset->negates = inst->op == ops.subtract && offset->x == operand(inst, 1);
        offset->subtracts = inst->op == ops.subtract && !offset->negates;
    } else {
        return false;
    }
    return may_regroup(regrouper, inst);
}

static Inst *add_constant(const Regrouper *regrouper, const Inst *sum, Offset offset,
                          bool negates) {
    if (!offset.constant)
        return (Inst *)sum;
    return fold(regrouper,
                offset.subtracts != negates ? regrouper->ops.subtract : regrouper->ops.add, sum,
                offset.constant);
}

static Inst *merge_offsets(const Regrouper *regrouper) {
    Offset outer, inner;
    if (!as_offset(regrouper, regrouper->inst, &outer) || !as_offset(regrouper, outer.x, &inner))
        return NULL;
    Inst *sum = add_constant(regrouper, number(regrouper, 0), outer, false);
    sum = add_constant(regrouper, sum, inner, outer.negates);
    return outer.negates != inner.negates
               ? rewrite(regrouper, RULE_MERGE_OFFSETS, regrouper->ops.subtract, sum, inner.x)
               : rewrite(regrouper, RULE_MERGE_OFFSETS, regrouper->ops.add, inner.x, sum);
}

static Inst *gather_constants(const Regrouper *regrouper) {
    const Inst *inst = regrouper->inst;
    Offset left, right;
    if (!as_offset(regrouper, operand(inst, 0), &left) ||
        !as_offset(regrouper, operand(inst, 1), &right) || !left.constant || !right.constant ||
        left.negates || !inst_has_one_use(operand(inst, 0)) || !inst_has_one_use(operand(inst, 1)))
        return NULL;
    Arithmetic ops = regrouper->ops;
    bool subtracts = inst->op == ops.subtract;
    Inst *sum = add_constant(regrouper, number(regrouper, 0), left, false);
    sum = add_constant(regrouper, sum, right, subtracts);
    if (!sum)
        return NULL;
    Inst *rest = build_before(regrouper, subtracts != right.negates ? ops.subtract : ops.add,
                              left.x, right.x);
    return rewrite(regrouper, RULE_GATHER_CONSTANTS, ops.add, rest, sum);
}

// Terms that cancel

static Inst *keep_term(const Regrouper *regrouper, Inst *term, bool negates) {
    Inst *inst = regrouper->inst;
    if (term->type != inst->type)
        return NULL;
    return fire(regrouper->rules, RULE_CANCEL_TERMS,
                negates ? rewrite_unary(without_promises(inst), regrouper->ops.negate, term)
                        : term);
}

static Inst *cancel_terms(const Regrouper *regrouper) {
    const Inst *inst = regrouper->inst;
    Arithmetic ops = regrouper->ops;
    for (uint32_t side = 0; side < 2; side++) {
        const Inst *inner = operand(inst, side), *lone = operand(inst, !side);
        if ((inner->op != ops.add && inner->op != ops.subtract) || !may_regroup(regrouper, inner))
            continue;
        bool negates_inner = inst->op == ops.subtract && side;
        bool negates_lone = inst->op == ops.subtract && !side;
        bool negates[2] = {negates_inner, negates_inner != (inner->op == ops.subtract)};
        for (uint32_t at = 0; at < 2; at++)
            if (operand(inner, at) == lone && negates[at] != negates_lone)
                return keep_term(regrouper, operand(inner, !at), negates[!at]);
    }
    return NULL;
}

// Factors

static bool is_lone_product(const Regrouper *regrouper, const Inst *inst) {
    return inst->op == regrouper->ops.multiply && inst_has_one_use(inst) &&
           may_regroup(regrouper, inst);
}

static Inst *take_out_factor(const Regrouper *regrouper) {
    const Inst *inst = regrouper->inst;
    Inst *left = operand(inst, 0), *right = operand(inst, 1), *x, *times;
    SpvOp multiply = regrouper->ops.multiply;
    for (uint32_t side = 0; side < 2; side++) {
        const Inst *product = operand(inst, side);
        if (!is_lone_product(regrouper, product) || !split_constant(product, &x, &times) ||
            x != operand(inst, !side))
            continue;
        Inst *one = number(regrouper, 1);
        return rewrite(regrouper, RULE_TAKE_OUT_FACTOR, multiply, x,
                       fold(regrouper, inst->op, side ? one : times, side ? times : one));
    }
    if (!is_lone_product(regrouper, left) || !is_lone_product(regrouper, right))
        return NULL;
    for (uint32_t sides = 0; sides < 4; sides++) {
        if (operand(left, sides / 2) != operand(right, sides % 2))
            continue;
        Inst *a = operand(left, !(sides / 2)), *b = operand(right, !(sides % 2));
        return rewrite(regrouper, RULE_TAKE_OUT_FACTOR, multiply, operand(left, sides / 2),
                       is_constant(a) && is_constant(b) ? fold(regrouper, inst->op, a, b)
                                                        : build_before(regrouper, inst->op, a, b));
    }
    return NULL;
}

// Signs. floats.c has these for floats, where most are exact.

static Inst *negate_integer(const Regrouper *regrouper) {
    const Inst *inner = operand(regrouper->inst, 0);
    Inst *x, *times;
    if (!inst_has_one_use(inner) || !may_regroup(regrouper, inner))
        return NULL;
    if (inner->op == SpvOpISub)
        return rewrite(regrouper, RULE_NEGATE_DIFFERENCE, SpvOpISub, operand(inner, 1),
                       operand(inner, 0));
    if (inner->op != SpvOpIMul || !split_constant(inner, &x, &times))
        return NULL;
    return rewrite(regrouper, RULE_NEGATE_FACTOR, SpvOpIMul, x,
                   fold(regrouper, SpvOpISub, number(regrouper, 0), times));
}

static Inst *multiply_negated(const Regrouper *regrouper) {
    Inst *x, *other;
    bool has_constant = split_constant(regrouper->inst, &x, &other);
    if (x->op != SpvOpSNegate || (!has_constant && other->op != SpvOpSNegate))
        return NULL;
    return rewrite(regrouper, RULE_NEGATE_FACTOR, SpvOpIMul, operand(x, 0),
                   has_constant ? fold(regrouper, SpvOpISub, number(regrouper, 0), other)
                                : operand(other, 0));
}

Inst *regroup_sum(Rules *rules, Inst *inst) {
    Regrouper regrouper = {rules, inst, type_is_int(inst->type) ? integers : floats};
    if (!may_regroup(&regrouper, inst))
        return NULL;
    if (inst->op == SpvOpIMul)
        return multiply_negated(&regrouper);
    Inst *result = merge_offsets(&regrouper);
    if (result || inst->op == regrouper.ops.negate)
        return result || inst->op == SpvOpFNegate ? result : negate_integer(&regrouper);
    result = cancel_terms(&regrouper);
    result = result ? result : gather_constants(&regrouper);
    return result ? result : take_out_factor(&regrouper);
}
