#include "ir/base/bits.h"

#include <math.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_ONE_ULP = 0x400 };

double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double half_from_bits(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 0x1F);
    double fraction = (double)(bits & (HALF_ONE_ULP - 1));
    double magnitude = fraction * 0x1p-24;
    if (exponent == 0x1F)
        magnitude = fraction != 0 ? NAN : INFINITY;
    else if (exponent)
        magnitude = (fraction + HALF_ONE_ULP) * power_of_two(exponent - 25);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static uint64_t half_to_bits(double value) {
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = fabs(value);
    // Rounding toward zero makes no infinity.
    if (magnitude > 0x1.fffp15)
        magnitude = isinf(value) ? 0x1p16 : 0x1.fffp15;
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    int exponent = magnitude < 0x1p-14 ? -14 : (int)(bits >> 52) - 1023;
    // The significand's leading bit, and any carry out of it, add to the exponent field.
    uint64_t significand =
        (uint64_t)fabs(rint(copysign(magnitude * power_of_two(10 - exponent), value)));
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
