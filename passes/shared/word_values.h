// Loads and stores values of any type in a buffer of words, following their declared layout.
//
// Each struct and array goes through a function, made once per buffer and type, so that the code
// grows with the number of types and not with their size.
#pragma once

#include "ir/analysis/layout.h"
#include "passes/shared/retype.h"
#include "passes/shared/words.h"

typedef struct BufferLowerer {
    Module *module;
    Layouts layouts;
    Retyper retyper;
    InstMap helpers; // of each aggregate type, for the current buffer
    Inst *words;     // the runtime array that storage buffers share
} BufferLowerer;

Inst *build_value_load(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                       Address address, Placed placed);
// The value may have any type of the same shape.
void build_value_store(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                       Address address, Placed placed, Inst *value);
