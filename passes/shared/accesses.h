// Brings all that is done with a variable into sight, for passes that change how it is stored.
//
//     changed = expose_accesses(module, &variables);
//     for each variable:
//         UseVector uses = variable_accesses(variable);   // check them all before changing any
//         for each use: rewrite use->user, guided by pointer_path(use->def)
//         remove_unused_chains(variable);
//
// Where the indices stay the same, passes/shared/retype.h does the rewriting.
#pragma once

#include "ir/core/memory_operands.h"
#include "passes/shared/origins.h"

// Has the accesses to these variables name them directly, as far as that can be done: pointer lets
// are replaced, OpPtrAccessChain along an array becomes a plain chain, callees are specialized on
// pointers into global variables, and OpCopyMemory becomes a load and a store. Returns whether
// anything changed.
bool expose_accesses(Module *module, const InstVector *variables);

// Whether it is only loaded from and measured.
bool buffer_is_only_read(const Inst *buffer);
