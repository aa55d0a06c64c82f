// Where a pointer comes from, and all that is done with it. Results are in the scratch arena.
#pragma once

#include "ir/core/operands.h"

typedef VECTOR(Operand *) UseVector;

// Whether an instruction only makes another pointer or handle from its operands.
typedef bool DerivesFrom(const Inst *inst);

// A value and all that derive from it, each after one that it is made from.
InstVector derived_values(const Inst *root, DerivesFrom *derives);
// Their uses, but for those that derive another.
UseVector final_uses(const Inst *root, DerivesFrom *derives);

static inline UseVector variable_accesses(const Inst *variable) {
    return final_uses(variable, is_access_chain);
}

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

// Whether two indices are one value, or equal constants of any types.
bool indices_equal(const Inst *a, const Inst *b);
bool paths_equal(PointerPath a, PointerPath b);
