// Value numbering, for a walk in preorder of the dominator tree. An entry that does not dominate
// the current block never will again, so it is hoisted or overwritten: there are no scopes to undo.
#pragma once

#include "ir/core/module.h"

typedef struct ValueSlot {
    uint32_t hash;
    uint32_t number; // its place in `values`, from 1
} ValueSlot;

typedef struct ValueTable {
    Arena *arena;
    // Most values are the only one that is made from their newest operand. The first such is the
    // operand's scratch, under this mark, and never meets the hash table.
    uint32_t anchored;
    ValueSlot *slots;
    uint32_t mask;
    InstVector values;
} ValueTable;

// An earlier instruction that can stand in for this one, or else NULL, and it is recorded.
Inst *value_table_find_or_add(ValueTable *table, Inst *inst);
