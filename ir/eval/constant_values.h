// What constants are worth, specialization constants and the operations on them included.
#pragma once

#include "ir/core/inst_map.h"

// OpSpecConstantOp holds an opcode, then that operation's operands.
enum { SPEC_OPCODE, SPEC_FIRST_OPERAND };

// OpSpecConstant, OpSpecConstantTrue or OpSpecConstantFalse.
static inline bool is_spec_scalar(const Inst *inst) {
    return inst->op == SpvOpSpecConstant || inst->op == SpvOpSpecConstantTrue ||
           inst->op == SpvOpSpecConstantFalse;
}

uint64_t spec_scalar_default(const Inst *constant);

// A value for the specialization constants with one id.
typedef struct PinnedConstant {
    uint32_t spec_id;
    uint64_t bits;
} PinnedConstant;

typedef struct ConstantValue {
    Inst *constant; // that has this value; NULL if none is known to
    // NULL for a scalar, and for a composite that is null, undefined or open throughout.
    const struct ConstantValue **parts;
    uint32_t part_count;
    bool is_replicated; // its one part stands for all
    bool is_open;       // not known
    bool is_undefined;  // its bits are then one of the values that it may have
    uint64_t bits;      // zero-extended
} ConstantValue;

typedef struct ConstantEvaluator {
    InstMap values;
    const PinnedConstant *pinned; // of two with one id, the first counts
    uint32_t pinned_count;
    bool leaves_open; // the constants that are not pinned, which otherwise have their defaults
} ConstantEvaluator;

// In the scratch arena.
const ConstantValue *constant_value(ConstantEvaluator *evaluator, const Inst *constant);
const ConstantValue *constant_value_part(const ConstantValue *composite, uint32_t index);
// A component of a scalar or a vector. False unless it is known and defined.
bool constant_lane_bits(ConstantEvaluator *evaluator, const Inst *constant, uint32_t lane,
                        uint64_t *bits);
