// Numbers as bit patterns.
#pragma once

#include "ir/base/platform.h"

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static inline bool is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

static inline uint32_t count_set_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

static inline uint32_t swap_bytes(uint32_t word) {
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

// One step of a hash, whose low bits are as good as its high ones.
static inline uint32_t hash_mix(uint32_t hash, uint32_t value) {
    return (uint32_t)((((uint64_t)hash << 32 | value) * 0x9E3779B97F4A7C15U) >> 32) ^ (hash >> 15) ^
           (value >> 17);
}

// A mask of the low `width` bits, and those bits read as a signed number. `width` is not 0.
static inline uint64_t width_mask(uint32_t width) {
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline int64_t int_from_bits(uint64_t bits, uint32_t width) {
    uint64_t sign = width_mask(width) ^ (width_mask(width) >> 1);
    return (int64_t)(((bits & width_mask(width)) ^ sign) - sign);
}

// From -1022 to 1023.
double power_of_two(int exponent);

// Between a float's bits, 16, 32 or 64 of them, and its value; rounds as the
// floating-point environment says.
// Every NaN becomes the positive quiet one, so that no result depends on the host.
double float_from_bits(uint64_t bits, uint32_t width);
uint64_t float_to_bits(double value, uint32_t width);

static inline bool float_is_denormal(uint64_t bits, uint32_t width) {
    uint64_t magnitude = bits & width_mask(width - 1);
    return magnitude && !(magnitude >> (width == 16 ? 10 : width == 32 ? 23 : 52));
}

static inline uint64_t hash_with(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15 + 0x632BE59BD9B4E019;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
    return hash ^ hash >> 29;
}
