#include "ir/analysis/ranges.h"

#include "ir/core/ir.h"

enum { MAX_VISITS = 6 };

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t greater(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static int64_t signed_lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t signed_greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static Range anything(uint32_t width) {
    int64_t most = (int64_t)(width_mask(width) >> 1);
    return (Range){.most = width_mask(width), .signed_least = -most - 1, .signed_most = most};
}

static bool is_anything(Range range, uint32_t width) {
    return !(range.zeros | range.ones | range.least) && range.most == width_mask(width) &&
           (uint64_t)range.signed_most - (uint64_t)range.signed_least == range.most;
}

// Lets bits and bounds tell each other what they know.
static Range tightened(Range range, uint32_t width) {
    uint64_t mask = width_mask(width);
    if (range.signed_least >= 0) {
        range.least = greater(range.least, (uint64_t)range.signed_least);
        range.most = lesser(range.most, (uint64_t)range.signed_most);
    }
    range.least = greater(range.least, range.ones);
    range.most = lesser(range.most, ~range.zeros & mask);
    uint64_t differing = range.least ^ range.most;
    uint64_t shared = differing ? ~(width_mask(highest_set_bit(differing) + 1)) & mask : mask;
    range.ones |= range.most & shared;
    range.zeros = (range.zeros | (~range.most & shared)) & mask;
    if (shared) { // the sign is known, so both orders agree
        range.signed_least = signed_greater(range.signed_least, int_from_bits(range.least, width));
        range.signed_most = signed_lesser(range.signed_most, int_from_bits(range.most, width));
    }
    return range;
}

static Range exactly(uint64_t bits, uint32_t width) {
    int64_t value = int_from_bits(bits, width);
    return (Range){~bits & width_mask(width), bits, bits, bits, value, value};
}

static Range either(Range a, Range b) {
    return (Range){a.zeros & b.zeros,
                   a.ones & b.ones,
                   lesser(a.least, b.least),
                   greater(a.most, b.most),
                   signed_lesser(a.signed_least, b.signed_least),
                   signed_greater(a.signed_most, b.signed_most)};
}

static uint32_t trailing_zeros(Range range) {
    return ~range.zeros ? lowest_set_bit(~range.zeros) : 64;
}

static uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

// Operations. Each leaves what it does not know to `tightened`.

static Range of_bitwise(SpvOp op, Range a, Range b, Range result) {
    if (op == SpvOpBitwiseAnd) {
        result.zeros = a.zeros | b.zeros;
        result.ones = a.ones & b.ones;
        result.most = lesser(a.most, b.most);
    } else if (op == SpvOpBitwiseOr) {
        result.zeros = a.zeros & b.zeros;
        result.ones = a.ones | b.ones;
        result.least = greater(a.least, b.least);
    } else {
        result.zeros = (a.zeros & b.zeros) | (a.ones & b.ones);
        result.ones = (a.zeros & b.ones) | (a.ones & b.zeros);
    }
    return result;
}

// A shift by the width or more is undefined, and may give anything.
static Range of_shift(SpvOp op, Range a, Range amount, uint32_t width) {
    Range result = anything(width);
    uint64_t mask = width_mask(width);
    if (amount.most >= width)
        return result;
    uint32_t least = (uint32_t)amount.least;
    if (op == SpvOpShiftLeftLogical) {
        bool is_exact = range_is_exact(amount);
        result.zeros =
            is_exact ? a.zeros << least | low_bits(least) : low_bits(trailing_zeros(a) + least);
        result.ones = is_exact ? a.ones << least & mask : 0;
    } else if (op == SpvOpShiftRightLogical || a.signed_least >= 0) {
        result.least = a.least >> amount.most;
        result.most = a.most >> least;
        result.zeros = range_is_exact(amount) ? a.zeros >> least : 0;
        result.ones = range_is_exact(amount) ? a.ones >> least : 0;
    }
    return result;
}

static Range of_arithmetic(SpvOp op, Range a, Range b, Range result) {
    uint64_t mask = result.most;
    if (op == SpvOpIMul)
        result.zeros = low_bits(trailing_zeros(a) + trailing_zeros(b));
    else if (op == SpvOpIAdd || op == SpvOpISub)
        result.zeros = low_bits((uint32_t)lesser(trailing_zeros(a), trailing_zeros(b)));
    if (op == SpvOpIAdd && a.most <= mask - b.most) {
        result.least = a.least + b.least;
        result.most = a.most + b.most;
    } else if (op == SpvOpISub && a.least >= b.most) {
        result.least = a.least - b.most;
        result.most = a.most - b.least;
    } else if (op == SpvOpIMul && (!b.most || a.most <= mask / b.most)) {
        result.least = a.least * b.least;
        result.most = a.most * b.most;
    } else if (op == SpvOpUDiv && b.least) {
        result.least = a.least / b.most;
        result.most = a.most / b.least;
    } else if (op == SpvOpUMod && b.least) {
        result.most = lesser(a.most, b.most - 1);
    }
    return result;
}

static Range of_extreme(enum GLSLstd450 op, Range a, Range b) {
    Range result = either(a, b);
    switch (op) {
    case GLSLstd450UMin: result.most = lesser(a.most, b.most); break;
    case GLSLstd450UMax: result.least = greater(a.least, b.least); break;
    case GLSLstd450SMin: result.signed_most = signed_lesser(a.signed_most, b.signed_most); break;
    default: result.signed_least = signed_greater(a.signed_least, b.signed_least);
    }
    return result;
}

// With its bounds the wrong way round, a clamp is undefined.
static Range of_clamp(bool is_signed, Range low, Range high, Range result) {
    if (is_signed && low.signed_most <= high.signed_least) {
        result.signed_least = low.signed_least;
        result.signed_most = high.signed_most;
    } else if (!is_signed && low.most <= high.least) {
        result.least = low.least;
        result.most = high.most;
    }
    return result;
}

static Range of_conversion(bool is_signed, Range source, uint32_t from, uint32_t to) {
    Range result = anything(to);
    result.zeros = source.zeros;
    result.ones = source.ones & width_mask(to);
    if (is_signed && to > from) {
        result.signed_least = source.signed_least;
        result.signed_most = source.signed_most;
    } else if (source.most <= width_mask(to)) {
        result.least = source.least;
        result.most = source.most;
    }
    return result;
}

// The walk

static Range visit(const Inst *value, uint32_t *visits_left);

// For an instruction that gives one of its operands, or lanes of them.
static Range of_operands(const Inst *inst, uint32_t first, uint32_t step, uint32_t end,
                         uint32_t *visits_left) {
    uint32_t width = type_width(inst->type);
    if (end - first > step * MAX_VISITS)
        return anything(width);
    Range result = visit(operand(inst, first), visits_left);
    for (uint32_t at = first + step; at < end && !is_anything(result, width); at += step)
        result = either(result, visit(operand(inst, at), visits_left));
    return result;
}

static Range of_extended(const Inst *inst, uint32_t *visits_left) {
    enum GLSLstd450 op = glsl_op(inst);
    Range unknown = anything(type_width(inst->type));
    bool is_clamp = op == GLSLstd450UClamp || op == GLSLstd450SClamp;
    if (!is_clamp && op != GLSLstd450UMin && op != GLSLstd450UMax && op != GLSLstd450SMin &&
        op != GLSLstd450SMax)
        return unknown;
    Range b = visit(ext_argument(inst, is_clamp + 1), visits_left);
    Range a = visit(ext_argument(inst, is_clamp), visits_left);
    return is_clamp ? of_clamp(op == GLSLstd450SClamp, a, b, unknown) : of_extreme(op, a, b);
}

static Range of_binary(const Inst *inst, uint32_t *visits_left) {
    uint32_t width = type_width(inst->type);
    Range b = visit(operand(inst, 1), visits_left);
    // Few other operations tell anything where the second operand does not.
    if (inst->op != SpvOpBitwiseAnd && is_anything(b, type_width(operand(inst, 1)->type)))
        return anything(width);
    Range a = visit(operand(inst, 0), visits_left);
    if (inst->op >= SpvOpBitwiseOr)
        return of_bitwise(inst->op, a, b, anything(width));
    return inst->op >= SpvOpShiftRightLogical ? of_shift(inst->op, a, b, width)
                                              : of_arithmetic(inst->op, a, b, anything(width));
}

static Range of_operation(const Inst *inst, uint32_t *visits_left) {
    uint32_t width = type_width(inst->type);
    switch (inst->op) {
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpBitwiseAnd: return of_binary(inst, visits_left);
    case SpvOpExtInst: return of_extended(inst, visits_left);
    case SpvOpSelect: return of_operands(inst, 1, 1, 3, visits_left);
    case SpvOpPhi:
        return inst->operand_count ? of_operands(inst, 0, 2, inst->operand_count, visits_left)
                                   : anything(width);
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct: return of_operands(inst, 0, 1, inst->operand_count, visits_left);
    case SpvOpUConvert:
    case SpvOpSConvert:
        return of_conversion(inst->op == SpvOpSConvert, visit(operand(inst, 0), visits_left),
                             type_width(operand(inst, 0)->type), width);
    case SpvOpBitcast:
    case SpvOpCompositeExtract: {
        const Inst *source = operand(inst, 0);
        return type_is_int(source->type) && type_width(source->type) == width
                   ? visit(source, visits_left)
                   : anything(width);
    }
    default: return anything(width);
    }
}

static Range visit(const Inst *value, uint32_t *visits_left) {
    uint32_t width = type_width(value->type);
    uint64_t bits = 0;
    if (is_constant(value) && constant_splat_bits(value, &bits))
        return exactly(bits, width);
    // A decoration may make an operation saturate, or let it lose its high bits.
    if (!*visits_left || value->decorated & (DECORATED_OTHER | DECORATED_RELAXED))
        return anything(width);
    --*visits_left;
    Range range = of_operation(value, visits_left);
    return is_anything(range, width) ? range : tightened(range, width);
}

Range range_of(const Inst *value) {
    uint32_t visits_left = MAX_VISITS;
    return visit(value, &visits_left);
}
