// Shorthand for passes that replace single instructions by arithmetic.
#pragma once

#include "ir/core/builder.h"

// Of a 32-bit float.
#define FLOAT_SIGN_BIT 0x80000000U
#define FLOAT_EXPONENT_BITS 0x7F800000U
enum { FLOAT_FRACTION_WIDTH = 23 };

// The result has the type of `a`.
Inst *build_binary(Builder *builder, SpvOp op, Inst *a, Inst *b);
Inst *build_with_constant(Builder *builder, SpvOp op, Inst *a, uint64_t bits);
// The result is a boolean for each lane.
Inst *build_comparison(Builder *builder, SpvOp op, Inst *a, Inst *b);
Inst *build_comparison_with_zero(Builder *builder, SpvOp op, Inst *a);

// Floats as 32-bit ones, and the bits of those as unsigned integers.
Inst *build_float32(Builder *builder, Inst *value);
Inst *build_float_bits(Builder *builder, Inst *value);
