// What the files behind eval.h share.
#pragma once

#include "ir/eval/eval.h"

// Runs an operation on each lane. A scalar operand goes to all. False if there is none, or it takes
// another number of operands.
bool eval_lanes(LaneOperation operation, const Numeric *operands, uint32_t count, Numeric *result);

bool eval_bitcast(const Numeric *source, Numeric *result);

LaneOperation integer_operation(SpvOp op);
LaneOperation float_operation(SpvOp op);

// Each is false for an operation that is not its own.
bool eval_integer_dot(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result);
bool eval_matrix_op(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result);
bool eval_glsl_geometry(enum GLSLstd450 op, const Numeric *operands, uint32_t count,
                        Numeric *result);
bool eval_glsl_packing(enum GLSLstd450 op, const Numeric *operands, uint32_t count,
                       Numeric *result);

static inline uint32_t all_lanes(const Numeric *value) {
    return (1U << numeric_lane_count(value)) - 1;
}

// For results in which each lane depends on every lane of every operand.
static inline void spread_undefined(const Numeric *operands, uint32_t count, Numeric *result) {
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].undefined)
            result->undefined = all_lanes(result);
}

static inline int64_t lane_int(const Lane *lane, uint32_t index) {
    return int_from_bits(lane->in[index], lane->in_width[index]);
}

static inline double lane_float(const Lane *lane, uint32_t index) {
    return float_from_bits(lane->in[index], lane->in_width[index]);
}

static inline double numeric_float(const Numeric *value, uint32_t lane) {
    return float_from_bits(value->lanes[lane], value->width);
}

static inline uint64_t sign_bit(uint32_t width) {
    return (uint64_t)1 << (width - 1);
}

// Formulas round after each step, as the same steps written as instructions would.
static inline double rounded(double value, uint32_t width) {
    return width == 32 ? (double)(float)value : float_from_bits(float_to_bits(value, width), width);
}

static inline uint32_t lane_or_scalar(const Numeric *value, uint32_t lane) {
    return lane < numeric_lane_count(value) ? lane : 0;
}

static inline bool lane_is_undefined(const Numeric *value, uint32_t lane) {
    return value->undefined >> lane & 1;
}
