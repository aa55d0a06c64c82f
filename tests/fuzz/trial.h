// An input of the fuzz targets that run passes: a line of flags padded with spaces to FLAGS_BYTES,
// then a module.
#pragma once

#include "passes/pipeline/catalog.h"

#include <hone.h>

enum { FLAGS_BYTES = 128 };

// A row's flag as a user could write it, with a suitable argument where it needs one.
void spell_flag(const PassRow *row, uint64_t *random, char *text, size_t size);

// Ignores flags that are neither passes nor their options, so that no input can name a file.
hone_result *run_trial(const uint8_t *data, size_t size, const char *validation);

size_t mutate_trial(uint8_t *data, size_t size, size_t capacity, uint64_t random);
