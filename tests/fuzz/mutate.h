// Seeded damage to a module. Most of it keeps the instructions well formed and the types right,
// since flipped bytes seldom get past the reader.
#pragma once

#include "tests/fuzz/random.h"

// Makes one change to words in the host's byte order, and returns their new count.
size_t mutate_module(uint32_t *words, size_t count, size_t capacity, uint64_t *random);
