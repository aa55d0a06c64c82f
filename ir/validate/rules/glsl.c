// The instruction set GLSL.std.450.
#include "ir/validate/rules/operations.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    NOT_DOUBLES = REALS | SHAPE_64_BITS,
    PAIR = REALS | BITS_32 | OF_TWO,
    QUAD = REALS | BITS_32 | OF_FOUR,
    DOUBLE = FLOAT | BITS_64,
    HALVES = INTS | BITS_32 | OF_TWO,
};

#define TAKES(...)                                                                                 \
    do {                                                                                           \
        static const Signature signature = SIGNATURE(__VA_ARGS__);                                 \
        return &signature;                                                                         \
    } while (0)

static const Signature *signature_of(uint32_t number) {
    if (number >= GLSLstd450Radians && number <= GLSLstd450Log2)
        TAKES(NOT_DOUBLES, SAME, SAME);
    switch (number) {
    case GLSLstd450SAbs:
    case GLSLstd450SSign:
    case GLSLstd450UMin:
    case GLSLstd450SMin:
    case GLSLstd450UMax:
    case GLSLstd450SMax:
    case GLSLstd450UClamp:
    case GLSLstd450SClamp:
    case GLSLstd450FindILsb: TAKES(INTS, INTS_ALIKE, INTS_ALIKE, INTS_ALIKE);
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb: TAKES(INTS | BITS_32, INTS_ALIKE);
    case GLSLstd450Determinant: TAKES(REALS | SCALAR, MATRICES | OF_RESULTS);
    case GLSLstd450MatrixInverse: TAKES(MATRICES, SAME);
    case GLSLstd450Modf:
    case GLSLstd450Frexp: TAKES(REALS, SAME);
    case GLSLstd450ModfStruct:
    case GLSLstd450FrexpStruct: TAKES(ANY_TYPE, REALS);
    case GLSLstd450Ldexp: TAKES(REALS, SAME, INTS | AS_MANY);
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackUnorm4x8: TAKES(INT32, QUAD);
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450PackHalf2x16: TAKES(INT32, PAIR);
    case GLSLstd450PackDouble2x32: TAKES(DOUBLE, HALVES);
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8: TAKES(QUAD, INT32);
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
    case GLSLstd450UnpackHalf2x16: TAKES(PAIR, INT32);
    case GLSLstd450UnpackDouble2x32: TAKES(HALVES, DOUBLE);
    case GLSLstd450Length:
    case GLSLstd450Distance: TAKES(REALS | SCALAR, REALS | OF_RESULTS, LIKE_PREVIOUS);
    case GLSLstd450Cross: TAKES(REALS | OF_THREE, SAME, SAME);
    case GLSLstd450Refract: TAKES(REALS, SAME, SAME, REALS | SCALAR);
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample: TAKES(NOT_DOUBLES, ANY_TYPE, INT32);
    case GLSLstd450InterpolateAtOffset: TAKES(NOT_DOUBLES, ANY_TYPE, NOT_DOUBLES | OF_TWO);
    default: TAKES(REALS, SAME, SAME, SAME);
    }
}

static bool is_exponent_of(const Checker *checker, const Instruction *type,
                           const Instruction *value) {
    return fits(type, INTS) && lanes_of(type) == lanes_of(value) &&
           (width_of(type) == 32 ||
            (width_of(type) == 16 && has_extension(checker, "SPV_AMD_gpu_shader_int16")));
}

static Breach check_split(const Checker *checker, const Instruction *inst, uint32_t number) {
    const Instruction *value = arg_type(inst, 0), *type = inst->type;
    bool returns_both = number == GLSLstd450ModfStruct || number == GLSLstd450FrexpStruct;
    const Instruction *second = returns_both ? arg(type, 1) : pointee_of(arg_type(inst, 1));
    bool suits = number == GLSLstd450Modf || number == GLSLstd450ModfStruct
                     ? second == value
                     : is_exponent_of(checker, second, value);
    return suits && (!returns_both ||
                     (type->op == SpvOpTypeStruct && type->count == 2 && arg(type, 0) == value))
               ? NULL
               : "glsl-parts: the two parts that it splits a number into are of the wrong types";
}

static Breach check_interpolation(Checker *checker, const Instruction *inst) {
    const Instruction *input = arg(inst, 0);
    if (input->op == SpvOpLoad && relaxes(checker, RELAX_FOR_HLSL))
        input = arg(input, 0);
    if (!ENABLES(checker, InterpolationFunction))
        return "capability: it needs the capability InterpolationFunction";
    if ((inst->type->shape | arg_type(inst, 1)->shape) & SHAPE_16_BITS &&
        !has_extension(checker, "SPV_AMD_gpu_shader_half_float"))
        return "extension: interpolating with 16 bits needs SPV_AMD_gpu_shader_half_float";
    if (storage_of(input->type) != SpvStorageClassInput || pointee_of(input->type) != inst->type)
        return "glsl-interpolant: it needs a pointer to an input of its result's type";
    return limit_to_stages(checker, inst, FRAGMENT, "interpolation");
}

Breach check_glsl(Checker *checker, const Instruction *inst) {
    uint32_t number = word(inst, EXTENDED_NUMBER);
    Instruction call = without_operands(inst, EXTENDED_ARGUMENTS);
    if (number == GLSLstd450IMix)
        return "version: IMix is reserved";
    Breach found = check_signature(checker, &call, signature_of(number));
    if (found)
        return found;
    switch (number) {
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
        return rows_of(arg_type(&call, 0)) == lanes_of(arg_type(&call, 0))
                   ? NULL
                   : "glsl-square: its matrix must be square";
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return check_split(checker, &call, number);
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset: return check_interpolation(checker, &call);
    default: return NULL;
    }
}
