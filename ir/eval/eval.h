// What operations on booleans, numbers, vectors and matrices compute. Constant folding and the
// interpreter share this, so that they agree to the bit.
#pragma once

#include "ir/core/operands.h"

typedef enum NumberKind { NUMBER_BOOL, NUMBER_INT, NUMBER_FLOAT } NumberKind;

enum { MAX_LANES = 16 };

// A scalar, a vector or a matrix. A matrix is stored column after column.
typedef struct Numeric {
    uint8_t kind; // a NumberKind
    uint8_t width;
    uint8_t rows, columns;
    uint32_t undefined;        // a bit for each lane
    uint64_t lanes[MAX_LANES]; // bit patterns, zero-extended
} Numeric;

// Gives `value` the shape of a type, with no lane undefined. False for a type that has no such
// form.
bool numeric_shape(const Inst *type, Numeric *value);

// Both take a result that has its shape already, and return false for an operation that they do
// not know. A lane is marked undefined where SPIR-V leaves it so, and where it depends on an
// undefined lane. Moving lanes about (extracts, shuffles and the like) is not their job.
bool eval_op(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result);
bool eval_glsl(enum GLSLstd450 op, const Numeric *operands, uint32_t count, Numeric *result);

// For the operations with two results: OpIAddCarry and its kin, and Modf and Frexp in both forms.
// Both results have their shapes already.
bool eval_op_pair(SpvOp op, const Numeric operands[2], Numeric results[2]);
bool eval_glsl_pair(enum GLSLstd450 op, const Numeric *x, Numeric results[2]);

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

typedef struct LaneOperation {
    LaneFunction *function; // NULL for an operation that is not componentwise
    uint32_t op, arity;
} LaneOperation;

LaneOperation core_operation(SpvOp op);
LaneOperation glsl_operation(enum GLSLstd450 op);

static inline uint32_t numeric_lane_count(const Numeric *value) {
    return (uint32_t)value->rows * value->columns;
}
