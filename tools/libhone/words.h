// Questions about a module that is still words, and that the reader has accepted.
#pragma once

#include "ir/binary/writer.h"

typedef struct ModuleSize {
    size_t bytes, instructions, function_instructions;
} ModuleSize;

ModuleSize measure_words(Binary binary);

// Gives a diagnostic the source line of an instruction, counted from 1, if the module has one.
void locate_in_source(Arena *arena, Binary binary, size_t ordinal, Diagnostic *diagnostic);
