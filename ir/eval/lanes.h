// What the files behind eval.h share.
#pragma once

#include "ir/eval/eval.h"

enum { MAX_LANE_OPERANDS = 4 };

// One lane of a componentwise operation.
typedef struct Lane {
    uint64_t in[MAX_LANE_OPERANDS];
    uint8_t in_width[MAX_LANE_OPERANDS];
    uint8_t width; // of the result
    bool undefined;
} Lane;

// Gives the bits of the result, which may run past its width, and sets `undefined` where SPIR-V
// does. `op` is a SpvOp or a GLSLstd450.
typedef uint64_t LaneFunction(uint32_t op, Lane *lane);

// Runs `function` on each lane. A scalar operand goes to all. False unless there are `arity`
// operands.
bool eval_lanes(LaneFunction *function, uint32_t op, uint32_t arity, const Numeric *operands,
                uint32_t count, Numeric *result);

bool eval_bitcast(const Numeric *source, Numeric *result);

// Each is false for an operation that is not its own.
bool eval_integer_op(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result);
bool eval_float_op(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result);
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
