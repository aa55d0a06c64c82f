// Computes OpQuantizeToF16, which naga does not read, on the bits. It rounds to the nearest half,
// with ties to even. What is too large becomes infinite, and what would be subnormal becomes zero.

#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"

// As the bits of 32-bit floats.
enum { LEAST_NORMAL_HALF = 0x38800000, LARGEST_HALF = 0x477FE000 };
enum { DROPPED_WIDTH = 13, DROPPED_BITS = (1 << DROPPED_WIDTH) - 1 };

static Inst *build_rounded(Builder *builder, Inst *magnitude) {
    Inst *odd = build_with_constant(builder, SpvOpShiftRightLogical, magnitude, DROPPED_WIDTH);
    odd = build_with_constant(builder, SpvOpBitwiseAnd, odd, 1);
    Inst *sum = build_with_constant(builder, SpvOpIAdd, magnitude, DROPPED_BITS / 2);
    sum = build_binary(builder, SpvOpIAdd, sum, odd);
    return build_with_constant(builder, SpvOpBitwiseAnd, sum, ~(uint32_t)DROPPED_BITS);
}

static Inst *build_is(Builder *builder, Inst *bits, SpvOp comparison, uint32_t limit) {
    return build_comparison(builder, comparison, bits,
                            constant_splat(builder->module, bits->type, limit));
}

static bool expand(Inst *inst) {
    if (inst->op != SpvOpQuantizeToF16 || type_contains(inst->type, CONTAINS_COOPERATIVE))
        return false;
    Builder builder = builder_before(inst);
    Inst *bits = build_float_bits(&builder, operand(inst, 0));
    Inst *zero = constant_splat(builder.module, bits->type, 0);
    Inst *infinity = constant_splat(builder.module, bits->type, FLOAT_EXPONENT_BITS);
    Inst *magnitude = build_with_constant(&builder, SpvOpBitwiseAnd, bits, ~FLOAT_SIGN_BIT);
    Inst *result = build_rounded(&builder, magnitude);

    Inst *is_small = build_is(&builder, result, SpvOpULessThan, LEAST_NORMAL_HALF);
    result = build_select(&builder, is_small, zero, result);
    // A NaN's bits are above those of infinity.
    Inst *is_large = build_is(&builder, result, SpvOpUGreaterThan, LARGEST_HALF);
    Inst *beyond = BUILD_GLSL(&builder, GLSLstd450UMax, bits->type, magnitude, infinity);
    result = build_select(&builder, is_large, beyond, result);

    Inst *sign = build_with_constant(&builder, SpvOpBitwiseAnd, bits, FLOAT_SIGN_BIT);
    result = build_binary(&builder, SpvOpBitwiseOr, result, sign);
    inst_replace(inst, build_bitcast(&builder, inst->type, result));
    return true;
}

bool expand_quantize(Module *module) {
    return rewrite_each_inst(module, expand);
}
