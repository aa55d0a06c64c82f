// Keeps variables visible to a debugger once the instructions that their notes name have gone.
#pragma once

#include "ir/core/module.h"

// Where a DebugValue names a removed value, notes those parts of it that the function still
// computes. A DebugDeclare whose parameter has become a value turns into a DebugValue. It must come
// between the removal and any cloning, which would not follow removed instructions.
void debug_values_recover(Function *function);

// The same for a function about to be written, where a DebugDeclare of a part of some memory must
// turn into a DebugValue too.
void debug_values_settle(Function *function);

// For a run of blocks whose code is about to run unconditionally, ahead of `anchor`: moves there
// the notes of the variables that the run declares. Any other variable would seem to be always
// assigned.
void debug_values_hoist(Block *first, const Block *last, Inst *anchor);
