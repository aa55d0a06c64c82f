// Keeps a global variable visible to a debugger after it has become a local.
#pragma once

#include "ir/core/inst_map.h"

// Maps each variable that has one to its DebugGlobalVariable.
InstMap debug_global_descriptions(Module *module);

// Describes `local` as a DebugLocalVariable with the same name and type, and declares it. Does
// nothing in a function that has no scope of its own.
void debug_declare_as_local(const Inst *description, Inst *local);
