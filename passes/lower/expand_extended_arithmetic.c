// Replaces additions with carry, subtractions with borrow and multiplications with a high half by
// plain integer arithmetic of the same width.

#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"

typedef struct Halves {
    Inst *low, *high;
} Halves;

static Inst *build_one_if_below(Builder *builder, Inst *a, Inst *b) {
    Module *module = builder->module;
    Inst *is_below = build_comparison(builder, SpvOpULessThan, a, b);
    Inst *one = constant_splat(module, a->type, 1);
    return build_select(builder, is_below, one, constant_splat(module, a->type, 0));
}

static Halves build_split(Builder *builder, Inst *value) {
    uint32_t half = type_width(value->type) / 2;
    Inst *low = build_with_constant(builder, SpvOpBitwiseAnd, value, width_mask(half));
    return (Halves){low, build_with_constant(builder, SpvOpShiftRightLogical, value, half)};
}

static Inst *build_multiply_add(Builder *builder, Inst *a, Inst *b, Inst *addend) {
    return build_binary(builder, SpvOpIAdd, build_binary(builder, SpvOpIMul, a, b), addend);
}

// Long multiplication in half words. No partial sum can overflow.
static Inst *build_unsigned_high(Builder *builder, Inst *a, Inst *b) {
    uint32_t half = type_width(a->type) / 2;
    Halves x = build_split(builder, a);
    Halves y = build_split(builder, b);
    Inst *carry = build_binary(builder, SpvOpIMul, x.low, y.low);
    carry = build_with_constant(builder, SpvOpShiftRightLogical, carry, half);
    Halves first = build_split(builder, build_multiply_add(builder, x.high, y.low, carry));
    Inst *second = build_multiply_add(builder, x.low, y.high, first.low);
    second = build_with_constant(builder, SpvOpShiftRightLogical, second, half);
    return build_binary(builder, SpvOpIAdd, build_multiply_add(builder, x.high, y.high, first.high),
                        second);
}

// Read as unsigned, a negative factor adds the other factor to the high half.
static Inst *build_sign_correction(Builder *builder, Inst *high, Inst *factor, Inst *other) {
    Inst *sign = build_with_constant(builder, SpvOpShiftRightArithmetic, factor,
                                     type_width(factor->type) - 1);
    return build_binary(builder, SpvOpISub, high,
                        build_binary(builder, SpvOpBitwiseAnd, sign, other));
}

static Halves build_halves(Builder *builder, SpvOp op, Inst *a, Inst *b) {
    if (op == SpvOpIAddCarry) {
        Inst *sum = build_binary(builder, SpvOpIAdd, a, b);
        return (Halves){sum, build_one_if_below(builder, sum, a)};
    }
    Inst *low = build_binary(builder, op == SpvOpISubBorrow ? SpvOpISub : SpvOpIMul, a, b);
    if (op == SpvOpISubBorrow)
        return (Halves){low, build_one_if_below(builder, a, b)};
    Inst *high = build_unsigned_high(builder, a, b);
    if (op == SpvOpSMulExtended) {
        high = build_sign_correction(builder, high, a, b);
        high = build_sign_correction(builder, high, b, a);
    }
    return (Halves){low, high};
}

static bool expand(Inst *inst) {
    if (inst->op < SpvOpIAddCarry || inst->op > SpvOpSMulExtended ||
        type_contains(inst->type, CONTAINS_COOPERATIVE))
        return false;
    Builder builder = builder_before(inst);
    Halves halves = build_halves(&builder, inst->op, operand(inst, 0), operand(inst, 1));
    inst_rewrite(inst, SpvOpCompositeConstruct, WORDS(ID(halves.low), ID(halves.high)));
    return true;
}

bool expand_extended_arithmetic(Module *module) {
    return rewrite_each_inst(module, expand);
}
