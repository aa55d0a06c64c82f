// Shapes, and the operations that care nothing for what a lane holds.
#include "ir/eval/lanes.h"

bool numeric_shape(const Inst *type, Numeric *value) {
    uint32_t columns = 1;
    if (type->op == SpvOpTypeMatrix) {
        columns = literal(type, 1);
        type = operand(type, 0);
    }
    uint32_t rows = type_lane_count(type);
    if (type->op == SpvOpTypeVector)
        type = operand(type, 0);
    if (!type_is_scalar(type) || type_contains(type, CONTAINS_ODD_NUMBER) || !rows || !columns ||
        (uint64_t)rows * columns > MAX_LANES)
        return false;
    value->kind = type->op == SpvOpTypeBool  ? NUMBER_BOOL
                  : type->op == SpvOpTypeInt ? NUMBER_INT
                                             : NUMBER_FLOAT;
    value->width = value->kind == NUMBER_BOOL ? 1 : (uint8_t)literal(type, 0);
    value->rows = (uint8_t)rows;
    value->columns = (uint8_t)columns;
    value->undefined = 0;
    return true;
}

static void eval_select(const Numeric *operands, Numeric *result) {
    const Numeric *condition = &operands[0];
    for (uint32_t at = 0; at < numeric_lane_count(result); at++) {
        uint32_t from = lane_or_scalar(condition, at);
        const Numeric *taken = &operands[condition->lanes[from] ? 1 : 2];
        const Numeric *other = &operands[condition->lanes[from] ? 2 : 1];
        bool choice_matters = taken->lanes[at] != other->lanes[at] || lane_is_undefined(other, at);
        result->lanes[at] = taken->lanes[at];
        if (lane_is_undefined(taken, at) || (lane_is_undefined(condition, from) && choice_matters))
            result->undefined |= 1U << at;
    }
}

// OpAny looks for a true lane, and OpAll for a false one.
static void eval_search(const Numeric *vector, uint64_t sought, Numeric *result) {
    result->lanes[0] = !sought;
    result->undefined = vector->undefined != 0;
    for (uint32_t at = 0; at < numeric_lane_count(vector); at++) {
        if (vector->lanes[at] != sought)
            continue;
        result->lanes[0] = sought;
        if (!lane_is_undefined(vector, at))
            result->undefined = 0;
    }
}

// A lane that holds `absorbing` decides the result, however undefined the other operand is.
static void absorb(const Numeric *operands, uint64_t absorbing, Numeric *result) {
    for (uint32_t at = 0; at < numeric_lane_count(result); at++)
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t from = lane_or_scalar(&operands[i], at);
            if (operands[i].lanes[from] == absorbing && !lane_is_undefined(&operands[i], from))
                result->undefined &= ~(1U << at);
        }
}

LaneOperation core_operation(SpvOp op) {
    if ((uint32_t)op == SpvOpFmaKHR)
        return glsl_operation(GLSLstd450Fma);
    LaneOperation operation = float_operation(op);
    return operation.function ? operation : integer_operation(op);
}

bool eval_op(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result) {
    result->undefined = 0;
    switch ((uint32_t)op) {
    case SpvOpSelect:
        if (count != 3 || numeric_lane_count(&operands[1]) != numeric_lane_count(result) ||
            numeric_lane_count(&operands[2]) != numeric_lane_count(result))
            return false;
        eval_select(operands, result);
        return true;
    case SpvOpBitcast: return count == 1 && eval_bitcast(operands, result);
    case SpvOpAny:
    case SpvOpAll:
        if (count != 1 || numeric_lane_count(result) != 1)
            return false;
        eval_search(operands, op == SpvOpAny, result);
        return true;
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd:
    case SpvOpIMul:
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr:
        if (!eval_lanes(integer_operation(op), operands, count, result))
            return false;
        if (result->undefined)
            absorb(operands,
                   op == SpvOpLogicalOr || op == SpvOpBitwiseOr ? width_mask(result->width) : 0,
                   result);
        return true;
    default:
        return eval_lanes(core_operation(op), operands, count, result) ||
               eval_integer_dot(op, operands, count, result) ||
               eval_matrix_op(op, operands, count, result);
    }
}
