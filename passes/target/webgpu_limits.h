// The limits of a WebGPU device, from webgpu_limits.def.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum WebgpuLimit {
#define LIMIT(id, ...) WEBGPU_##id,
#include "passes/target/webgpu_limits.def"
#undef LIMIT
    WEBGPU_LIMIT_COUNT,
} WebgpuLimit;

typedef struct WebgpuLimitRow {
    const char *name;
    uint64_t by_default;
    const char *counts;
} WebgpuLimitRow;

extern const WebgpuLimitRow webgpu_limits[WEBGPU_LIMIT_COUNT];

// Those of the user's device.
typedef struct WebgpuLimits {
    uint64_t values[WEBGPU_LIMIT_COUNT]; // 0 for the default
} WebgpuLimits;

// Reads NAME:VALUE,... and returns whether the text has that form.
bool parse_webgpu_limits(const char *text, WebgpuLimits *limits);
