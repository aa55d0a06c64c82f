// Seeded random numbers, the same on every host.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A number below `limit`, or 0 if that is 0.
static inline uint32_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * limit >> 32);
}
