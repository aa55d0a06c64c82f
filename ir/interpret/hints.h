// What the original module shows of the inputs that would matter to it.
#pragma once

#include "ir/core/module.h"

typedef struct Hints {
    VECTOR(uint64_t) ints; // the constants that it compares with
    VECTOR(double) floats;
    // The units that it counts in: divisors, shifts, masks and lengths. Distinct, and ascending.
    VECTOR(uint64_t) sizes;
    bool asks_array_lengths;
    bool has_addresses;
} Hints;

Hints hints_gather(Arena *arena, Module *module);
