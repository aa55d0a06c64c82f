// Runs a compute shader in the interpreter, on buffers that the caller gives.
#pragma once

#include "ir/interpret/compare.h"

typedef struct HostBuffer {
    uint32_t set, binding;
    bool is_push_constants; // then it has no set or binding
    void *data;
    size_t size;
} HostBuffer;

typedef struct Dispatch {
    const char *entry_point; // NULL for the first that computes
    const HostBuffer *buffers;
    uint32_t buffer_count;
    uint32_t workgroups[3];          // 0 counts as 1
    uint32_t subgroup_size;          // a power of two up to 64; 0 for DEFAULT_SUBGROUP_SIZE
    const PinnedConstant *constants; // the others keep their defaults
    uint32_t constant_count;
} Dispatch;

enum { DEFAULT_SUBGROUP_SIZE = 8 };

// Returns NULL, and leaves the results in the buffers. Otherwise says why there are none, or that
// some are undefined. Resources that are not given hold made-up values.
const char *run_compute(Module *module, const Dispatch *dispatch);
