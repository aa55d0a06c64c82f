// Small faults of the kinds that an optimizer could make.
#pragma once

#include "ir/core/module.h"

// Changes one instruction of a function, chosen evenly from all by the seed, and says how. Returns
// NULL if the chosen kind of change does not apply to it. The module may no longer be valid.
const char *mutate(Module *module, uint64_t seed);
