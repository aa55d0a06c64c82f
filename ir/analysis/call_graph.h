// Who calls whom. Results are in the scratch arena.
#pragma once

#include "ir/core/inst_map.h"

// Every function, callees before their callers. Recursion, which only kernels may have, is cut
// at an arbitrary call.
FunctionVector functions_bottom_up(Module *module);

// A function and all that it can reach, callers before their callees.
FunctionVector function_call_tree(Function *root);

// The OpFunctionCall instructions that call a function.
InstVector function_calls_to(const Function *function);

// Whether nothing but calls in this module can start the function, so that its signature is ours
// to change: it is no entry point, has no linkage, and is not passed around as a value.
bool function_is_internal(const Function *function);

// The global variables that an entry point's call tree names, in order of first use.
InstVector entry_point_used_variables(const Inst *entry);
// The same without those in `seen`, to which it adds the others.
InstVector entry_point_unseen_variables(const Inst *entry, InstMap *seen);
