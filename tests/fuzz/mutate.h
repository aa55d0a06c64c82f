// Seeded damage to a module. Most of it keeps the instructions well formed and the types right,
// since flipped bytes seldom get past the reader.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A number below `limit`, or 0 if that is 0.
uint32_t random_below(uint64_t *state, size_t limit);

// Makes one change to words in the host's byte order, and returns their new count.
size_t mutate_module(uint32_t *words, size_t count, size_t capacity, uint64_t *random);
