// Turns a buffer into plain words over the same bytes, with all its accesses.
//
// A storage buffer's struct becomes `{ uint words[]; }` and a uniform buffer's `{ uvec4 words[N];
// }`. Arrays of buffers stay arrays. Call expose_accesses on the variables first.
#pragma once

#include "ir/analysis/layout.h"
#include "passes/shared/retype.h"

typedef struct BufferLowerer {
    Module *module;
    Layouts layouts;
    Retyper retyper;
    InstMap helpers; // of each aggregate type, for the current buffer
    InstMap qualifiers;
    Inst *words; // the runtime array that storage buffers share
} BufferLowerer;

BufferLowerer buffer_lowerer_create(Module *module);

// The struct of a uniform or storage buffer, or of an array of them; NULL for anything else.
Inst *buffer_block_type(const Inst *variable);
bool buffer_is_storage(const Inst *variable);
bool buffer_is_words(BufferLowerer *lowerer, const Inst *variable);

// Why a buffer cannot be lowered, to follow "as"; NULL if it can. `where` may get an instruction.
const char *buffer_obstacle(BufferLowerer *lowerer, const Inst *variable, const Inst **where);

// A load or a store of halves may have been retyped to 16-bit integers beforehand.
void buffer_lower_to_words(BufferLowerer *lowerer, Inst *variable);
