// Operations on whole vectors and matrices of floats.
#include "ir/eval/lanes.h"

#include <math.h>

static double sum_of_products(const Numeric *a, uint32_t a_first, uint32_t a_step, const Numeric *b,
                              uint32_t b_first, uint32_t b_step, uint32_t count) {
    double sum = -0.0;
    for (uint32_t i = 0; i < count; i++) {
        double product =
            numeric_float(a, a_first + i * a_step) * numeric_float(b, b_first + i * b_step);
        sum = rounded(sum + rounded(product, a->width), a->width);
    }
    return sum;
}

static uint32_t lanes_in_steps(uint32_t first, uint32_t step, uint32_t count) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < count; i++)
        lanes |= 1U << (first + i * step);
    return lanes;
}

// Takes the first operand as a matrix with `rows` rows, and the second as one that fits it.
static bool multiply(const Numeric *operands, uint32_t rows, Numeric *result) {
    const Numeric *a = &operands[0];
    const Numeric *b = &operands[1];
    uint32_t inner = numeric_lane_count(a) / rows;
    uint32_t columns = numeric_lane_count(b) / inner;
    if (!columns || rows * columns != numeric_lane_count(result))
        return false;
    for (uint32_t at = 0; at < rows * columns; at++) {
        uint32_t row = at % rows;
        uint32_t column_start = at / rows * inner;
        result->lanes[at] =
            float_to_bits(sum_of_products(a, row, rows, b, column_start, 1, inner), result->width);
        if ((a->undefined && a->undefined & lanes_in_steps(row, rows, inner)) ||
            (b->undefined && b->undefined & lanes_in_steps(column_start, 1, inner)))
            result->undefined |= 1U << at;
    }
    return true;
}

static bool transpose(const Numeric *matrix, Numeric *result) {
    if (matrix->rows != result->columns || matrix->columns != result->rows)
        return false;
    for (uint32_t at = 0; at < numeric_lane_count(result); at++) {
        uint32_t from = at % result->rows * matrix->rows + at / result->rows;
        result->lanes[at] = matrix->lanes[from];
        result->undefined |= (matrix->undefined >> from & 1) << at;
    }
    return true;
}

bool eval_matrix_op(SpvOp op, const Numeric *operands, uint32_t count, Numeric *result) {
    switch (op) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix: return count == 2 && multiply(operands, 1, result);
    case SpvOpOuterProduct:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: return count == 2 && multiply(operands, operands->rows, result);
    case SpvOpTranspose: return count == 1 && transpose(operands, result);
    default: return false;
    }
}

// Of the part of a square matrix in the rows and columns whose bits are set.
static double determinant(const Numeric *matrix, uint32_t rows, uint32_t columns) {
    if (!columns)
        return 1;
    uint32_t column = lowest_set_bit(columns);
    double sum = -0.0;
    double sign = 1;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        if (!(rows >> row & 1))
            continue;
        sum += sign * numeric_float(matrix, column * matrix->rows + row) *
               determinant(matrix, rows & ~(1U << row), columns & (columns - 1));
        sign = -sign;
    }
    return sum;
}

static bool invert(const Numeric *matrix, Numeric *result) {
    uint32_t all = (1U << matrix->rows) - 1;
    double whole = determinant(matrix, all, all);
    for (uint32_t at = 0; at < numeric_lane_count(result); at++) {
        uint32_t row = at % matrix->rows;
        uint32_t column = at / matrix->rows;
        double minor = determinant(matrix, all & ~(1U << column), all & ~(1U << row));
        result->lanes[at] =
            float_to_bits(((row + column) % 2 ? -minor : minor) / whole, result->width);
    }
    return whole != 0;
}

static double dot(const Numeric *a, const Numeric *b) {
    return sum_of_products(a, 0, 1, b, 0, 1, a->rows);
}

static double length(const Numeric *vector) {
    return vector->rows == 1 ? fabs(numeric_float(vector, 0))
                             : rounded(sqrt(dot(vector, vector)), vector->width);
}

static double distance(const Numeric *a, const Numeric *b) {
    Numeric difference = *a;
    for (uint32_t at = 0; at < a->rows; at++)
        difference.lanes[at] = float_to_bits(numeric_float(a, at) - numeric_float(b, at), a->width);
    return length(&difference);
}

static double cross(const Numeric *a, const Numeric *b, uint32_t at) {
    uint32_t next = (at + 1) % a->rows;
    uint32_t last = (at + 2) % a->rows;
    return rounded(numeric_float(a, next) * numeric_float(b, last), a->width) -
           rounded(numeric_float(a, last) * numeric_float(b, next), a->width);
}

static double refract(const Numeric *operands, uint32_t at) {
    double cosine = dot(&operands[1], &operands[0]);
    double eta = numeric_float(&operands[2], 0);
    double k = 1 - eta * eta * (1 - cosine * cosine);
    if (k < 0)
        return 0;
    return eta * numeric_float(&operands[0], at) -
           (eta * cosine + sqrt(k)) * numeric_float(&operands[1], at);
}

static double geometry_lane(enum GLSLstd450 op, const Numeric *operands, uint32_t at) {
    const Numeric *a = &operands[0];
    const Numeric *b = &operands[1];
    double x = numeric_float(a, at);
    switch (op) {
    case GLSLstd450Length: return length(a);
    case GLSLstd450Distance: return distance(a, b);
    case GLSLstd450Cross: return cross(a, b, at);
    case GLSLstd450Normalize: return x / length(a);
    case GLSLstd450FaceForward: return dot(&operands[2], b) < 0 ? x : -x;
    case GLSLstd450Reflect: return x - rounded(2 * dot(b, a) * numeric_float(b, at), a->width);
    case GLSLstd450Refract: return refract(operands, at);
    default: return determinant(a, (1U << a->rows) - 1, (1U << a->rows) - 1);
    }
}

static uint32_t geometry_arity(enum GLSLstd450 op) {
    switch (op) {
    case GLSLstd450Length:
    case GLSLstd450Normalize:
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse: return 1;
    case GLSLstd450Distance:
    case GLSLstd450Cross:
    case GLSLstd450Reflect: return 2;
    case GLSLstd450FaceForward:
    case GLSLstd450Refract: return 3;
    default: return 0;
    }
}

static bool shapes_fit(enum GLSLstd450 op, const Numeric *operands, uint32_t count,
                       const Numeric *result) {
    if ((op == GLSLstd450Determinant || op == GLSLstd450MatrixInverse) &&
        operands->rows != operands->columns)
        return false;
    for (uint32_t i = 1; i < (op == GLSLstd450Refract ? 2 : count); i++)
        if (operands[i].rows != operands->rows)
            return false;
    return numeric_lane_count(result) <= numeric_lane_count(operands);
}

bool eval_glsl_geometry(enum GLSLstd450 op, const Numeric *operands, uint32_t count,
                        Numeric *result) {
    if (!count || count != geometry_arity(op) || !shapes_fit(op, operands, count, result))
        return false;
    spread_undefined(operands, count, result);
    if (op == GLSLstd450MatrixInverse) {
        if (!invert(operands, result))
            result->undefined = all_lanes(result);
        return true;
    }
    for (uint32_t at = 0; at < numeric_lane_count(result); at++)
        result->lanes[at] = float_to_bits(geometry_lane(op, operands, at), result->width);
    return true;
}
