// Passes add globals at the end and retarget old ones freely. This restores a valid order.
#pragma once

#include "ir/core/module.h"

// Moves each global ahead of the first that needs it. Uses marks, so it cannot run within a pass.
void module_order_globals(Module *module);
