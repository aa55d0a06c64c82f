// GLSL.std.450's operations that pack a vector into a word and back.
#include "ir/eval/lanes.h"

#include <math.h>

typedef enum Encoding { ENCODING_SNORM, ENCODING_UNORM, ENCODING_HALF } Encoding;

static double norm_scale(Encoding encoding, uint32_t width) {
    return (double)width_mask(encoding == ENCODING_SNORM ? width - 1 : width);
}

static uint64_t encode(double value, Encoding encoding, uint32_t width) {
    if (encoding == ENCODING_HALF)
        return float_to_bits(value, 16);
    double clamped = fmin(fmax(value, encoding == ENCODING_SNORM ? -1 : 0), 1);
    double scaled = nearbyint(rounded(clamped * norm_scale(encoding, width), 32));
    return (uint64_t)(int64_t)scaled & width_mask(width);
}

static double decode(uint64_t field, Encoding encoding, uint32_t width) {
    switch (encoding) {
    case ENCODING_HALF: return float_from_bits(field, 16);
    case ENCODING_UNORM: return (double)field / norm_scale(encoding, width);
    default: return fmax((double)int_from_bits(field, width) / norm_scale(encoding, width), -1);
    }
}

static bool pack(const Numeric *vector, Encoding encoding, uint32_t width, Numeric *result) {
    if (numeric_lane_count(vector) * width != 32 || numeric_lane_count(result) != 1)
        return false;
    result->lanes[0] = 0;
    for (uint32_t at = 0; at < 32 / width; at++) {
        double value = numeric_float(vector, at);
        result->lanes[0] |= encode(value, encoding, width) << at * width;
        result->undefined |= encoding != ENCODING_HALF && isnan(value);
    }
    spread_undefined(vector, 1, result);
    return true;
}

static bool unpack(const Numeric *word, Encoding encoding, uint32_t width, Numeric *result) {
    if (numeric_lane_count(result) * width != 32)
        return false;
    for (uint32_t at = 0; at < 32 / width; at++) {
        uint64_t field = word->lanes[0] >> at * width & width_mask(width);
        result->lanes[at] = float_to_bits(decode(field, encoding, width), result->width);
    }
    spread_undefined(word, 1, result);
    return true;
}

bool eval_glsl_packing(enum GLSLstd450 op, const Numeric *operands, uint32_t count,
                       Numeric *result) {
    if (count != 1)
        return false;
    switch (op) {
    case GLSLstd450PackSnorm4x8: return pack(operands, ENCODING_SNORM, 8, result);
    case GLSLstd450PackUnorm4x8: return pack(operands, ENCODING_UNORM, 8, result);
    case GLSLstd450PackSnorm2x16: return pack(operands, ENCODING_SNORM, 16, result);
    case GLSLstd450PackUnorm2x16: return pack(operands, ENCODING_UNORM, 16, result);
    case GLSLstd450PackHalf2x16: return pack(operands, ENCODING_HALF, 16, result);
    case GLSLstd450UnpackSnorm4x8: return unpack(operands, ENCODING_SNORM, 8, result);
    case GLSLstd450UnpackUnorm4x8: return unpack(operands, ENCODING_UNORM, 8, result);
    case GLSLstd450UnpackSnorm2x16: return unpack(operands, ENCODING_SNORM, 16, result);
    case GLSLstd450UnpackUnorm2x16: return unpack(operands, ENCODING_UNORM, 16, result);
    case GLSLstd450UnpackHalf2x16: return unpack(operands, ENCODING_HALF, 16, result);
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32: return eval_bitcast(operands, result);
    default: return false;
    }
}
