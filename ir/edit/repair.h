// Makes uses valid again after control flow was rearranged round them.
#pragma once

#include "ir/core/module.h"

// Where a definition no longer dominates a use, carries the value there in a new local variable,
// or computes it again if it is a pointer or a handle. Does what function_rebind_handles does too.
void function_repair_dominance(Function *function);

// Repeats each OpSampledImage and OpImage in every other block that uses it.
void function_rebind_handles(Function *function);
