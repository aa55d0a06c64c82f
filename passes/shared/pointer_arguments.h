// Takes pointers out of calls, by giving a callee a copy for each place that it is pointed at.
#pragma once

#include "ir/core/module.h"

// Wherever an argument is one of these global variables or an access chain from one, the call goes
// to a copy of the callee that names the variable itself and takes the array indices instead.
// Calls that differ only in those indices share a copy, and a callee that loses all its calls is
// removed. Returns whether any call changed.
bool specialize_pointer_arguments(Module *module, const InstVector *variables);
