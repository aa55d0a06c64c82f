// Finds everything that is done with a variable, for passes that change how it is stored.
//
//     changed = expose_accesses(module, &variables);
//     for each variable:
//         UseVector uses = variable_accesses(variable);   // check them all before changing any
//         for each use: rewrite use->user, guided by pointer_path(use->def)
//         remove_unused_chains(variable);
//
// Where the indices stay the same, passes/shared/retype.h does the rewriting.
#pragma once

#include "ir/core/builder.h"

typedef VECTOR(Operand *) UseVector;

// The global variables of a storage class, in order.
InstVector global_variables_in(Module *module, SpvStorageClass storage_class);

// Has the accesses to these variables name them directly, as far as that can be done: pointer lets
// are replaced, OpPtrAccessChain along an array becomes a plain chain, callees are specialized on
// pointers into global variables, and OpCopyMemory becomes a load and a store. Returns whether
// anything changed.
bool expose_accesses(Module *module, const InstVector *variables);

// The uses of a pointer and of the access chains from it, but for those chains themselves.
UseVector variable_accesses(const Inst *variable);

// Whether the user only reads or writes through the pointer. Otherwise the pointer escapes: it is
// selected, stored, returned, passed to a function or stepped over by OpPtrAccessChain.
bool use_is_direct_access(const Operand *use);

// The first user through which a pointer into the variable escapes, or NULL.
Inst *variable_escape(const Inst *variable);

// A pointer as one list of indices from where its access chains start.
typedef struct PointerPath {
    Inst *root;
    Inst **indices; // in the scratch arena
    uint32_t count;
    bool non_uniform; // any chain or index on the way
} PointerPath;

PointerPath pointer_path(Inst *pointer);

void remove_unused_chains(Inst *variable);

// The memory operands of a load or a store: a mask and its parameters.
typedef struct MemoryOperands {
    uint32_t mask;
    uint32_t alignment;
    Inst *scope; // to make the pointer available or visible in
} MemoryOperands;

MemoryOperands memory_operands(const Inst *access);
// Each leaves out what only the other may have.
Inst *build_load_with(Builder *builder, Inst *pointer, MemoryOperands operands);
Inst *build_store_with(Builder *builder, Inst *pointer, Inst *value, MemoryOperands operands);
