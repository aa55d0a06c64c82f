// Turns a function's early returns into branches to one exit.
#pragma once

#include "ir/core/module.h"

// Whether it has at most one return, and that outside every construct. Blocks that never run must
// have been pruned, here and below.
bool function_has_single_exit(Function *function);

// May leave new local variables for promotion, and blocks that never run.
void function_make_single_exit(Function *function);
