// Any pass that propagates constants can make an index negative, on a path that never runs.
// Validators refuse that in a logical access chain, so the writer mends it for all of them.
#pragma once

#include "ir/core/module.h"

// Such an index was out of range, and the largest positive one, which it becomes, is too.
void module_replace_negative_indices(Module *module);
