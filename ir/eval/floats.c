// Componentwise operations on floats. All are done in double precision and then rounded, which
// for + - * / and sqrt on narrower floats is the same as rounding once.
#include "ir/eval/lanes.h"

#include <math.h>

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

LaneOperation float_operation(SpvOp op) {
    switch (op) {
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar: return (LaneOperation){arithmetic, op, 2};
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
    case SpvOpUnordered: return (LaneOperation){comparison, op, 2};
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
    case SpvOpSignBitSet: return (LaneOperation){unary, op, 1};
    default: return (LaneOperation){0};
    }
}
