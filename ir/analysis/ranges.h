// What is known of an integer's bits and bounds. It is worked out on demand, from a bounded number
// of the instructions behind the value, so a query takes constant time and nothing goes stale.
#pragma once

#include "ir/core/inst.h"

// Of a vector, what holds for every lane. Bits beyond the width are in neither mask.
typedef struct Range {
    uint64_t zeros, ones;
    uint64_t least, most;
    int64_t signed_least, signed_most;
} Range;

// The value must be an integer or a vector of them.
Range range_of(const Inst *value);

static inline bool range_is_exact(Range range) {
    return range.least == range.most;
}
