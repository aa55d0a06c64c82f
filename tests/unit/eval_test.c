#include "ir/eval/eval.h"
#include "tests/unit/unit.h"

#include <math.h>

#define UNDEFINED 0xBADBADBADBADBAD

static Numeric scalar(NumberKind kind, uint32_t width, uint64_t bits) {
    return (Numeric){(uint8_t)kind, (uint8_t)width, 1, 1, 0, {bits & width_mask(width)}};
}

static Numeric floats(uint32_t rows, uint32_t columns, const double *values) {
    Numeric value = {NUMBER_FLOAT, 32, (uint8_t)rows, (uint8_t)columns, 0, {0}};
    for (uint32_t i = 0; values && i < rows * columns; i++)
        value.lanes[i] = float_to_bits(values[i], 32);
    return value;
}

#define FLOATS(rows, columns, ...) floats(rows, columns, (double[]){__VA_ARGS__})

static void assert_equal(Numeric actual, Numeric expected) {
    ck_assert_uint_eq(actual.undefined, expected.undefined);
    for (uint32_t i = 0; i < numeric_lane_count(&expected); i++)
        ck_assert_uint_eq(actual.lanes[i], expected.lanes[i]);
}

// Operands and results are bit patterns. `op` is a GLSLstd450 for SpvOpExtInst.
static const struct {
    SpvOp op;
    enum GLSLstd450 glsl;
    uint8_t in_width, out_width, count;
    uint64_t in[4], out;
} scalar_cases[] = {
    {SpvOpIAdd, 0, 8, 8, 2, {200, 100}, 44},
    {SpvOpIMul, 0, 64, 64, 2, {UINT64_MAX, UINT64_MAX}, 1},
    {SpvOpSNegate, 0, 32, 32, 1, {0x80000000}, 0x80000000},
    {SpvOpSDiv, 0, 16, 16, 2, {0xFFF9, 2}, 0xFFFD},
    {SpvOpSDiv, 0, 32, 32, 2, {1, 0}, UNDEFINED},
    {SpvOpSDiv, 0, 64, 64, 2, {0x8000000000000000, UINT64_MAX}, UNDEFINED},
    {SpvOpSRem, 0, 8, 8, 2, {0x80, 0xFF}, UNDEFINED},
    {SpvOpSRem, 0, 8, 8, 2, {0xF9, 3}, 0xFF},
    {SpvOpSMod, 0, 8, 8, 2, {0xF9, 3}, 2},
    {SpvOpSMod, 0, 8, 8, 2, {7, 0xFD}, 0xFE},
    {SpvOpUDiv, 0, 8, 8, 2, {0x80, 0xFF}, 0},
    {SpvOpShiftRightArithmetic, 0, 16, 16, 2, {0x8000, 15}, 0xFFFF},
    {SpvOpShiftLeftLogical, 0, 32, 32, 2, {1, 32}, UNDEFINED},
    {SpvOpBitFieldSExtract, 0, 32, 32, 3, {0xF0, 4, 4}, 0xFFFFFFFF},
    {SpvOpBitFieldUExtract, 0, 64, 64, 3, {UINT64_MAX, 0, 64}, UINT64_MAX},
    {SpvOpBitFieldUExtract, 0, 32, 32, 3, {1, 32, 0}, 0},
    {SpvOpBitFieldUExtract, 0, 32, 32, 3, {1, 30, 3}, UNDEFINED},
    {SpvOpBitFieldInsert, 0, 32, 32, 4, {0xFFFF, 0x12, 4, 4}, 0xFF2F},
    {SpvOpBitReverse, 0, 16, 16, 1, {3}, 0xC000},
    {SpvOpSLessThan, 0, 8, 1, 2, {0x80, 1}, true},
    {SpvOpSConvert, 0, 8, 32, 1, {0x80}, 0xFFFFFF80},
    {SpvOpSDot, 0, 32, 32, 2, {0x000002FF, 0x00000305}, 1},
    {SpvOpUDotAccSat, 0, 32, 32, 3, {2, 2, 0xFFFFFFFE}, 0xFFFFFFFF},
    {SpvOpConvertFToS, 0, 32, 32, 1, {0xCF000000}, 0x80000000},
    {SpvOpConvertFToS, 0, 32, 32, 1, {0x4F000000}, UNDEFINED},
    {SpvOpConvertFToU, 0, 32, 32, 1, {0xBF000000}, 0},
    {SpvOpConvertFToU, 0, 32, 32, 1, {0x7FC00000}, UNDEFINED},
    // Just above a tie, which rounding to a double first would lose.
    {SpvOpConvertUToF, 0, 64, 32, 1, {0x8000008000000001}, 0x5F000001},
    {SpvOpFAdd, 0, 32, 32, 2, {0x7F800000, 0xFF800000}, 0x7FC00000},
    {SpvOpFAdd, 0, 16, 16, 2, {0x6800, 0x3C00}, 0x6800},
    {SpvOpFDiv, 0, 32, 32, 2, {0x3F800000, 0x80000000}, 0xFF800000},
    {SpvOpFMod, 0, 32, 32, 2, {0xBF800000, 0x40400000}, 0x40000000},
    {SpvOpFRem, 0, 32, 32, 2, {0xBF800000, 0x40400000}, 0xBF800000},
    {SpvOpFNegate, 0, 32, 32, 1, {0}, 0x80000000},
    {SpvOpFOrdNotEqual, 0, 32, 1, 2, {0x7FC00000, 0}, false},
    {SpvOpFUnordLessThan, 0, 32, 1, 2, {0x7FC00000, 0}, true},
    {SpvOpQuantizeToF16, 0, 32, 32, 1, {0xB8000000}, 0x80000000},
    {SpvOpExtInst, GLSLstd450FindSMsb, 32, 32, 1, {0xFFFFFFFF}, 0xFFFFFFFF},
    {SpvOpExtInst, GLSLstd450FindSMsb, 32, 32, 1, {0xFFFFFF00}, 7},
    {SpvOpExtInst, GLSLstd450FindILsb, 32, 32, 1, {24}, 3},
    {SpvOpExtInst, GLSLstd450SClamp, 32, 32, 3, {0, 2, 1}, UNDEFINED},
    {SpvOpExtInst, GLSLstd450RoundEven, 32, 32, 1, {0x40200000}, 0x40000000},
    {SpvOpExtInst, GLSLstd450Sqrt, 32, 32, 1, {0xBF800000}, UNDEFINED},
    {SpvOpExtInst, GLSLstd450Pow, 32, 32, 2, {0, 0}, UNDEFINED},
    {SpvOpExtInst, GLSLstd450NMin, 32, 32, 2, {0x7FC00000, 0x3F800000}, 0x3F800000},
    {SpvOpExtInst, GLSLstd450FMin, 32, 32, 2, {0x7FC00000, 0x3F800000}, UNDEFINED},
    {SpvOpExtInst, GLSLstd450Ldexp, 32, 32, 2, {0x3F800000, 0xFFFFFFFF}, 0x3F000000},
    // 4097 * 4097 - 16785408 is 1 only when fused.
    {SpvOpExtInst, GLSLstd450Fma, 32, 32, 3, {0x45800800, 0x45800800, 0xCB801000}, 0x3F800000},
};

TEST_EACH(scalar_operations, COUNT_OF(scalar_cases)) {
    Numeric operands[4];
    uint32_t count = scalar_cases[_i].count;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = scalar(NUMBER_INT, scalar_cases[_i].in_width, scalar_cases[_i].in[i]);
    Numeric result = scalar(NUMBER_INT, scalar_cases[_i].out_width, 0);
    ck_assert(scalar_cases[_i].op == SpvOpExtInst
                  ? eval_glsl(scalar_cases[_i].glsl, operands, count, &result)
                  : eval_op(scalar_cases[_i].op, operands, count, &result));
    ck_assert_uint_eq(result.undefined ? UNDEFINED : result.lanes[0], scalar_cases[_i].out);
}

TEST(every_half_survives_a_round_trip) {
    uint32_t wrong = 0;
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
        double value = float_from_bits(bits, 16);
        wrong += float_to_bits(value, 16) != (isnan(value) ? 0x7E00 : bits);
    }
    ck_assert_uint_eq(wrong, 0);
}

TEST(halves_round_to_nearest_even) {
    ck_assert_uint_eq(float_to_bits(2049, 16), float_to_bits(2048, 16));
    ck_assert_uint_eq(float_to_bits(2051, 16), float_to_bits(2052, 16));
    ck_assert_uint_eq(float_to_bits(65519.9, 16), 0x7BFF);
    ck_assert_uint_eq(float_to_bits(65520, 16), 0x7C00);
    ck_assert_uint_eq(float_to_bits(0x1p-25, 16), 0);
    ck_assert_uint_eq(float_to_bits(0x1.8p-24, 16), 2);
}

TEST(matrices_are_stored_by_column) {
    Numeric operands[] = {FLOATS(2, 3, 1, 2, 3, 4, 5, 6), FLOATS(3, 1, 1, 10, 100)};
    Numeric result = floats(2, 1, NULL);
    ck_assert(eval_op(SpvOpMatrixTimesVector, operands, 2, &result));
    assert_equal(result, FLOATS(2, 1, 531, 642));

    result = floats(3, 1, NULL);
    ck_assert(
        eval_op(SpvOpVectorTimesMatrix, (Numeric[]){FLOATS(2, 1, 1, 10), operands[0]}, 2, &result));
    assert_equal(result, FLOATS(3, 1, 21, 43, 65));

    result = floats(3, 2, NULL);
    ck_assert(eval_op(SpvOpTranspose, operands, 1, &result));
    assert_equal(result, FLOATS(3, 2, 1, 3, 5, 2, 4, 6));
}

TEST(a_matrix_has_an_inverse_unless_singular) {
    Numeric result = floats(2, 2, NULL);
    ck_assert(
        eval_glsl(GLSLstd450MatrixInverse, (Numeric[]){FLOATS(2, 2, 1, 2, 3, 4)}, 1, &result));
    assert_equal(result, FLOATS(2, 2, -2, 1, 1.5, -0.5));
    ck_assert(
        eval_glsl(GLSLstd450MatrixInverse, (Numeric[]){FLOATS(2, 2, 1, 2, 2, 4)}, 1, &result));
    ck_assert_uint_eq(result.undefined, 0xF);
}

TEST(an_undefined_lane_spoils_only_what_depends_on_it) {
    Numeric operands[] = {FLOATS(2, 2, 1, 2, 3, 4), FLOATS(2, 1, 1, 1)};
    operands[0].undefined = 1 << 3;
    Numeric result = floats(2, 1, NULL);
    ck_assert(eval_op(SpvOpMatrixTimesVector, operands, 2, &result));
    ck_assert_uint_eq(result.undefined, 1 << 1);

    Numeric flags[] = {scalar(NUMBER_BOOL, 1, false), scalar(NUMBER_BOOL, 1, true)};
    flags[1].undefined = 1;
    result = flags[0];
    ck_assert(eval_op(SpvOpLogicalAnd, flags, 2, &result));
    assert_equal(result, flags[0]);
    ck_assert(eval_op(SpvOpLogicalOr, flags, 2, &result));
    ck_assert_uint_eq(result.undefined, 1);
}

TEST(bitcasts_and_packing_put_the_first_lane_lowest) {
    Numeric halves = {NUMBER_INT, 16, 2, 1, 0, {0x1234, 0xABCD}};
    Numeric word = scalar(NUMBER_INT, 32, 0);
    ck_assert(eval_op(SpvOpBitcast, &halves, 1, &word));
    ck_assert_uint_eq(word.lanes[0], 0xABCD1234);
    ck_assert(
        eval_glsl(GLSLstd450PackSnorm4x8, (Numeric[]){FLOATS(4, 1, 1, -2, 0, 0.25)}, 1, &word));
    ck_assert_uint_eq(word.lanes[0], 0x2000817F);
}

TEST(extended_multiplication_has_a_signed_high_half) {
    Numeric operands[] = {scalar(NUMBER_INT, 64, UINT64_MAX), scalar(NUMBER_INT, 64, 2)};
    Numeric results[] = {operands[0], operands[0]};
    ck_assert(eval_op_pair(SpvOpUMulExtended, operands, results));
    ck_assert_uint_eq(results[0].lanes[0], UINT64_MAX - 1);
    ck_assert_uint_eq(results[1].lanes[0], 1);
    ck_assert(eval_op_pair(SpvOpSMulExtended, operands, results));
    ck_assert_uint_eq(results[1].lanes[0], UINT64_MAX);
}

TEST(unknown_operations_and_wrong_counts_are_refused) {
    Numeric value = scalar(NUMBER_INT, 32, 1);
    Numeric result = value;
    ck_assert(!eval_op(SpvOpDPdx, &value, 1, &result));
    ck_assert(!eval_op(SpvOpIAdd, &value, 1, &result));
    ck_assert(!eval_glsl(GLSLstd450Cross, &value, 1, &result));
}
