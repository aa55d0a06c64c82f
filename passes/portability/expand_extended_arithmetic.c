// Replaces additions with carry, subtractions with borrow and multiplications with a high half by
// plain integer arithmetic of the same width.

#include "passes/pass.h"

typedef struct Halves {
    Inst *low, *high;
} Halves;

static Inst *binary(Builder *builder, SpvOp op, Inst *a, Inst *b) {
    return BUILD(builder, op, a->type, a, b);
}

static Inst *with_constant(Builder *builder, SpvOp op, Inst *a, uint64_t bits) {
    return binary(builder, op, a, constant_splat(builder->module, a->type, bits));
}

static Inst *build_one_if_below(Builder *builder, Inst *a, Inst *b) {
    Module *module = builder->module;
    Inst *type = type_vector(module, type_bool(module), type_lane_count(a->type));
    Inst *is_below = BUILD(builder, SpvOpULessThan, type, a, b);
    Inst *one = constant_splat(module, a->type, 1);
    return build_select(builder, is_below, one, constant_splat(module, a->type, 0));
}

static Halves build_split(Builder *builder, Inst *value) {
    uint32_t half = type_width(value->type) / 2;
    Inst *low = with_constant(builder, SpvOpBitwiseAnd, value, width_mask(half));
    return (Halves){low, with_constant(builder, SpvOpShiftRightLogical, value, half)};
}

static Inst *build_multiply_add(Builder *builder, Inst *a, Inst *b, Inst *addend) {
    return binary(builder, SpvOpIAdd, binary(builder, SpvOpIMul, a, b), addend);
}

// Long multiplication in half words. No partial sum can overflow.
static Inst *build_unsigned_high(Builder *builder, Inst *a, Inst *b) {
    uint32_t half = type_width(a->type) / 2;
    Halves x = build_split(builder, a);
    Halves y = build_split(builder, b);
    Inst *carry = binary(builder, SpvOpIMul, x.low, y.low);
    carry = with_constant(builder, SpvOpShiftRightLogical, carry, half);
    Halves first = build_split(builder, build_multiply_add(builder, x.high, y.low, carry));
    Inst *second = build_multiply_add(builder, x.low, y.high, first.low);
    second = with_constant(builder, SpvOpShiftRightLogical, second, half);
    return binary(builder, SpvOpIAdd, build_multiply_add(builder, x.high, y.high, first.high),
                  second);
}

// Read as unsigned, a negative factor adds the other factor to the high half.
static Inst *build_sign_correction(Builder *builder, Inst *high, Inst *factor, Inst *other) {
    Inst *sign =
        with_constant(builder, SpvOpShiftRightArithmetic, factor, type_width(factor->type) - 1);
    return binary(builder, SpvOpISub, high, binary(builder, SpvOpBitwiseAnd, sign, other));
}

static Halves build_halves(Builder *builder, SpvOp op, Inst *a, Inst *b) {
    if (op == SpvOpIAddCarry) {
        Inst *sum = binary(builder, SpvOpIAdd, a, b);
        return (Halves){sum, build_one_if_below(builder, sum, a)};
    }
    Inst *low = binary(builder, op == SpvOpISubBorrow ? SpvOpISub : SpvOpIMul, a, b);
    if (op == SpvOpISubBorrow)
        return (Halves){low, build_one_if_below(builder, a, b)};
    Inst *high = build_unsigned_high(builder, a, b);
    if (op == SpvOpSMulExtended) {
        high = build_sign_correction(builder, high, a, b);
        high = build_sign_correction(builder, high, b, a);
    }
    return (Halves){low, high};
}

bool expand_extended_arithmetic(Module *module, const PassOptions *options) {
    (void)options;
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->op < SpvOpIAddCarry || inst->op > SpvOpSMulExtended)
            continue;
        Builder builder = builder_before(inst);
        Halves halves = build_halves(&builder, inst->op, operand(inst, 0), operand(inst, 1));
        inst_rewrite(inst, SpvOpCompositeConstruct, WORDS(ID(halves.low), ID(halves.high)));
        changed = true;
    }
    return changed;
}
