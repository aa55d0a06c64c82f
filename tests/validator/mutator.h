// Seeded changes that aim at the validator's rules: half are to declarations and to control flow,
// and rare opcodes are changed as often as common ones.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Makes one change to a module that decodes, and returns the new count of its words.
size_t mutate_for_validation(uint32_t *words, size_t count, size_t capacity, uint64_t *random);
