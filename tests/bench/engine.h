// The optimizer that timer.c times: ours (engine_hone.c, engine_loaded.c) or spirv-opt
// (engine_peer.cpp). Each validates as it does by default, unless a flag is --skip-validation.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Engine Engine;

// Sets up one run, off the clock. NULL if a flag is refused.
Engine *engine_create(char **flags, int flag_count);

// The optimized words, owned by the engine, or NULL on failure.
const uint32_t *engine_run(Engine *engine, const uint32_t *words, size_t word_count,
                           size_t *result_count);

void engine_destroy(Engine *engine);
