// Turns a module into words. One that no pass has touched comes out as it was read.
#pragma once

#include "ir/core/module.h"

typedef struct Binary {
    uint32_t *words; // in the context's lasting arena
    size_t word_count;
} Binary;

// May be called between passes as well as after them.
Binary write_module(Module *module);

// Numbers the ids from 1 in the order written, and returns whether any changed.
bool module_compact_ids(Module *module);
