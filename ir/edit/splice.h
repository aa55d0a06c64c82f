// Replaces a call with the body of its callee.
#pragma once

#include "ir/core/inst_map.h"

// The callee must have a single exit, and call_can_pass_on_qualifiers must hold. With `consume`,
// this is its only use: its instructions are moved rather than copied, and it is removed. `map` is
// for scratch.
//
// A body of several blocks splits the caller's block, which costs as much as follows the call in
// it. Call function_rebind_handles afterwards. Returns whether it did split.
bool splice_call(Inst *call, bool consume, InstMap *map);
