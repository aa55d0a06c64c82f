// Componentwise operations on floats. All are done in double precision and then rounded, which
// for + - * / and sqrt on narrower floats is the same as rounding once.
#include "ir/eval/lanes.h"

#include <math.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_ONE_ULP = 0x400 };

static double half_from_bits(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 0x1F);
    double fraction = (double)(bits & (HALF_ONE_ULP - 1));
    double magnitude = ldexp(fraction, -24);
    if (exponent == 0x1F)
        magnitude = fraction != 0 ? NAN : INFINITY;
    else if (exponent)
        magnitude = ldexp(fraction + HALF_ONE_ULP, exponent - 25);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static uint64_t half_to_bits(double value) {
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = fabs(value);
    if (magnitude >= 65520)
        return sign | HALF_INFINITY;
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    // The significand's leading bit, and any carry out of it, add to the exponent field.
    uint64_t significand = (uint64_t)nearbyint(ldexp(magnitude, 10 - exponent));
    return sign | (((uint64_t)(exponent + 14) << 10) + significand);
}

double float_from_bits(uint64_t bits, uint32_t width) {
    if (width == 32) {
        uint32_t word = (uint32_t)bits;
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    if (width == 16)
        return half_from_bits(bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t float_to_bits(double value, uint32_t width) {
    if (isnan(value))
        return width == 16 ? HALF_NAN : width == 32 ? 0x7FC00000 : 0x7FF8000000000000;
    if (width == 32) {
        float single = (float)value;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        return word;
    }
    if (width == 16)
        return half_to_bits(value);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double remainder_of(uint32_t op, double a, double b, uint32_t width) {
    double rest = fmod(a, b);
    if (op == SpvOpFRem)
        return rest;
    if (rest == 0)
        return 0;
    return (rest < 0) != (b < 0) ? rounded(rest + b, width) : rest;
}

static uint64_t arithmetic(uint32_t op, Lane *lane) {
    double a = lane_float(lane, 0);
    double b = lane_float(lane, 1);
    switch (op) {
    case SpvOpFAdd: return float_to_bits(a + b, lane->width);
    case SpvOpFSub: return float_to_bits(a - b, lane->width);
    case SpvOpFDiv: return float_to_bits(a / b, lane->width);
    case SpvOpFRem:
    case SpvOpFMod:
        lane->undefined |= b == 0;
        return float_to_bits(remainder_of(op, a, b, lane->width), lane->width);
    default: return float_to_bits(a * b, lane->width);
    }
}

static uint64_t comparison(uint32_t op, Lane *lane) {
    double a = lane_float(lane, 0);
    double b = lane_float(lane, 1);
    switch (op) {
    case SpvOpFOrdEqual: return a == b;
    case SpvOpFUnordEqual: return !islessgreater(a, b);
    case SpvOpLessOrGreater:
    case SpvOpFOrdNotEqual: return islessgreater(a, b) != 0;
    case SpvOpFUnordNotEqual: return a != b;
    case SpvOpFOrdLessThan: return a < b;
    case SpvOpFUnordLessThan: return !(a >= b);
    case SpvOpFOrdGreaterThan: return a > b;
    case SpvOpFUnordGreaterThan: return !(a <= b);
    case SpvOpFOrdLessThanEqual: return a <= b;
    case SpvOpFUnordLessThanEqual: return !(a > b);
    case SpvOpFOrdGreaterThanEqual: return a >= b;
    case SpvOpFUnordGreaterThanEqual: return !(a < b);
    case SpvOpOrdered: return !isunordered(a, b);
    default: return isunordered(a, b) != 0;
    }
}

static uint64_t float_to_int(Lane *lane, bool is_signed) {
    double whole = trunc(lane_float(lane, 0));
    double end = ldexp(1, lane->width - is_signed);
    if (!(whole >= (is_signed ? -end : 0) && whole < end)) {
        lane->undefined = true;
        return 0;
    }
    return is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static uint64_t int_to_float(const Lane *lane, bool is_signed) {
    bool negative = is_signed && lane_int(lane, 0) < 0;
    uint64_t magnitude = negative ? 0 - (uint64_t)lane_int(lane, 0) : lane->in[0];
    // A 64-bit integer would be rounded twice on its way through a double.
    double value = lane->width == 32 ? (double)(float)magnitude : (double)magnitude;
    return float_to_bits(negative ? -value : value, lane->width);
}

static double quantize_to_half(double value) {
    return fabs(value) < 0x1p-14 ? copysign(0, value) : rounded(value, 16);
}

static double smallest_normal(uint32_t width) {
    return width == 16 ? 0x1p-14 : width == 32 ? 0x1p-126 : 0x1p-1022;
}

static uint64_t unary(uint32_t op, Lane *lane) {
    double a = lane_float(lane, 0);
    switch (op) {
    case SpvOpFNegate: return lane->in[0] ^ sign_bit(lane->width);
    case SpvOpFConvert: return float_to_bits(a, lane->width);
    case SpvOpQuantizeToF16: return float_to_bits(quantize_to_half(a), lane->width);
    case SpvOpConvertFToU: return float_to_int(lane, false);
    case SpvOpConvertFToS: return float_to_int(lane, true);
    case SpvOpConvertUToF: return int_to_float(lane, false);
    case SpvOpConvertSToF: return int_to_float(lane, true);
    case SpvOpIsNan: return isnan(a) != 0;
    case SpvOpIsInf: return isinf(a) != 0;
    case SpvOpIsFinite: return isfinite(a) != 0;
    case SpvOpIsNormal: return isfinite(a) && fabs(a) >= smallest_normal(lane->in_width[0]);
    default: return (lane->in[0] & sign_bit(lane->in_width[0])) != 0;
    }
}

bool eval_float_op(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result) {
    switch (op) {
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar: return eval_lanes(arithmetic, op, 2, operands, count, result);
    case SpvOpFOrdEqual:
    case SpvOpFUnordEqual:
    case SpvOpFOrdNotEqual:
    case SpvOpFUnordNotEqual:
    case SpvOpFOrdLessThan:
    case SpvOpFUnordLessThan:
    case SpvOpFOrdGreaterThan:
    case SpvOpFUnordGreaterThan:
    case SpvOpFOrdLessThanEqual:
    case SpvOpFUnordLessThanEqual:
    case SpvOpFOrdGreaterThanEqual:
    case SpvOpFUnordGreaterThanEqual:
    case SpvOpLessOrGreater:
    case SpvOpOrdered:
    case SpvOpUnordered: return eval_lanes(comparison, op, 2, operands, count, result);
    case SpvOpFNegate:
    case SpvOpFConvert:
    case SpvOpQuantizeToF16:
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
    case SpvOpConvertUToF:
    case SpvOpConvertSToF:
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpIsFinite:
    case SpvOpIsNormal:
    case SpvOpSignBitSet: return eval_lanes(unary, op, 1, operands, count, result);
    default: return false;
    }
}
