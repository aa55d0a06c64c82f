// GLSL.std.450, but for its operations on whole vectors.
#include "ir/base/exact.h"
#include "ir/eval/elementary.h"
#include "ir/eval/lanes.h"

#include <math.h>

static double defined_if(bool condition, double value, Lane *lane) {
    lane->undefined |= !condition;
    return value;
}

static double unary_value(uint32_t op, double x, Lane *lane) {
    switch (op) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return nearbyint(x);
    case GLSLstd450Trunc: return trunc(x);
    case GLSLstd450FSign: return defined_if(!isnan(x), x == 0 ? x : copysign(1, x), lane);
    case GLSLstd450Floor: return floor(x);
    case GLSLstd450Ceil: return ceil(x);
    case GLSLstd450Fract: return x - floor(x);
    case GLSLstd450Radians: return x * rounded(PI / 180, lane->width);
    case GLSLstd450Degrees: return x * rounded(180 / PI, lane->width);
    case GLSLstd450Sin: return own_sin(x);
    case GLSLstd450Cos: return own_cos(x);
    case GLSLstd450Tan: return own_sin(x) / own_cos(x);
    case GLSLstd450Asin:
        return defined_if(fabs(x) <= 1, own_atan2(x, sqrt((1 - x) * (1 + x))), lane);
    case GLSLstd450Acos:
        return defined_if(fabs(x) <= 1, own_atan2(sqrt((1 - x) * (1 + x)), x), lane);
    case GLSLstd450Atan: return own_atan2(x, 1);
    case GLSLstd450Sinh: return own_sinh(x);
    case GLSLstd450Cosh: return own_cosh(x);
    case GLSLstd450Tanh: return own_tanh(x);
    case GLSLstd450Asinh: return own_asinh(x);
    case GLSLstd450Acosh: return defined_if(x >= 1, own_acosh(x), lane);
    case GLSLstd450Atanh: return defined_if(fabs(x) < 1, own_atanh(x), lane);
    case GLSLstd450Exp: return own_exp(x);
    case GLSLstd450Exp2: return own_exp2(x);
    case GLSLstd450Log: return defined_if(x > 0, own_log(x), lane);
    case GLSLstd450Log2: return defined_if(x > 0, own_log2(x), lane);
    case GLSLstd450Sqrt: return defined_if(x >= 0, sqrt(x), lane);
    default: return defined_if(x > 0, 1 / sqrt(x), lane);
    }
}

static uint64_t float_unary(uint32_t op, Lane *lane) {
    if (op == GLSLstd450FAbs)
        return lane->in[0] & ~sign_bit(lane->width);
    return float_to_bits(unary_value(op, lane_float(lane, 0), lane), lane->width);
}

// These prefer a number to a NaN, and take -0 to be below 0, whatever the operands' order.
static double minimum(double x, double y) {
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

static double maximum(double x, double y) {
    return isnan(x) || y > x || (y == x && signbit(x)) ? y : x;
}

static double scale(double x, int64_t exponent, Lane *lane) {
    int64_t highest = lane->width == 16 ? 16 : lane->width == 32 ? 128 : 1024;
    double value = exact_ldexp(x, exponent < -4096  ? -4096
                                  : exponent > 4096 ? 4096
                                                    : (int)exponent);
    return defined_if(exponent <= highest && isfinite(rounded(value, lane->width)), value, lane);
}

static double binary_value(uint32_t op, double x, double y, Lane *lane) {
    switch (op) {
    case GLSLstd450Atan2: return defined_if(x != 0 || y != 0, own_atan2(x, y), lane);
    case GLSLstd450Pow: return defined_if(x > 0 || (x == 0 && y > 0), own_pow(x, y), lane);
    case GLSLstd450FMin: return defined_if(!isunordered(x, y), minimum(x, y), lane);
    case GLSLstd450FMax: return defined_if(!isunordered(x, y), maximum(x, y), lane);
    case GLSLstd450NMin: return minimum(x, y);
    case GLSLstd450NMax: return maximum(x, y);
    case GLSLstd450Step: return y < x ? 0 : 1;
    default: return scale(x, lane_int(lane, 1), lane);
    }
}

static uint64_t float_binary(uint32_t op, Lane *lane) {
    return float_to_bits(binary_value(op, lane_float(lane, 0), lane_float(lane, 1), lane),
                         lane->width);
}

static double smooth_step(double low, double high, double x, uint32_t width) {
    double t = rounded(rounded(x - low, width) / rounded(high - low, width), width);
    t = minimum(maximum(t, 0), 1);
    return rounded(t * t, width) * rounded(3 - 2 * t, width);
}

static double ternary_value(uint32_t op, double x, double y, double z, Lane *lane) {
    uint32_t width = lane->width;
    switch (op) {
    case GLSLstd450FClamp: return defined_if(y <= z && !isnan(x), minimum(maximum(x, y), z), lane);
    case GLSLstd450NClamp: return defined_if(!(y > z), minimum(maximum(x, y), z), lane);
    case GLSLstd450FMix: return rounded(x * rounded(1 - z, width), width) + rounded(y * z, width);
    case GLSLstd450SmoothStep: return defined_if(x < y, smooth_step(x, y, z, width), lane);
    default: return exact_fma(x, y, z, width == 32);
    }
}

static uint64_t float_ternary(uint32_t op, Lane *lane) {
    return float_to_bits(
        ternary_value(op, lane_float(lane, 0), lane_float(lane, 1), lane_float(lane, 2), lane),
        lane->width);
}

static uint64_t highest_bit(uint64_t bits) {
    return bits ? highest_set_bit(bits) : UINT64_MAX;
}

static uint64_t integer(uint32_t op, Lane *lane) {
    uint64_t x = lane->in[0];
    uint64_t y = lane->in[1];
    uint64_t z = lane->in[2];
    int64_t signed_x = lane_int(lane, 0);
    switch (op) {
    case GLSLstd450SAbs: return signed_x < 0 ? 0 - x : x;
    case GLSLstd450SSign: return signed_x < 0 ? UINT64_MAX : x != 0;
    case GLSLstd450FindILsb: return highest_bit(x & (0 - x));
    case GLSLstd450FindUMsb: return highest_bit(x);
    case GLSLstd450FindSMsb: return highest_bit(signed_x < 0 ? ~(uint64_t)signed_x : x);
    case GLSLstd450UMin: return y < x ? y : x;
    case GLSLstd450UMax: return y > x ? y : x;
    case GLSLstd450SMin: return lane_int(lane, 1) < signed_x ? y : x;
    case GLSLstd450SMax: return lane_int(lane, 1) > signed_x ? y : x;
    case GLSLstd450UClamp: lane->undefined |= y > z; return x < y ? y : x > z ? z : x;
    default:
        lane->undefined |= lane_int(lane, 1) > lane_int(lane, 2);
        return signed_x < lane_int(lane, 1) ? y : signed_x > lane_int(lane, 2) ? z : x;
    }
}

LaneOperation glsl_operation(enum GLSLstd450 op) {
    switch (op) {
    case GLSLstd450SAbs:
    case GLSLstd450SSign:
    case GLSLstd450FindILsb:
    case GLSLstd450FindUMsb:
    case GLSLstd450FindSMsb: return (LaneOperation){integer, op, 1};
    case GLSLstd450UMin:
    case GLSLstd450UMax:
    case GLSLstd450SMin:
    case GLSLstd450SMax: return (LaneOperation){integer, op, 2};
    case GLSLstd450UClamp:
    case GLSLstd450SClamp: return (LaneOperation){integer, op, 3};
    case GLSLstd450Atan2:
    case GLSLstd450Pow:
    case GLSLstd450FMin:
    case GLSLstd450FMax:
    case GLSLstd450NMin:
    case GLSLstd450NMax:
    case GLSLstd450Step:
    case GLSLstd450Ldexp: return (LaneOperation){float_binary, op, 2};
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
    case GLSLstd450FMix:
    case GLSLstd450SmoothStep:
    case GLSLstd450Fma: return (LaneOperation){float_ternary, op, 3};
    default:
        // The set begins with its functions of one float, but for those handled above.
        if (op >= GLSLstd450Round && op <= GLSLstd450InverseSqrt)
            return (LaneOperation){float_unary, op, 1};
        return (LaneOperation){0};
    }
}

bool eval_glsl(enum GLSLstd450 op, const Numeric *operands, uint32_t count, Numeric *result) {
    result->undefined = 0;
    return eval_lanes(glsl_operation(op), operands, count, result) ||
           eval_glsl_geometry(op, operands, count, result) ||
           eval_glsl_packing(op, operands, count, result);
}

static uint64_t split_float(uint32_t part, Lane *lane) {
    double whole;
    double fraction = modf(lane_float(lane, 0), &whole);
    return float_to_bits(part ? whole : fraction, lane->width);
}

static uint64_t split_exponent(uint32_t part, Lane *lane) {
    double x = lane_float(lane, 0);
    if (!isfinite(x)) {
        lane->undefined = true;
        return 0;
    }
    int exponent;
    double significand = frexp(x, &exponent);
    return part ? (uint64_t)(int64_t)exponent : float_to_bits(significand, lane->width);
}

bool eval_glsl_pair(enum GLSLstd450 op, const Numeric *x, Numeric results[2]) {
    bool is_modf = op == GLSLstd450Modf || op == GLSLstd450ModfStruct;
    if (!is_modf && op != GLSLstd450Frexp && op != GLSLstd450FrexpStruct)
        return false;
    for (uint32_t part = 0; part < 2; part++) {
        results[part].undefined = 0;
        eval_lanes((LaneOperation){is_modf ? split_float : split_exponent, part, 1}, x, 1,
                   &results[part]);
    }
    return true;
}
