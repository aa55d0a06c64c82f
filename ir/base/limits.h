// Input past these limits is refused. All are far above real shaders.
#pragma once

#include <stddef.h>

enum {
    MAX_MODULE_BYTES = 256 << 20,
    MAX_CONSTRUCT_DEPTH = 1023, // SPIR-V's own limit
    // Twice SPIR-V's limit for structs. It is what makes recursion over a type or a constant safe.
    MAX_TYPE_DEPTH = 511,
    MAX_INSTRUCTION_WORDS = 0xFFFF,
    DEFAULT_MAX_ID_BOUND = 0x3FFFFF,
};

#define MAX_RUN_BYTES ((size_t)1 << (sizeof(size_t) > 4 ? 33 : 31))
