// What scalar operations give, written from the specification and apart from ir/eval. The types are
// 8-bit integers, booleans and 32-bit floats.
#pragma once

#include "ir/core/inst.h"

typedef struct Scalar {
    uint32_t bits;
    bool is_defined;
} Scalar;

// `parameters` has a value for each id that is a function's parameter.
Scalar reference_value(const Inst *inst, const uint32_t *parameters);

float float_of(uint32_t bits);
uint32_t bits_of(float value);
