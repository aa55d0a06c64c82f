#include "tests/unit/reference.h"

#include "passes/shared/pass.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>

static const Scalar undefined = {0, false};

float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static Scalar integer(int value) {
    return (Scalar){(uint8_t)value, true};
}

static Scalar real(float value) {
    return (Scalar){bits_of(value), true};
}

static int signed_byte(uint32_t bits) {
    return (int)(bits ^ 0x80) - 0x80;
}

static Scalar signed_division(SpvOp op, int a, int b) {
    if (!b || (a == INT8_MIN && b == -1))
        return undefined;
    if (op == SpvOpSMod)
        return integer(a - b * (int)floor((double)a / b));
    return integer(op == SpvOpSDiv ? a / b : a % b);
}

static Scalar core_result(SpvOp op, const uint32_t *operands) {
    int a = (uint8_t)operands[0], b = (uint8_t)operands[1];
    int s = signed_byte((uint32_t)a), t = signed_byte((uint32_t)b);
    float x = float_of(operands[0]), y = float_of(operands[1]);
    switch (op) {
    case SpvOpIAdd: return integer(a + b);
    case SpvOpISub: return integer(a - b);
    case SpvOpIMul: return integer(a * b);
    case SpvOpUDiv: return b ? integer(a / b) : undefined;
    case SpvOpUMod: return b ? integer(a % b) : undefined;
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod: return signed_division(op, s, t);
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd: return integer(a & b);
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr: return integer(a | b);
    case SpvOpBitwiseXor: return integer(a ^ b);
    case SpvOpShiftLeftLogical: return b < 8 ? integer(a << b) : undefined;
    case SpvOpShiftRightLogical: return b < 8 ? integer(a >> b) : undefined;
    case SpvOpShiftRightArithmetic: return b < 8 ? integer((int)floor(ldexp(s, -b))) : undefined;
    case SpvOpBitcast: return integer(a);
    case SpvOpSNegate: return integer(-a);
    case SpvOpNot: return integer(~a);
    case SpvOpLogicalNot: return integer(!a);
    case SpvOpLogicalEqual:
    case SpvOpIEqual: return integer(a == b);
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual: return integer(a != b);
    case SpvOpULessThan: return integer(a < b);
    case SpvOpULessThanEqual: return integer(a <= b);
    case SpvOpUGreaterThan: return integer(a > b);
    case SpvOpUGreaterThanEqual: return integer(a >= b);
    case SpvOpSLessThan: return integer(s < t);
    case SpvOpSLessThanEqual: return integer(s <= t);
    case SpvOpSGreaterThan: return integer(s > t);
    case SpvOpSGreaterThanEqual: return integer(s >= t);
    case SpvOpSelect: return (Scalar){operands[a ? 1 : 2], true};
    case SpvOpFAdd: return real(x + y);
    case SpvOpFSub: return real(x - y);
    case SpvOpFMul: return real(x * y);
    case SpvOpFDiv: return real(x / y);
    case SpvOpFNegate: return real(-x);
    case SpvOpFOrdEqual: return integer(x == y);
    case SpvOpFOrdNotEqual: return integer(x < y || x > y);
    case SpvOpFOrdLessThan: return integer(x < y);
    case SpvOpFOrdGreaterThan: return integer(x > y);
    case SpvOpFOrdLessThanEqual: return integer(x <= y);
    case SpvOpFUnordLessThan: return integer(!(x >= y));
    case SpvOpFUnordGreaterThanEqual: return integer(!(x < y));
    case SpvOpFOrdGreaterThanEqual: return integer(x >= y);
    case SpvOpFUnordEqual: return integer(!(x < y || x > y));
    case SpvOpFUnordNotEqual: return integer(x != y);
    case SpvOpFUnordLessThanEqual: return integer(!(x > y));
    case SpvOpFUnordGreaterThan: return integer(!(x <= y));
    default: ck_abort_msg("the reference lacks opcode %d", op);
    }
}

static Scalar clamped(int value, int low, int high) {
    return low > high ? undefined : integer(value < low ? low : value > high ? high : value);
}

// A clamp may then give either.
static bool has_two_zeros(const uint32_t *operands) {
    bool has_plus = false, has_minus = false;
    for (int i = 0; i < 3; i++) {
        has_plus |= operands[i] == bits_of(0.0f);
        has_minus |= operands[i] == bits_of(-0.0f);
    }
    return has_plus && has_minus;
}

static Scalar glsl_result(enum GLSLstd450 op, const uint32_t *operands) {
    int a = (uint8_t)operands[0], b = (uint8_t)operands[1];
    int s = signed_byte((uint32_t)a), t = signed_byte((uint32_t)b);
    float x = float_of(operands[0]), y = float_of(operands[1]), z = float_of(operands[2]);
    bool is_ambiguous = isunordered(x, y) || (x == y && operands[0] != operands[1]);
    switch (op) {
    case GLSLstd450SAbs: return integer(abs(s));
    case GLSLstd450SMin: return integer(s < t ? s : t);
    case GLSLstd450SMax: return integer(s > t ? s : t);
    case GLSLstd450UMin: return integer(a < b ? a : b);
    case GLSLstd450UMax: return integer(a > b ? a : b);
    case GLSLstd450UClamp: return clamped(a, b, (uint8_t)operands[2]);
    case GLSLstd450SClamp: return clamped(s, t, signed_byte((uint8_t)operands[2]));
    case GLSLstd450FClamp:
        return !(y <= z) || has_two_zeros(operands) ? undefined : real(x < y ? y : x > z ? z : x);
    case GLSLstd450NClamp:
        return !(y <= z) || has_two_zeros(operands) ? undefined
                                                    : real(!(x >= y) ? y
                                                           : x > z   ? z
                                                                     : x);
    case GLSLstd450FAbs: return real(fabsf(x));
    case GLSLstd450Floor: return real(floorf(x));
    case GLSLstd450Ceil: return real(ceilf(x));
    case GLSLstd450Trunc: return real(truncf(x));
    case GLSLstd450FMin: return is_ambiguous ? undefined : real(fminf(x, y));
    case GLSLstd450FMax: return is_ambiguous ? undefined : real(fmaxf(x, y));
    case GLSLstd450Fma: return real(fmaf(x, y, z));
    case GLSLstd450FMix: return real(x * (1 - z) + y * z);
    case GLSLstd450Pow: return x > 0 ? real((float)pow((double)x, (double)y)) : undefined;
    default: ck_abort_msg("the reference lacks GLSL instruction %d", op);
    }
}

Scalar reference_value(const Inst *inst, const uint32_t *parameters) {
    uint64_t bits;
    if (inst->op == SpvOpFunctionParameter)
        return (Scalar){parameters[inst->id], true};
    if (is_constant(inst) && constant_splat_bits(inst, &bits))
        return (Scalar){(uint32_t)bits, true};
    uint32_t operands[3] = {0};
    uint32_t first = inst->op == SpvOpExtInst ? EXT_FIRST_ARGUMENT : 0;
    for (uint32_t i = first; i < inst->operand_count; i++) {
        Scalar value = reference_value(operand(inst, i), parameters);
        if (!value.is_defined)
            return undefined;
        operands[i - first] = value.bits;
    }
    return first ? glsl_result(glsl_op(inst), operands) : core_result(inst->op, operands);
}
