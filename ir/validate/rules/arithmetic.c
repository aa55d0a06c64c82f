// Arithmetic and logic, beyond their signatures.
#include "ir/validate/rules/chapters.h"

static bool dimensions_agree(uint32_t op, const Instruction *result, const Instruction *left,
                             const Instruction *right) {
    switch (op) {
    case SpvOpVectorTimesMatrix:
        return lanes_of(right) == lanes_of(result) && rows_of(right) == lanes_of(left);
    case SpvOpMatrixTimesVector:
        return element_of(left) == result && lanes_of(left) == lanes_of(right);
    case SpvOpMatrixTimesMatrix:
        return element_of(left) == element_of(result) && lanes_of(right) == lanes_of(result) &&
               lanes_of(left) == rows_of(right);
    case SpvOpOuterProduct:
        return left == element_of(result) && lanes_of(right) == lanes_of(result);
    default: return result->shape & (SHAPE_MATRIX | SHAPE_COOPERATIVE);
    }
}

Breach check_product(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *left = arg_type(inst, 0), *right = arg_type(inst, 1),
                      *component = component_of(inst->type);
    return component_of(left) == component && component_of(right) == component &&
                   dimensions_agree(inst->op, inst->type, left, right)
               ? NULL
               : "product-shapes: its factors and its result do not agree in their components or "
                 "their sizes";
}

Breach check_transpose(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *from = arg_type(inst, 0), *to = inst->type;
    return component_of(from) == component_of(to) && rows_of(from) == lanes_of(to) &&
                   lanes_of(from) == rows_of(to)
               ? NULL
               : "transpose-shapes: its result must have its operand's rows as columns";
}

Breach check_dot(Checker *checker, const Instruction *inst) {
    if (fits(inst->type, REALS) ||
        (fits(inst->type, FLOATS | BITS_16) && ENABLES(checker, BFloat16DotProductKHR)))
        return NULL;
    return "capability: no capability allows a dot product of such floats";
}

Breach check_integer_dot(Checker *checker, const Instruction *inst) {
    const Instruction *left = arg_type(inst, 0), *right = arg_type(inst, 1);
    bool accumulates = inst->op >= SpvOpSDotAccSat, is_packed = fits(left, INT32);
    bool is_left_unsigned = inst->op == SpvOpUDot || inst->op == SpvOpUDotAccSat;
    bool is_right_unsigned = inst->op != SpvOpSDot && inst->op != SpvOpSDotAccSat;
    if (lanes_of(left) != lanes_of(right) ||
        (is_packed ? inst->count != 3 + accumulates
                   : !fits(left, (is_left_unsigned ? UINTS : INTS) | VECTORS) ||
                         !fits(right, is_right_unsigned ? UINTS : INTS) ||
                         width_of(left) > width_of(inst->type)))
        return "integer-dot: it needs two packed integers and their format, or two vectors that "
               "suit its signedness and its result";
    bool is_4_by_8 = lanes_of(left) == 4 && width_of(left) == 8;
    if (is_packed ? ENABLES(checker, DotProductInput4x8BitPacked)
                  : ENABLES(checker, DotProductInputAll) ||
                        (is_4_by_8 && ENABLES(checker, DotProductInput4x8Bit)))
        return NULL;
    return "capability: no capability allows a dot product of such integers";
}

Breach check_wide_arithmetic(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *type = inst->type;
    return type->op == SpvOpTypeStruct && type->count == 2 && arg(type, 0) == arg_type(inst, 0) &&
                   arg(type, 1) == arg(type, 0)
               ? NULL
               : "result-pair: its result must be a struct of two members, of its operands' type";
}

Breach check_select(Checker *checker, const Instruction *inst) {
    const Instruction *type = inst->type, *condition = arg_type(inst, 0);
    bool is_whole =
        type->op == SpvOpTypeArray || type->op == SpvOpTypeMatrix || type->op == SpvOpTypeStruct;
    bool is_selectable = is_pointer(type)
                             ? checker->addressing != SpvAddressingModelLogical ||
                                   ENABLES(checker, VariablePointersStorageBuffer)
                             : fits(type, PLAIN_VALUES) || (is_whole && is_at_least(checker, 4));
    if (!is_selectable)
        return "select-type: values of this type cannot be selected";
    uint32_t lanes = type->op == SpvOpTypeVector ? lanes_of(type) : 1;
    return lanes_of(condition) == lanes || (fits(condition, BOOL) && is_at_least(checker, 4))
               ? NULL
               : "select-condition: its condition must have as many components as its result";
}

Breach check_derivative_stage(Checker *checker, const Instruction *inst, bool needs_groups) {
    if (needs_groups && callers_of(inst) & LACKS_DERIVATIVE_GROUP)
        return "derivative-group: outside a fragment shader, a derivative needs a DerivativeGroup "
               "mode";
    return limit_to_stages(checker, inst, WITH_DERIVATIVES, "a derivative");
}

Breach check_derivative(Checker *checker, const Instruction *inst) {
    if (width_of(inst->type) != 32 &&
        (width_of(inst->type) != 16 || !has_extension(checker, "SPV_AMD_gpu_shader_half_float")))
        return "result-kind: its result must be of 32-bit floats";
    return check_derivative_stage(checker, inst,
                                  callers_of(inst) & LACKS_DERIVATIVE_GROUP &&
                                      has_extension(checker, "SPV_KHR_compute_shader_derivatives"));
}
