// What a stage leaves in each lane of its outputs.
#pragma once

#include "ir/analysis/varyings.h"

typedef struct LaneValue {
    // Two lanes with the same history are equal at every vertex. It is 0 for one never written.
    uint32_t history;
    bool varies; // otherwise it has `bits` wherever it is defined
    uint64_t bits;
} LaneValue;

typedef struct LeafValue {
    LaneValue lanes[MAX_VARYING_LANES];
} LeafValue;

// One for each leaf, in the scratch arena. It says nothing of built-ins, or of a variable that is
// indexed or irregular.
LeafValue *output_values(const Interface *outputs);
