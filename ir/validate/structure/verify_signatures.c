// The types that operations take and give, as tables. What does not fit a table is in
// verify_operations.c. Signedness is never checked: no pass may rely on it.
#include "ir/validate/structure/verify_rules.h"

// A constraint on a type: any one of the kinds, if it names some, and all of the relations.
enum {
    BOOL = 1 << 0,
    INT = 1 << 1,
    FLOAT = 1 << 2,
    BOOL_VECTOR = 1 << 3,
    INT_VECTOR = 1 << 4,
    FLOAT_VECTOR = 1 << 5,
    MATRIX = 1 << 6,
    POINTER = 1 << 7,
    IMAGE = 1 << 8,
    SAMPLER = 1 << 9,
    SAMPLED_IMAGE = 1 << 10,
    STRUCT = 1 << 11,
    KIND_COUNT = 12,
    KINDS = (1 << KIND_COUNT) - 1,

    RESULT_TYPE = 1 << 12,
    RESULT_LANES = 1 << 13,
    RESULT_WIDTH = 1 << 14,
    RESULT_SCALAR = 1 << 15, // made of the same scalar type as the result
    FIRST_TYPE = 1 << 16,
    FIRST_WIDTH = 1 << 17,
    POINTS_TO_RESULT = 1 << 18,

    ANY = 0,
    BOOLS = BOOL | BOOL_VECTOR,
    INTS = INT | INT_VECTOR,
    FLOATS = FLOAT | FLOAT_VECTOR,
    NUMBERS = INTS | FLOATS,
    VECTORS = BOOL_VECTOR | INT_VECTOR | FLOAT_VECTOR,
    LIKE_INTS = INTS | RESULT_LANES | RESULT_WIDTH,
    RESULT_POINTER = POINTER | POINTS_TO_RESULT,
};

enum { MAX_CONSTRAINED_OPERANDS = 6 };

typedef struct Signature {
    uint32_t result;
    uint32_t operands[MAX_CONSTRAINED_OPERANDS];
} Signature;

// clang-format off
#define INT_OPERATION {INTS, {LIKE_INTS, LIKE_INTS, LIKE_INTS}}
#define FLOAT_OPERATION {FLOATS, {RESULT_TYPE, RESULT_TYPE, RESULT_TYPE}}
#define BOOL_OPERATION {BOOLS, {RESULT_TYPE, RESULT_TYPE}}
#define SHIFT {INTS, {LIKE_INTS, INTS | RESULT_LANES}}
#define CONVERSION(to, from) {to, {(from) | RESULT_LANES}}
#define INT_COMPARISON {BOOLS, {INTS | RESULT_LANES, INTS | RESULT_LANES | FIRST_WIDTH}}
#define FLOAT_TEST {BOOLS, {FLOATS | RESULT_LANES, FIRST_TYPE}}
#define TWO_RESULTS {STRUCT, {INTS, FIRST_TYPE}}
#define SAMPLE {NUMBERS, {SAMPLED_IMAGE, NUMBERS}}
#define SPARSE_SAMPLE {STRUCT, {SAMPLED_IMAGE, NUMBERS}}
#define ATOMIC(kinds) {kinds, {RESULT_POINTER, INT, INT, RESULT_TYPE}}
#define COMPARE_EXCHANGE {INT, {RESULT_POINTER, INT, INT, INT, RESULT_TYPE, RESULT_TYPE}}
#define LANE_EXCHANGE {NUMBERS | BOOLS, {INT, RESULT_TYPE, INT}}
#define REDUCTION(kinds) {kinds, {INT, ANY, RESULT_TYPE}}
// clang-format on

static const Signature core_signatures[] = {
    [SpvOpImageTexelPointer] = {POINTER, {POINTER, INTS, INT}},
    [SpvOpLoad] = {ANY, {RESULT_POINTER}},
    [SpvOpStore] = {ANY, {POINTER}},
    [SpvOpCopyMemory] = {ANY, {POINTER, POINTER}},
    [SpvOpCopyMemorySized] = {ANY, {POINTER, POINTER, INT}},
    [SpvOpAccessChain] = {POINTER, {POINTER}},
    [SpvOpInBoundsAccessChain] = {POINTER, {POINTER}},
    [SpvOpPtrAccessChain] = {POINTER, {POINTER, INT}},
    [SpvOpInBoundsPtrAccessChain] = {POINTER, {POINTER, INT}},
    [SpvOpArrayLength] = {INT, {POINTER}},
    [SpvOpVariable] = {POINTER, {ANY}},
    [SpvOpPtrEqual] = {BOOL, {POINTER, POINTER}},
    [SpvOpPtrNotEqual] = {BOOL, {POINTER, POINTER}},
    [SpvOpPtrDiff] = {INT, {POINTER, POINTER}},

    [SpvOpVectorExtractDynamic] = {BOOL | INT | FLOAT, {VECTORS | RESULT_SCALAR, INT}},
    [SpvOpVectorInsertDynamic] = {VECTORS, {RESULT_TYPE, BOOL | INT | FLOAT | RESULT_SCALAR, INT}},
    [SpvOpVectorShuffle] = {VECTORS, {VECTORS | RESULT_SCALAR, VECTORS | RESULT_SCALAR}},
    [SpvOpTranspose] = {MATRIX, {MATRIX | RESULT_SCALAR}},

    [SpvOpSampledImage] = {SAMPLED_IMAGE, {IMAGE, SAMPLER}},
    [SpvOpImageSampleImplicitLod] = SAMPLE,
    [SpvOpImageSampleExplicitLod] = SAMPLE,
    [SpvOpImageSampleDrefImplicitLod] = SAMPLE,
    [SpvOpImageSampleDrefExplicitLod] = SAMPLE,
    [SpvOpImageSampleProjImplicitLod] = SAMPLE,
    [SpvOpImageSampleProjExplicitLod] = SAMPLE,
    [SpvOpImageSampleProjDrefImplicitLod] = SAMPLE,
    [SpvOpImageSampleProjDrefExplicitLod] = SAMPLE,
    [SpvOpImageGather] = SAMPLE,
    [SpvOpImageDrefGather] = SAMPLE,
    [SpvOpImageFetch] = {NUMBERS, {IMAGE, INTS}},
    [SpvOpImageRead] = {NUMBERS, {IMAGE, NUMBERS}},
    [SpvOpImageWrite] = {ANY, {IMAGE, NUMBERS, NUMBERS}},
    [SpvOpImage] = {IMAGE, {SAMPLED_IMAGE}},
    [SpvOpImageQueryFormat] = {INT, {IMAGE}},
    [SpvOpImageQueryOrder] = {INT, {IMAGE}},
    [SpvOpImageQuerySizeLod] = {INTS, {IMAGE, INT}},
    [SpvOpImageQuerySize] = {INTS, {IMAGE}},
    [SpvOpImageQueryLod] = {FLOAT_VECTOR, {SAMPLED_IMAGE, NUMBERS}},
    [SpvOpImageQueryLevels] = {INT, {IMAGE}},
    [SpvOpImageQuerySamples] = {INT, {IMAGE}},
    [SpvOpImageSparseSampleImplicitLod] = SPARSE_SAMPLE,
    [SpvOpImageSparseSampleExplicitLod] = SPARSE_SAMPLE,
    [SpvOpImageSparseSampleDrefImplicitLod] = SPARSE_SAMPLE,
    [SpvOpImageSparseSampleDrefExplicitLod] = SPARSE_SAMPLE,
    [SpvOpImageSparseGather] = SPARSE_SAMPLE,
    [SpvOpImageSparseDrefGather] = SPARSE_SAMPLE,
    [SpvOpImageSparseFetch] = {STRUCT, {IMAGE, INTS}},
    [SpvOpImageSparseRead] = {STRUCT, {IMAGE, NUMBERS}},
    [SpvOpImageSparseTexelsResident] = {BOOL, {INT}},

    [SpvOpConvertFToU] = CONVERSION(INTS, FLOATS),
    [SpvOpConvertFToS] = CONVERSION(INTS, FLOATS),
    [SpvOpConvertSToF] = CONVERSION(FLOATS, INTS),
    [SpvOpConvertUToF] = CONVERSION(FLOATS, INTS),
    [SpvOpUConvert] = CONVERSION(INTS, INTS),
    [SpvOpSConvert] = CONVERSION(INTS, INTS),
    [SpvOpFConvert] = CONVERSION(FLOATS, FLOATS),
    [SpvOpSatConvertSToU] = CONVERSION(INTS, INTS),
    [SpvOpSatConvertUToS] = CONVERSION(INTS, INTS),
    [SpvOpQuantizeToF16] = FLOAT_OPERATION,
    [SpvOpConvertPtrToU] = {INT, {POINTER}},
    [SpvOpConvertUToPtr] = {POINTER, {INT}},
    [SpvOpPtrCastToGeneric] = {POINTER, {POINTER}},
    [SpvOpGenericCastToPtr] = {POINTER, {POINTER}},
    [SpvOpGenericCastToPtrExplicit] = {POINTER, {POINTER}},
    [SpvOpBitcast] = {NUMBERS | POINTER, {NUMBERS | POINTER}},

    [SpvOpSNegate] = INT_OPERATION,
    [SpvOpIAdd] = INT_OPERATION,
    [SpvOpISub] = INT_OPERATION,
    [SpvOpIMul] = INT_OPERATION,
    [SpvOpUDiv] = INT_OPERATION,
    [SpvOpSDiv] = INT_OPERATION,
    [SpvOpUMod] = INT_OPERATION,
    [SpvOpSRem] = INT_OPERATION,
    [SpvOpSMod] = INT_OPERATION,
    [SpvOpFNegate] = FLOAT_OPERATION,
    [SpvOpFAdd] = FLOAT_OPERATION,
    [SpvOpFSub] = FLOAT_OPERATION,
    [SpvOpFMul] = FLOAT_OPERATION,
    [SpvOpFDiv] = FLOAT_OPERATION,
    [SpvOpFRem] = FLOAT_OPERATION,
    [SpvOpFMod] = FLOAT_OPERATION,
    [SpvOpVectorTimesScalar] = {FLOAT_VECTOR, {RESULT_TYPE, FLOAT | RESULT_SCALAR}},
    [SpvOpMatrixTimesScalar] = {MATRIX, {RESULT_TYPE, FLOAT | RESULT_SCALAR}},
    [SpvOpVectorTimesMatrix] = {FLOAT_VECTOR,
                                {FLOAT_VECTOR | RESULT_SCALAR, MATRIX | RESULT_SCALAR}},
    [SpvOpMatrixTimesVector] = {FLOAT_VECTOR,
                                {MATRIX | RESULT_SCALAR, FLOAT_VECTOR | RESULT_SCALAR}},
    [SpvOpMatrixTimesMatrix] = {MATRIX, {MATRIX | RESULT_SCALAR, MATRIX | RESULT_SCALAR}},
    [SpvOpOuterProduct] = {MATRIX, {FLOAT_VECTOR | RESULT_SCALAR, FLOAT_VECTOR | RESULT_SCALAR}},
    [SpvOpDot] = {FLOAT, {FLOAT_VECTOR | RESULT_SCALAR, FIRST_TYPE}},
    [SpvOpIAddCarry] = TWO_RESULTS,
    [SpvOpISubBorrow] = TWO_RESULTS,
    [SpvOpUMulExtended] = TWO_RESULTS,
    [SpvOpSMulExtended] = TWO_RESULTS,

    [SpvOpAny] = {BOOL, {BOOL_VECTOR}},
    [SpvOpAll] = {BOOL, {BOOL_VECTOR}},
    [SpvOpIsNan] = FLOAT_TEST,
    [SpvOpIsInf] = FLOAT_TEST,
    [SpvOpIsFinite] = FLOAT_TEST,
    [SpvOpIsNormal] = FLOAT_TEST,
    [SpvOpSignBitSet] = FLOAT_TEST,
    [SpvOpLessOrGreater] = FLOAT_TEST,
    [SpvOpOrdered] = FLOAT_TEST,
    [SpvOpUnordered] = FLOAT_TEST,
    [SpvOpLogicalEqual] = BOOL_OPERATION,
    [SpvOpLogicalNotEqual] = BOOL_OPERATION,
    [SpvOpLogicalOr] = BOOL_OPERATION,
    [SpvOpLogicalAnd] = BOOL_OPERATION,
    [SpvOpLogicalNot] = BOOL_OPERATION,
    [SpvOpSelect] = {ANY, {BOOLS}},
    [SpvOpIEqual] = INT_COMPARISON,
    [SpvOpINotEqual] = INT_COMPARISON,
    [SpvOpUGreaterThan] = INT_COMPARISON,
    [SpvOpSGreaterThan] = INT_COMPARISON,
    [SpvOpUGreaterThanEqual] = INT_COMPARISON,
    [SpvOpSGreaterThanEqual] = INT_COMPARISON,
    [SpvOpULessThan] = INT_COMPARISON,
    [SpvOpSLessThan] = INT_COMPARISON,
    [SpvOpULessThanEqual] = INT_COMPARISON,
    [SpvOpSLessThanEqual] = INT_COMPARISON,
    [SpvOpFOrdEqual] = FLOAT_TEST,
    [SpvOpFUnordEqual] = FLOAT_TEST,
    [SpvOpFOrdNotEqual] = FLOAT_TEST,
    [SpvOpFUnordNotEqual] = FLOAT_TEST,
    [SpvOpFOrdLessThan] = FLOAT_TEST,
    [SpvOpFUnordLessThan] = FLOAT_TEST,
    [SpvOpFOrdGreaterThan] = FLOAT_TEST,
    [SpvOpFUnordGreaterThan] = FLOAT_TEST,
    [SpvOpFOrdLessThanEqual] = FLOAT_TEST,
    [SpvOpFUnordLessThanEqual] = FLOAT_TEST,
    [SpvOpFOrdGreaterThanEqual] = FLOAT_TEST,
    [SpvOpFUnordGreaterThanEqual] = FLOAT_TEST,

    [SpvOpShiftRightLogical] = SHIFT,
    [SpvOpShiftRightArithmetic] = SHIFT,
    [SpvOpShiftLeftLogical] = SHIFT,
    [SpvOpBitwiseOr] = INT_OPERATION,
    [SpvOpBitwiseXor] = INT_OPERATION,
    [SpvOpBitwiseAnd] = INT_OPERATION,
    [SpvOpNot] = INT_OPERATION,
    [SpvOpBitFieldInsert] = {INTS, {LIKE_INTS, LIKE_INTS, INT, INT}},
    [SpvOpBitFieldSExtract] = {INTS, {LIKE_INTS, INT, INT}},
    [SpvOpBitFieldUExtract] = {INTS, {LIKE_INTS, INT, INT}},
    [SpvOpBitReverse] = INT_OPERATION,
    [SpvOpBitCount] = CONVERSION(INTS, INTS),

    [SpvOpDPdx] = FLOAT_OPERATION,
    [SpvOpDPdy] = FLOAT_OPERATION,
    [SpvOpFwidth] = FLOAT_OPERATION,
    [SpvOpDPdxFine] = FLOAT_OPERATION,
    [SpvOpDPdyFine] = FLOAT_OPERATION,
    [SpvOpFwidthFine] = FLOAT_OPERATION,
    [SpvOpDPdxCoarse] = FLOAT_OPERATION,
    [SpvOpDPdyCoarse] = FLOAT_OPERATION,
    [SpvOpFwidthCoarse] = FLOAT_OPERATION,

    [SpvOpEmitStreamVertex] = {ANY, {INT}},
    [SpvOpEndStreamPrimitive] = {ANY, {INT}},
    [SpvOpControlBarrier] = {ANY, {INT, INT, INT}},
    [SpvOpMemoryBarrier] = {ANY, {INT, INT}},
    [SpvOpAtomicLoad] = ATOMIC(INT | FLOATS),
    [SpvOpAtomicStore] = {ANY, {POINTER, INT, INT, INT | FLOATS}},
    [SpvOpAtomicExchange] = ATOMIC(INT | FLOATS),
    [SpvOpAtomicCompareExchange] = COMPARE_EXCHANGE,
    [SpvOpAtomicCompareExchangeWeak] = COMPARE_EXCHANGE,
    [SpvOpAtomicIIncrement] = ATOMIC(INT),
    [SpvOpAtomicIDecrement] = ATOMIC(INT),
    [SpvOpAtomicIAdd] = ATOMIC(INT),
    [SpvOpAtomicISub] = ATOMIC(INT),
    [SpvOpAtomicSMin] = ATOMIC(INT),
    [SpvOpAtomicUMin] = ATOMIC(INT),
    [SpvOpAtomicSMax] = ATOMIC(INT),
    [SpvOpAtomicUMax] = ATOMIC(INT),
    [SpvOpAtomicAnd] = ATOMIC(INT),
    [SpvOpAtomicOr] = ATOMIC(INT),
    [SpvOpAtomicXor] = ATOMIC(INT),
    [SpvOpAtomicFlagTestAndSet] = {BOOL, {POINTER, INT, INT}},
    [SpvOpAtomicFlagClear] = {ANY, {POINTER, INT, INT}},

    [SpvOpBranchConditional] = {ANY, {BOOL}},
    [SpvOpSwitch] = {ANY, {INT}},

    [SpvOpGroupNonUniformElect] = {BOOL, {INT}},
    [SpvOpGroupNonUniformAll] = {BOOL, {INT, BOOL}},
    [SpvOpGroupNonUniformAny] = {BOOL, {INT, BOOL}},
    [SpvOpGroupNonUniformAllEqual] = {BOOL, {INT, NUMBERS | BOOLS}},
    [SpvOpGroupNonUniformBroadcast] = LANE_EXCHANGE,
    [SpvOpGroupNonUniformBroadcastFirst] = LANE_EXCHANGE,
    [SpvOpGroupNonUniformBallot] = {INT_VECTOR, {INT, BOOL}},
    [SpvOpGroupNonUniformInverseBallot] = {BOOL, {INT, INT_VECTOR}},
    [SpvOpGroupNonUniformBallotBitExtract] = {BOOL, {INT, INT_VECTOR, INT}},
    [SpvOpGroupNonUniformBallotBitCount] = {INT, {INT, ANY, INT_VECTOR}},
    [SpvOpGroupNonUniformBallotFindLSB] = {INT, {INT, INT_VECTOR}},
    [SpvOpGroupNonUniformBallotFindMSB] = {INT, {INT, INT_VECTOR}},
    [SpvOpGroupNonUniformShuffle] = LANE_EXCHANGE,
    [SpvOpGroupNonUniformShuffleXor] = LANE_EXCHANGE,
    [SpvOpGroupNonUniformShuffleUp] = LANE_EXCHANGE,
    [SpvOpGroupNonUniformShuffleDown] = LANE_EXCHANGE,
    [SpvOpGroupNonUniformIAdd] = REDUCTION(INTS),
    [SpvOpGroupNonUniformFAdd] = REDUCTION(FLOATS),
    [SpvOpGroupNonUniformIMul] = REDUCTION(INTS),
    [SpvOpGroupNonUniformFMul] = REDUCTION(FLOATS),
    [SpvOpGroupNonUniformSMin] = REDUCTION(INTS),
    [SpvOpGroupNonUniformUMin] = REDUCTION(INTS),
    [SpvOpGroupNonUniformFMin] = REDUCTION(FLOATS),
    [SpvOpGroupNonUniformSMax] = REDUCTION(INTS),
    [SpvOpGroupNonUniformUMax] = REDUCTION(INTS),
    [SpvOpGroupNonUniformFMax] = REDUCTION(FLOATS),
    [SpvOpGroupNonUniformBitwiseAnd] = REDUCTION(INTS),
    [SpvOpGroupNonUniformBitwiseOr] = REDUCTION(INTS),
    [SpvOpGroupNonUniformBitwiseXor] = REDUCTION(INTS),
    [SpvOpGroupNonUniformLogicalAnd] = REDUCTION(BOOLS),
    [SpvOpGroupNonUniformLogicalOr] = REDUCTION(BOOLS),
    [SpvOpGroupNonUniformLogicalXor] = REDUCTION(BOOLS),
    [SpvOpGroupNonUniformQuadBroadcast] = LANE_EXCHANGE,
    [SpvOpGroupNonUniformQuadSwap] = LANE_EXCHANGE,
};

// The instructions of GLSL.std.450 that are not here take and give floats of one type.
static const Signature glsl_signatures[GLSLstd450Count] = {
    [GLSLstd450SAbs] = INT_OPERATION,
    [GLSLstd450SSign] = INT_OPERATION,
    [GLSLstd450UMin] = INT_OPERATION,
    [GLSLstd450SMin] = INT_OPERATION,
    [GLSLstd450UMax] = INT_OPERATION,
    [GLSLstd450SMax] = INT_OPERATION,
    [GLSLstd450UClamp] = INT_OPERATION,
    [GLSLstd450SClamp] = INT_OPERATION,
    [GLSLstd450FindILsb] = INT_OPERATION,
    [GLSLstd450FindSMsb] = INT_OPERATION,
    [GLSLstd450FindUMsb] = INT_OPERATION,
    [GLSLstd450Determinant] = {FLOAT, {MATRIX | RESULT_SCALAR}},
    [GLSLstd450MatrixInverse] = {MATRIX, {RESULT_TYPE}},
    [GLSLstd450Modf] = {FLOATS, {RESULT_TYPE, RESULT_POINTER}},
    [GLSLstd450ModfStruct] = {STRUCT, {FLOATS}},
    [GLSLstd450Frexp] = {FLOATS, {RESULT_TYPE, POINTER}},
    [GLSLstd450FrexpStruct] = {STRUCT, {FLOATS}},
    [GLSLstd450Ldexp] = {FLOATS, {RESULT_TYPE, INTS | RESULT_LANES}},
    [GLSLstd450PackSnorm4x8] = {INT, {FLOAT_VECTOR}},
    [GLSLstd450PackUnorm4x8] = {INT, {FLOAT_VECTOR}},
    [GLSLstd450PackSnorm2x16] = {INT, {FLOAT_VECTOR}},
    [GLSLstd450PackUnorm2x16] = {INT, {FLOAT_VECTOR}},
    [GLSLstd450PackHalf2x16] = {INT, {FLOAT_VECTOR}},
    [GLSLstd450PackDouble2x32] = {FLOAT, {INT_VECTOR}},
    [GLSLstd450UnpackSnorm2x16] = {FLOAT_VECTOR, {INT}},
    [GLSLstd450UnpackUnorm2x16] = {FLOAT_VECTOR, {INT}},
    [GLSLstd450UnpackHalf2x16] = {FLOAT_VECTOR, {INT}},
    [GLSLstd450UnpackSnorm4x8] = {FLOAT_VECTOR, {INT}},
    [GLSLstd450UnpackUnorm4x8] = {FLOAT_VECTOR, {INT}},
    [GLSLstd450UnpackDouble2x32] = {INT_VECTOR, {FLOAT}},
    [GLSLstd450Length] = {FLOAT, {FLOATS | RESULT_SCALAR}},
    [GLSLstd450Distance] = {FLOAT, {FLOATS | RESULT_SCALAR, FIRST_TYPE}},
    [GLSLstd450Refract] = {FLOATS, {RESULT_TYPE, RESULT_TYPE, FLOAT}},
    // Before HLSL is legalized, the interpolant may be a loaded value.
    [GLSLstd450InterpolateAtCentroid] = {FLOATS, {FLOATS | RESULT_POINTER}},
    [GLSLstd450InterpolateAtSample] = {FLOATS, {FLOATS | RESULT_POINTER, INT}},
    [GLSLstd450InterpolateAtOffset] = {FLOATS, {FLOATS | RESULT_POINTER, FLOAT_VECTOR}},
};

static const Signature float_operation = FLOAT_OPERATION;
static const Signature float_atomic = ATOMIC(FLOATS);

static inline uint32_t scalar_kind(const Inst *type) {
    switch (type->op) {
    case SpvOpTypeBool: return BOOL;
    case SpvOpTypeInt: return INT;
    case SpvOpTypeFloat: return FLOAT;
    default: return 0;
    }
}

static inline uint32_t kind_of(const Inst *type) {
    switch (type->op) {
    case SpvOpTypeVector: return scalar_kind(type_element(type, 0)) * (BOOL_VECTOR / BOOL);
    case SpvOpTypeMatrix: return MATRIX;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR: return POINTER;
    case SpvOpTypeImage: return IMAGE;
    case SpvOpTypeSampler: return SAMPLER;
    case SpvOpTypeSampledImage: return SAMPLED_IMAGE;
    case SpvOpTypeStruct: return STRUCT;
    default: return scalar_kind(type);
    }
}

static const char *describe_kinds(Arena *arena, uint32_t kinds) {
    static const char names[KIND_COUNT][24] = {
        "a boolean",
        "an integer",
        "a float",
        "a vector of booleans",
        "a vector of integers",
        "a vector of floats",
        "a matrix",
        "a pointer",
        "an image",
        "a sampler",
        "a sampled image",
        "a struct",
    };
    const char *text = "must be";
    const char *separator = "";
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        if (kinds >> kind & 1) {
            text = arena_format(arena, "%s%s %s", text, separator, names[kind]);
            separator = " or";
        }
    }
    return text;
}

static inline const char *check_relations(uint32_t constraint, const Inst *type, const Inst *result,
                                          const Inst *first) {
    if ((constraint & POINTS_TO_RESULT) && type->op == SpvOpTypePointer &&
        type_pointee(type) != result)
        return "must point to the result's type";
    if ((constraint & FIRST_TYPE) && type != first)
        return "must have the first operand's type";
    if ((constraint & FIRST_WIDTH) && type != first && type_width(type) != type_width(first))
        return "must be as wide as the first operand";
    if (type == result)
        return NULL;
    if (constraint & RESULT_TYPE)
        return "must have the result's type";
    if ((constraint & RESULT_LANES) && type_lane_count(type) != type_lane_count(result))
        return "must have as many components as the result";
    if ((constraint & RESULT_WIDTH) && type_width(type) != type_width(result))
        return "must be as wide as the result";
    if ((constraint & RESULT_SCALAR) && type_scalar(type) != type_scalar(result))
        return "must have the result's component type";
    return NULL;
}

static inline bool has_wrong_kind(uint32_t constraint, const Inst *type) {
    return (constraint & KINDS) && !(constraint & kind_of(type));
}

static Problem check_against(const Verifier *verifier, const Inst *inst, const Signature *signature,
                             uint32_t first) {
    Arena *arena = verifier->module->scratch;
    if (has_wrong_kind(signature->result, inst->type))
        return arena_format(arena, "its result %s", describe_kinds(arena, signature->result));
    for (uint32_t i = 0; i < MAX_CONSTRAINED_OPERANDS && first + i < inst->operand_count; i++) {
        uint32_t constraint = signature->operands[i];
        const Inst *def = operand(inst, first + i);
        if (constraint == ANY)
            continue;
        if (!inst_is_marked(def, verifier->defined_value) && !is_value(def))
            return operand_problem(verifier, def, "is not a value");
        if (has_wrong_kind(constraint, def->type))
            return operand_problem(verifier, def, describe_kinds(arena, constraint));
        const char *complaint =
            check_relations(constraint, def->type, inst->type, operand(inst, first)->type);
        if (complaint)
            return operand_problem(verifier, def, complaint);
    }
    return NULL;
}

Problem verify_signature(const Verifier *verifier, const Inst *inst) {
    uint32_t number = glsl_op(inst);
    if (number != GLSLstd450Bad && number < GLSLstd450Count) {
        const Signature *listed = &glsl_signatures[number];
        return check_against(verifier, inst, listed->result ? listed : &float_operation,
                             EXT_FIRST_ARGUMENT);
    }
    if (inst->op < COUNT_OF(core_signatures)) {
        const Signature *listed = &core_signatures[inst->op];
        bool is_listed = listed->result | listed->operands[0];
        return is_listed ? check_against(verifier, inst, listed, 0) : NULL;
    }
    if (inst->op == SpvOpAtomicFAddEXT || inst->op == SpvOpAtomicFMinEXT ||
        inst->op == SpvOpAtomicFMaxEXT)
        return check_against(verifier, inst, &float_atomic, 0);
    return NULL;
}
