// Turns a module into words. One that no pass has touched comes out as it was read.
#pragma once

#include "ir/core/module.h"

typedef struct Binary {
    uint32_t *words; // in the context's lasting arena
    size_t word_count;
} Binary;

// A module that was edited must have been settled since.
Binary write_module(Module *module);
