// Replaces Modf and Frexp, in both their forms, by arithmetic with the same results. naga reads
// neither form. Those of 64-bit floats stay.

#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"

enum { DENORMAL_SHIFT = 24, EXPONENT_OF_HALF = 126 };

typedef struct Parts {
    Inst *fraction, *rest;
} Parts;

// The fraction of an infinity is zero, and a zero fraction has the sign of the value.
static Parts build_modf(Builder *builder, Inst *value) {
    Inst *whole = BUILD_GLSL(builder, GLSLstd450Trunc, value->type, value);
    Inst *is_whole = build_comparison(builder, SpvOpFOrdEqual, value, whole);
    Inst *difference = BUILD(builder, SpvOpFSub, value->type, value, whole);
    Inst *sign = build_with_constant(builder, SpvOpBitwiseAnd, build_float_bits(builder, value),
                                     FLOAT_SIGN_BIT);
    Inst *zero = build_bitcast(builder, value->type, sign);
    return (Parts){build_select(builder, is_whole, zero, difference), whole};
}

static Inst *build_has_no_exponent(Builder *builder, Inst *bits) {
    Inst *exponent = build_with_constant(builder, SpvOpBitwiseAnd, bits, FLOAT_EXPONENT_BITS);
    return build_comparison_with_zero(builder, SpvOpIEqual, exponent);
}

// A denormal is scaled up first. What has no exponent even then is zero, or was flushed to it.
static Parts build_frexp(Builder *builder, Inst *value) {
    Module *module = builder->module;
    Inst *is_tiny = build_has_no_exponent(builder, build_float_bits(builder, value));
    uint32_t scale = (uint32_t)(EXPONENT_OF_HALF + 1 + DENORMAL_SHIFT) << FLOAT_FRACTION_WIDTH;
    Inst *scaled = build_with_constant(builder, SpvOpFMul, value, scale);
    Inst *bits = build_float_bits(builder, build_select(builder, is_tiny, scaled, value));
    Inst *is_zero = build_has_no_exponent(builder, bits);

    Inst *fraction = build_with_constant(builder, SpvOpBitwiseAnd, bits, ~FLOAT_EXPONENT_BITS);
    fraction = build_with_constant(builder, SpvOpBitwiseOr, fraction,
                                   EXPONENT_OF_HALF << FLOAT_FRACTION_WIDTH);
    fraction = build_bitcast(builder, value->type, build_select(builder, is_zero, bits, fraction));

    Inst *exponent = build_with_constant(builder, SpvOpBitwiseAnd, bits, FLOAT_EXPONENT_BITS);
    exponent = build_with_constant(builder, SpvOpShiftRightLogical, exponent, FLOAT_FRACTION_WIDTH);
    exponent = build_with_constant(builder, SpvOpISub, exponent, EXPONENT_OF_HALF);
    Inst *unscaled = build_with_constant(builder, SpvOpISub, exponent, DENORMAL_SHIFT);
    exponent = build_select(builder, is_tiny, unscaled, exponent);
    return (Parts){fraction,
                   build_select(builder, is_zero, constant_splat(module, bits->type, 0), exponent)};
}

static Inst *build_as(Builder *builder, Inst *type, Inst *value) {
    if (type_width(type) == type_width(value->type))
        return build_bitcast(builder, type, value);
    return BUILD(builder, type_is_float(type) ? SpvOpFConvert : SpvOpSConvert, type, value);
}

static bool expand(Inst *inst) {
    enum GLSLstd450 op = glsl_op(inst);
    bool is_modf = op == GLSLstd450Modf || op == GLSLstd450ModfStruct;
    if (!is_modf && op != GLSLstd450Frexp && op != GLSLstd450FrexpStruct)
        return false;
    Inst *value = ext_argument(inst, 0);
    Inst *pointer = inst->type->op == SpvOpTypeStruct ? NULL : ext_argument(inst, 1);
    Inst *rest_type = pointer ? pointer_pointee(pointer) : type_element(inst->type, 1);
    if (type_width(value->type) > 32 || !rest_type ||
        type_contains(value->type, CONTAINS_COOPERATIVE))
        return false;

    Builder builder = builder_before(inst);
    Inst *wide = build_float32(&builder, value);
    Parts parts = is_modf ? build_modf(&builder, wide) : build_frexp(&builder, wide);
    Inst *result = build_as(&builder, value->type, parts.fraction);
    Inst *rest = build_as(&builder, rest_type, parts.rest);
    if (pointer)
        build_store(&builder, pointer, rest);
    else
        result = BUILD(&builder, SpvOpCompositeConstruct, inst->type, result, rest);
    inst_replace(inst, result);
    return true;
}

bool expand_modf_frexp(Module *module) {
    return rewrite_each_inst(module, expand);
}
