// The type rules that do not fit the tables of verify_signatures.c, which have been met already.
#include "ir/core/ir.h"
#include "ir/validate/structure/verify_rules.h"

static Inst *operand_type(const Inst *inst, uint32_t index) {
    return operand(inst, index)->type;
}

static Problem unless(bool holds, Problem problem) {
    return holds ? NULL : problem;
}

// Cooperative matrices and vectors, and vectors of pointers, stand in for numbers and vectors under
// their extensions' own rules.
static bool is_open_type(const Inst *type) {
    if (type->op == SpvOpTypeVector)
        return type_is_pointer(type_element(type, 0));
    return is_from_extension(type) && type_contains(type, CONTAINS_COOPERATIVE);
}

// Until HLSL is legalized, a pointer may have the wrong storage class or layout.
static bool stands_for(Verifier *verifier, const Inst *type, const Inst *wanted) {
    return type == wanted || (type->op == SpvOpTypePointer && wanted->op == SpvOpTypePointer &&
                              types_match_logically(&verifier->logical_types, type_pointee(type),
                                                    type_pointee(wanted)));
}

static bool is_copy_of(const Inst *type, const Inst *wanted) {
    return type == wanted || (type->op == SpvOpTypePointer && wanted->op == SpvOpTypePointer &&
                              type_pointee(type) == type_pointee(wanted));
}

// Composites

Problem check_constituents(const Verifier *verifier, const Inst *inst) {
    const Inst *type = inst->type;
    if (!type_is_composite(type) || type->op == SpvOpTypeRuntimeArray)
        return unless(is_from_extension(type), "its result is not a composite of a fixed size");
    uint32_t count = type_element_count(type);
    bool is_counted = type->op != SpvOpTypeArray || is_constant(array_length(type));
    if (is_counted && inst->operand_count != count)
        return "it does not have one operand for each element";
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (operand_type(inst, i) != type_element(type, i))
            return operand_problem(verifier, operand(inst, i), "must have its element's type");
    return NULL;
}

static Problem check_construct(const Verifier *verifier, const Inst *inst) {
    if (inst->type->op != SpvOpTypeVector)
        return check_constituents(verifier, inst);
    uint64_t lanes = 0;
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *part = use->def->type;
        if ((part->op == SpvOpTypeVector ? type_element(part, 0) : part) !=
            type_element(inst->type, 0))
            return operand_problem(verifier, use->def, "must have the result's component type");
        lanes += type_lane_count(part);
    }
    return unless(lanes == type_lane_count(inst->type),
                  "its operands do not have as many components as the result");
}

static Problem check_replicate(const Inst *inst) {
    const Inst *type = inst->type;
    if (!type_is_composite(type))
        return unless(is_from_extension(type), "its result is not a composite");
    uint32_t count = type->op == SpvOpTypeStruct ? type->operand_count : 1;
    for (uint32_t i = 0; i < count; i++)
        if (operand_type(inst, 0) != type_element(type, i))
            return "its operand must have the type of each element";
    return NULL;
}

static Problem check_path(const Inst *inst, uint32_t first, const Inst *type, const Inst *part) {
    for (uint32_t i = first; i < inst->operand_count; i++) {
        if (!type_is_composite(type) && !is_open_type(type))
            return "it indexes into what is not a composite";
        uint32_t count = type_element_count(type);
        if ((count || type->op == SpvOpTypeStruct) && literal(inst, i) >= count)
            return "an index is out of range";
        type = type_element(type, literal(inst, i));
    }
    return unless(type == part, "its indices lead to another type than the element's");
}

static Problem check_shuffle(const Inst *inst) {
    if (inst->operand_count - SHUFFLE_FIRST_LANE != type_lane_count(inst->type))
        return "it does not select one component for each of the result's";
    uint64_t available =
        (uint64_t)type_lane_count(operand_type(inst, 0)) + type_lane_count(operand_type(inst, 1));
    for (uint32_t i = SHUFFLE_FIRST_LANE; i < inst->operand_count; i++)
        if (literal(inst, i) >= available && literal(inst, i) != UNDEFINED_LANE)
            return "a component is out of range";
    return NULL;
}

static Problem check_select(const Inst *inst) {
    const Inst *condition = select_condition(inst)->type;
    if (condition->op == SpvOpTypeVector &&
        (inst->type->op != SpvOpTypeVector ||
         type_lane_count(condition) != type_lane_count(inst->type)))
        return "its condition must have as many components as the result";
    return unless(is_copy_of(select_if_true(inst)->type, inst->type) &&
                      is_copy_of(select_if_false(inst)->type, inst->type),
                  "both choices must have the result's type");
}

// Numbers

static uint32_t rows(const Inst *type) {
    return type_lane_count(type->op == SpvOpTypeMatrix ? type_element(type, 0) : type);
}

static uint32_t columns(const Inst *type) {
    return type->op == SpvOpTypeMatrix ? type_element_count(type) : 1;
}

static bool dimensions_agree(const Inst *inst) {
    const Inst *result = inst->type;
    const Inst *a = operand_type(inst, 0);
    if (inst->op == SpvOpTranspose)
        return rows(result) == columns(a) && columns(result) == rows(a);
    const Inst *b = operand_type(inst, 1);
    if (inst->op == SpvOpOuterProduct)
        return rows(result) == rows(a) && columns(result) == rows(b);
    if (inst->op == SpvOpVectorTimesMatrix)
        return rows(a) == rows(b) && rows(result) == columns(b);
    return columns(a) == rows(b) && rows(result) == rows(a) && columns(result) == columns(b);
}

static uint64_t size_in_bits(const Inst *type) {
    return (uint64_t)type_width(type) * type_lane_count(type);
}

static Problem check_bitcast(const Inst *inst) {
    const Inst *from = operand_type(inst, 0);
    if (type_is_pointer(from) || type_is_pointer(inst->type))
        return unless(!type_is_float(from) && !type_is_float(inst->type),
                      "it casts between a pointer and a float");
    return unless(size_in_bits(from) == size_in_bits(inst->type), "it changes the number of bits");
}

static bool is_pair_of(const Inst *type, const Inst *first) {
    return type->operand_count == 2 && type_element(type, 0) == first;
}

static bool is_exponent_for(const Inst *type, const Inst *value_type) {
    return type_is_int(type) && type_lane_count(type) == type_lane_count(value_type);
}

static bool packs(const Inst *scalar, const Inst *vector, uint32_t width, uint32_t lanes) {
    return type_width(scalar) == width && type_lane_count(vector) == lanes &&
           type_width(vector) == 32;
}

static bool glsl_types_agree(const Inst *inst) {
    const Inst *result = inst->type;
    const Inst *first = ext_argument(inst, 0)->type;
    switch (glsl_op(inst)) {
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse: return rows(first) == columns(first);
    case GLSLstd450Cross: return type_lane_count(result) == 3;
    case GLSLstd450ModfStruct: return is_pair_of(result, first) && type_element(result, 1) == first;
    case GLSLstd450FrexpStruct:
        return is_pair_of(result, first) && is_exponent_for(type_element(result, 1), first);
    case GLSLstd450Frexp: {
        const Inst *exponent = pointer_pointee(ext_argument(inst, 1));
        return !exponent || is_exponent_for(exponent, result);
    }
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackUnorm4x8: return packs(result, first, 32, 4);
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450PackHalf2x16: return packs(result, first, 32, 2);
    case GLSLstd450PackDouble2x32: return packs(result, first, 64, 2);
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8: return packs(first, result, 32, 4);
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
    case GLSLstd450UnpackHalf2x16: return packs(first, result, 32, 2);
    case GLSLstd450UnpackDouble2x32: return packs(first, result, 64, 2);
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset: return type_is_pointer(first) || first == result;
    case GLSLstd450IMix: return false; // reserved
    default: return true;
    }
}

// Memory

static Problem check_variable(const Inst *variable) {
    if (!type_is_pointer(variable->type) ||
        (variable->op == SpvOpVariable) != (variable->type->op == SpvOpTypePointer))
        return "its type is not the right kind of pointer";
    if (literal(variable, 0) != (uint32_t)pointer_storage_class(variable))
        return "its storage class is not that of its type";
    if (inst_is_global(variable) == (literal(variable, 0) == SpvStorageClassFunction))
        return "the Function storage class is for all variables in functions, and no others";
    if (variable->op != SpvOpVariable)
        return NULL;
    const Inst *initializer = variable_initializer(variable);
    if (initializer && (!inst_is_global(initializer) || initializer->op == SpvOpExtInst))
        return "its initializer is neither a constant nor a global variable";
    return unless(!initializer || initializer->type == variable_store_type(variable),
                  "its initializer does not have the type that it stores");
}

static Problem check_chain(const Verifier *verifier, const Inst *chain, uint32_t first) {
    const Inst *type = pointer_pointee(chain_base(chain));
    if (!type || !pointer_pointee(chain))
        return "it needs typed pointers";
    for (uint32_t i = first; i < chain->operand_count; i++) {
        const Inst *index = operand(chain, i);
        uint32_t member = 0;
        if (index->type->op != SpvOpTypeInt)
            return operand_problem(verifier, index, "must be an integer");
        if (!type_is_composite(type) &&
            !(is_from_extension(type) && type->operand_count && operand(type, 0) &&
              inst_has(operand(type, 0), TRAIT_TYPE)))
            return "it indexes into what is not a composite";
        if (type->op == SpvOpTypeStruct &&
            (!constant_index(index, &member) || member >= type->operand_count))
            return operand_problem(verifier, index, "is not the constant number of a member");
        type = type_element(type, member);
    }
    return unless(type == pointer_pointee(chain),
                  "its indices lead to another type than its result points to");
}

// --relax-struct-store allows a struct that is another type with the same members.
static Problem check_store(Verifier *verifier, const Inst *pointer, const Inst *stored) {
    const Inst *pointee = pointer_pointee(pointer);
    return unless(!pointee || !stored || pointee == stored ||
                      (pointee->op == SpvOpTypeStruct &&
                       types_match_logically(&verifier->logical_types, pointee, stored)),
                  "the value does not have the type that the pointer points to");
}

static Problem check_array_length(const Inst *inst) {
    const Inst *type = pointer_pointee(operand(inst, 0));
    uint32_t member = literal(inst, 1);
    return unless(type && type->op == SpvOpTypeStruct && member < type->operand_count &&
                      type_element(type, member)->op == SpvOpTypeRuntimeArray,
                  "it does not name a runtime array in a struct");
}

static Problem check_texel_pointer(const Inst *inst) {
    const Inst *image = pointer_pointee(operand(inst, 0));
    const Inst *texel = pointer_pointee(inst);
    return unless((!image || image->op == SpvOpTypeImage) && (!texel || type_width(texel)),
                  "it must lead from an image to a number");
}

// Functions

static Problem check_call(Verifier *verifier, const Inst *call) {
    const Inst *callee = operand(call, 0);
    if (callee->op != SpvOpFunction)
        return operand_problem(verifier, callee, "is not a function");
    const Inst *type = operand(callee, FUNCTION_TYPE);
    if (call->type != callee->type)
        return "its result does not have the type that the function returns";
    if (call->operand_count != type->operand_count)
        return "it does not have one argument for each parameter";
    for (uint32_t i = 1; i < call->operand_count; i++)
        if (!stands_for(verifier, operand_type(call, i), operand(type, i)))
            return operand_problem(verifier, operand(call, i), "must have its parameter's type");
    return NULL;
}

static Problem check_return(const Inst *inst) {
    const Inst *type = function_return_type(inst_function(inst));
    if (inst->op == SpvOpReturn)
        return unless(type->op == SpvOpTypeVoid, "the function must return a value");
    return unless(operand_type(inst, 0) == type, "the function returns another type");
}

static Problem check_phi_types(const Verifier *verifier, const Inst *phi) {
    for (uint32_t i = 0; i < phi_count(phi); i++)
        if (!is_copy_of(phi_value(phi, i)->type, phi->type))
            return operand_problem(verifier, phi_value(phi, i), "must have the result's type");
    return NULL;
}

static Problem check_particulars(Verifier *verifier, const Inst *inst) {
    switch (inst->op) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR: return check_variable(inst);
    case SpvOpStore: return check_store(verifier, access_pointer(inst), store_value(inst)->type);
    case SpvOpAtomicStore:
        return check_store(verifier, access_pointer(inst), operand_type(inst, 3));
    case SpvOpCopyMemory:
        return check_store(verifier, operand(inst, 0), pointer_pointee(operand(inst, 1)));
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return check_chain(verifier, inst, 1);
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: return check_chain(verifier, inst, 2);
    case SpvOpArrayLength: return check_array_length(inst);
    case SpvOpImageTexelPointer: return check_texel_pointer(inst);

    case SpvOpCompositeConstruct: return check_construct(verifier, inst);
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
    case SpvOpCompositeConstructReplicateEXT: return check_replicate(inst);
    case SpvOpCompositeExtract:
        if (inst->operand_count == EXTRACT_FIRST_INDEX)
            return "it has no index";
        return check_path(inst, EXTRACT_FIRST_INDEX, operand_type(inst, EXTRACT_COMPOSITE),
                          inst->type);
    case SpvOpCompositeInsert:
        if (inst->operand_count == INSERT_FIRST_INDEX)
            return "it has no index";
        if (operand_type(inst, INSERT_COMPOSITE) != inst->type)
            return "its composite must have the result's type";
        return check_path(inst, INSERT_FIRST_INDEX, inst->type, operand_type(inst, INSERT_OBJECT));
    case SpvOpVectorShuffle: return check_shuffle(inst);
    case SpvOpCopyObject:
        return unless(is_copy_of(operand_type(inst, 0), inst->type),
                      "its operand must have the result's type");
    case SpvOpCopyLogical:
        return unless(
            types_match_logically(&verifier->logical_types, operand_type(inst, 0), inst->type),
            "its operand's type must logically match the result's");
    case SpvOpSelect: return check_select(inst);
    case SpvOpPhi: return check_phi_types(verifier, inst);

    case SpvOpTranspose:
    case SpvOpOuterProduct:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        return unless(dimensions_agree(inst), "its rows and columns do not agree");
    case SpvOpBitcast: return check_bitcast(inst);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return unless(is_pair_of(inst->type, operand_type(inst, 0)) &&
                          type_element(inst->type, 1) == operand_type(inst, 0),
                      "its result must be two members of its operands' type");
    case SpvOpExtInst:
        if (inst_has(inst, TRAIT_DEBUG))
            return check_debug_instruction(verifier, inst);
        return unless(glsl_op(inst) == GLSLstd450Bad || glsl_types_agree(inst),
                      "its operands and its result do not have the sizes that it works on");

    case SpvOpFunctionCall: return check_call(verifier, inst);
    case SpvOpReturn:
    case SpvOpReturnValue: return check_return(inst);
    default: return NULL;
    }
}

static bool computes_with_open_types(const Inst *inst) {
    bool is_arithmetic =
        (inst->op >= SpvOpConvertFToU && inst->op <= SpvOpBitCount) ||
        (inst->op >= SpvOpDPdx && inst->op <= SpvOpFwidthCoarse) ||
        (inst->op >= SpvOpGroupAll && inst->op <= SpvOpGroupSMax) ||
        (inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap) ||
        (inst->op >= SpvOpVectorExtractDynamic && inst->op <= SpvOpCompositeConstruct) ||
        inst->op == SpvOpExtInst;
    if (!is_arithmetic)
        return false;
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->def->type && is_open_type(use->def->type))
            return true;
    return is_open_type(inst->type);
}

// The kind of type that a common binary operation computes with; 0 for any other.
static uint32_t arithmetic_scalar(uint32_t op) {
    switch (op) {
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv: return SpvOpTypeFloat;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor: return SpvOpTypeInt;
    default: return 0;
    }
}

// Half of all instructions are of these forms, which need no table.
static bool is_plainly_well_typed(const Inst *inst) {
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore) {
        const Inst *pointer = operand_type(inst, 0);
        return pointer->op == SpvOpTypePointer &&
               type_pointee(pointer) ==
                   (inst->op == SpvOpLoad ? inst->type : operand_type(inst, 1));
    }
    uint32_t scalar = arithmetic_scalar(inst->op);
    if (!scalar)
        return false;
    const Inst *type = inst->type;
    return operand_type(inst, 0) == type && operand_type(inst, 1) == type &&
           (type->op == SpvOpTypeVector ? type_element(type, 0) : type)->op == scalar;
}

static Problem check_in_full(Verifier *verifier, const Inst *inst) {
    Problem problem = verify_signature(verifier, inst);
    if (!problem)
        problem = check_particulars(verifier, inst);
    return problem && !computes_with_open_types(inst) ? problem : NULL;
}

Problem verify_operation(Verifier *verifier, const Inst *inst) {
    return is_plainly_well_typed(inst) ? NULL : check_in_full(verifier, inst);
}
