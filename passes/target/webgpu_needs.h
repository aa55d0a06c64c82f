// What a ported module asks of a WebGPU device: limits, and optional features.
#pragma once

#include "ir/analysis/layout.h"
#include "passes/target/webgpu_limits.h"

typedef struct LimitNeed {
    uint64_t amount;
    const Inst *cause; // a variable or an entry point; NULL for an amount of 0
} LimitNeed;

typedef struct WebgpuNeeds {
    LimitNeed limits[WEBGPU_LIMIT_COUNT]; // the most that any entry point needs
    uint32_t features;                    // FEATURE_* bits
} WebgpuNeeds;

// In the module's arena. NULL unless --check-target=webgpu has passed the module, and still would.
const WebgpuNeeds *webgpu_needs(Module *module);

// Of a Workgroup, Private or Function variable.
static inline uint64_t wgsl_variable_size(Layouts *layouts, const Inst *variable) {
    return packed_layout(layouts, RULES_STD430, variable_store_type(variable), false).size;
}
