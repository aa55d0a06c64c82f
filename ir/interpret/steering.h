// Changes a few of a trial's inputs, in the hope of going another way at a branch.
#pragma once

#include "ir/interpret/inputs.h"

// A trial that is worth building on.
typedef struct Attempt {
    Recipe recipe;
    Draws draws;
    uint64_t steps;
    bool ran_out; // of steps
    uint8_t patience;
} Attempt;

// `sources` names the draws that the branch depends on, and `distance` is how far apart the numbers
// that it compares were.
Recipe steer(const Attempt *from, uint32_t sources, uint32_t distance, const Hints *hints,
             uint64_t hash);
// Other data under the same parameters.
Recipe reseed(const Attempt *from, uint64_t seed);
