// Turns a buffer into plain words over the same bytes, with all its accesses.
//
// A storage buffer's struct becomes `{ uint words[]; }` and a uniform buffer's `{ uvec4 words[N];
// }`. Arrays of buffers stay arrays. Call expose_accesses on the variables first.
#pragma once

#include "ir/analysis/resources.h"
#include "passes/shared/word_values.h"

BufferLowerer buffer_lowerer_create(Module *module);

bool buffer_is_words(BufferLowerer *lowerer, const Inst *variable);

// Why a buffer cannot be lowered, to follow "as"; NULL if it can. `where` may get an instruction.
const char *buffer_obstacle(BufferLowerer *lowerer, const Inst *variable, const Inst **where);

// A load or a store of halves may have been retyped to 16-bit integers beforehand.
void buffer_lower_to_words(BufferLowerer *lowerer, Inst *variable);
