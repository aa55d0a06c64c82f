// What memory is known to hold, during a walk in preorder of the dominator tree.
//
// That order passes every block on a path between two others, but for those that a back edge leads
// to. So a value is still there if no write met since could have hit it, provided that entering a
// loop counts as all the writes within it.
#pragma once

#include "ir/analysis/alias.h"

typedef struct Write {
    Regions regions;
    const Inst *pointer; // NULL if it may be anywhere in them
} Write;

typedef struct KnownMemory {
    Function *function;
    uint32_t mark; // each pointer has what is known of it as its scratch
    Aliasing aliasing;
    VECTOR(Write) writes;
    uint32_t last_write[64]; // by region: how many writes there had been with its latest
    Regions *loop_writes;    // by a header's order; made when first needed
} KnownMemory;

void memory_enter_block(KnownMemory *memory, const Block *block);

// What a pointer is known to point at from `block`, or NULL.
Inst *memory_known_value(const KnownMemory *memory, const Inst *pointer, const Block *block);
// Makes known what another branch has loaded from memory that never changes, if that load can move.
void memory_hoist_load(KnownMemory *memory, const Inst *pointer, const Block *block);
void memory_remember(KnownMemory *memory, Inst *pointer, Inst *value, const Block *block);
void memory_note_write(KnownMemory *memory, const Inst *inst);
