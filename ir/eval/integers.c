// Operations on integers and booleans. Arithmetic is unsigned, so that it wraps on any host.
#include "ir/base/bits.h"
#include "ir/eval/lanes.h"

static uint64_t shift_right_signed(int64_t value, uint64_t count) {
    return value < 0 ? ~(~(uint64_t)value >> count) : (uint64_t)value >> count;
}

static uint64_t divide(uint32_t op, Lane *lane) {
    int64_t a = lane_int(lane, 0);
    int64_t b = lane_int(lane, 1);
    bool is_signed = op != SpvOpUDiv && op != SpvOpUMod;
    if (!b || (is_signed && b == -1 && lane->in[0] == sign_bit(lane->in_width[0]))) {
        lane->undefined = true;
        return 0;
    }
    switch (op) {
    case SpvOpUDiv: return lane->in[0] / lane->in[1];
    case SpvOpUMod: return lane->in[0] % lane->in[1];
    case SpvOpSDiv: return (uint64_t)(a / b);
    case SpvOpSRem: return (uint64_t)(a % b);
    default: return (uint64_t)(a % b && (a < 0) != (b < 0) ? a % b + b : a % b);
    }
}

static uint64_t shift(uint32_t op, Lane *lane) {
    uint64_t count = lane->in[1];
    if (count >= lane->width) {
        lane->undefined = true;
        return 0;
    }
    switch (op) {
    case SpvOpShiftLeftLogical: return lane->in[0] << count;
    case SpvOpShiftRightLogical: return lane->in[0] >> count;
    default: return shift_right_signed(lane_int(lane, 0), count);
    }
}

static uint64_t bit_field(uint32_t op, Lane *lane) {
    bool inserts = op == SpvOpBitFieldInsert;
    uint64_t offset = lane->in[inserts ? 2 : 1];
    uint64_t count = lane->in[inserts ? 3 : 2];
    if (offset > lane->width || count > lane->width - offset) {
        lane->undefined = true;
        return 0;
    }
    if (!count)
        return inserts ? lane->in[0] : 0;
    uint64_t mask = width_mask((uint32_t)count);
    if (inserts)
        return (lane->in[0] & ~(mask << offset)) | (lane->in[1] & mask) << offset;
    uint64_t field = lane->in[0] >> offset & mask;
    return op == SpvOpBitFieldSExtract ? (uint64_t)int_from_bits(field, (uint32_t)count) : field;
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width) {
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static uint64_t unary(uint32_t op, Lane *lane) {
    uint64_t a = lane->in[0];
    switch (op) {
    case SpvOpSNegate: return 0 - a;
    case SpvOpSConvert: return (uint64_t)lane_int(lane, 0);
    case SpvOpUConvert: return a;
    case SpvOpBitCount: return count_set_bits(a);
    case SpvOpBitReverse: return reverse_bits(a, lane->width);
    default: return ~a;
    }
}

static uint64_t binary(uint32_t op, Lane *lane) {
    uint64_t a = lane->in[0];
    uint64_t b = lane->in[1];
    switch (op) {
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpIMul: return a * b;
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd: return a & b;
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr: return a | b;
    case SpvOpBitwiseXor: return a ^ b;
    case SpvOpLogicalEqual:
    case SpvOpIEqual: return a == b;
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual: return a != b;
    case SpvOpULessThan: return a < b;
    case SpvOpULessThanEqual: return a <= b;
    case SpvOpUGreaterThan: return a > b;
    case SpvOpUGreaterThanEqual: return a >= b;
    case SpvOpSLessThan: return lane_int(lane, 0) < lane_int(lane, 1);
    case SpvOpSLessThanEqual: return lane_int(lane, 0) <= lane_int(lane, 1);
    case SpvOpSGreaterThan: return lane_int(lane, 0) > lane_int(lane, 1);
    default: return lane_int(lane, 0) >= lane_int(lane, 1);
    }
}

// A scalar operand of a dot product packs four bytes.
static uint64_t dot_factor(const Numeric *vector, uint32_t at, bool is_signed) {
    bool packed = vector->rows == 1;
    uint64_t bits = packed ? vector->lanes[0] >> 8 * at & 0xFF : vector->lanes[at];
    return is_signed ? (uint64_t)int_from_bits(bits, packed ? 8 : vector->width) : bits;
}

static uint64_t add_saturating(uint64_t a, uint64_t b, uint32_t width, bool is_signed) {
    uint64_t sum = (a + b) & width_mask(width);
    if (!is_signed)
        return sum < b ? width_mask(width) : sum;
    if (!(~(a ^ b) & (a ^ sum) & sign_bit(width)))
        return sum;
    return b & sign_bit(width) ? sign_bit(width) : sign_bit(width) - 1;
}

bool eval_integer_dot(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result) {
    bool accumulates = op == SpvOpSDotAccSat || op == SpvOpUDotAccSat || op == SpvOpSUDotAccSat;
    if ((!accumulates && op != SpvOpSDot && op != SpvOpUDot && op != SpvOpSUDot) ||
        count != (accumulates ? 3 : 2) || operands[0].rows != operands[1].rows ||
        numeric_lane_count(result) != 1)
        return false;
    bool first_signed = op != SpvOpUDot && op != SpvOpUDotAccSat;
    bool second_signed = op == SpvOpSDot || op == SpvOpSDotAccSat;
    uint64_t sum = 0;
    for (uint32_t at = 0; at < (operands->rows == 1 ? 4U : operands->rows); at++)
        sum += dot_factor(&operands[0], at, first_signed) *
               dot_factor(&operands[1], at, second_signed);
    sum &= width_mask(result->width);
    result->lanes[0] =
        accumulates ? add_saturating(sum, operands[2].lanes[0], result->width, first_signed) : sum;
    spread_undefined(operands, count, result);
    return true;
}

LaneOperation integer_operation(SpvOp op) {
    switch (op) {
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalNot:
    case SpvOpSConvert:
    case SpvOpUConvert:
    case SpvOpBitCount:
    case SpvOpBitReverse: return (LaneOperation){unary, op, 1};
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpULessThan:
    case SpvOpULessThanEqual:
    case SpvOpUGreaterThan:
    case SpvOpUGreaterThanEqual:
    case SpvOpSLessThan:
    case SpvOpSLessThanEqual:
    case SpvOpSGreaterThan:
    case SpvOpSGreaterThanEqual: return (LaneOperation){binary, op, 2};
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod: return (LaneOperation){divide, op, 2};
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return (LaneOperation){shift, op, 2};
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract: return (LaneOperation){bit_field, op, 3};
    case SpvOpBitFieldInsert: return (LaneOperation){bit_field, op, 4};
    default: return (LaneOperation){0};
    }
}

static uint64_t multiply_high(uint64_t a, uint64_t b, uint32_t width) {
    if (width <= 32)
        return a * b >> width;
    uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    uint64_t cross = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    uint64_t other_cross = (a & UINT32_MAX) * (b >> 32) + (cross & UINT32_MAX);
    return (a >> 32) * (b >> 32) + (cross >> 32) + (other_cross >> 32);
}

static uint64_t second_result(uint32_t op, Lane *lane) {
    uint64_t a = lane->in[0];
    uint64_t b = lane->in[1];
    switch (op) {
    case SpvOpIAddCarry: return ((a + b) & width_mask(lane->width)) < a;
    case SpvOpISubBorrow: return a < b;
    case SpvOpUMulExtended: return multiply_high(a, b, lane->width);
    default:
        return multiply_high(a, b, lane->width) - (lane_int(lane, 0) < 0 ? b : 0) -
               (lane_int(lane, 1) < 0 ? a : 0);
    }
}

bool eval_op_pair(SpvOp op, const Numeric operands[2], Numeric results[2]) {
    SpvOp first;
    switch (op) {
    case SpvOpIAddCarry: first = SpvOpIAdd; break;
    case SpvOpISubBorrow: first = SpvOpISub; break;
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: first = SpvOpIMul; break;
    default: return false;
    }
    results[0].undefined = results[1].undefined = 0;
    return eval_lanes(integer_operation(first), operands, 2, &results[0]) &&
           eval_lanes((LaneOperation){second_result, op, 2}, operands, 2, &results[1]);
}
