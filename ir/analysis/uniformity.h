// Which values and blocks may differ between the invocations that run together, by WGSL's rules.
//
// It errs towards "divergent": a local variable, a parameter and a function's start each have one
// answer, for all places and all calls. Function-level control flow must be structured.
#pragma once

#include "ir/core/inst_map.h"

typedef struct Uniformity {
    InstMap divergent;
} Uniformity;

// In linear time, and in the scratch arena. What is made afterwards counts as uniform.
Uniformity uniformity_analyze(Module *module);
// The same, but no built-in counts as uniform.
Uniformity uniformity_analyze_with_divergent_inputs(Module *module);

// Whether some invocations may run the block while others do not.
static inline bool block_is_divergent(const Uniformity *uniformity, const Block *block) {
    return inst_map_get(&uniformity->divergent, block->label) != NULL;
}

static inline bool value_is_divergent(const Uniformity *uniformity, const Inst *value) {
    return inst_map_get(&uniformity->divergent, value) != NULL;
}

bool has_divergent_derivative(Module *module);
