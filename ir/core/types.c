#include "ir/core/types.h"

#include "ir/core/annotations.h"
#include "ir/core/constants.h"
#include "ir/core/features.h"
#include "ir/core/intern.h"

Inst *type_shared(Module *module, SpvOp op, const Word *words, uint32_t count) {
    return intern(module, op, NULL, words, count);
}

Inst *type_void(Module *module) {
    return type_shared(module, SpvOpTypeVoid, NULL, 0);
}

Inst *type_bool(Module *module) {
    return type_shared(module, SpvOpTypeBool, NULL, 0);
}

Inst *type_int(Module *module, uint32_t width, bool is_signed) {
    // Kernels have no signed types.
    is_signed = is_signed && !module_has_capability(module, SpvCapabilityKernel);
    return type_shared(module, SpvOpTypeInt, WORDS(LITERAL(width), LITERAL(is_signed)));
}

Inst *type_float(Module *module, uint32_t width) {
    return type_shared(module, SpvOpTypeFloat, WORDS(LITERAL(width)));
}

Inst *type_vector(Module *module, Inst *component, uint32_t count) {
    return count == 1 ? component
                      : type_shared(module, SpvOpTypeVector, WORDS(ID(component), LITERAL(count)));
}

Inst *type_array(Module *module, Inst *element, Inst *length) {
    return type_shared(module, SpvOpTypeArray, WORDS(ID(element), ID(length)));
}

Inst *type_pointer(Module *module, SpvStorageClass storage_class, Inst *pointee) {
    return type_shared(module, SpvOpTypePointer, WORDS(LITERAL(storage_class), ID(pointee)));
}

Inst *type_function(Module *module, Inst *result, Inst *const *parameters, uint32_t count) {
    return intern_with_ids(module, SpvOpTypeFunction, NULL, result, parameters, count);
}

Inst *type_new_array(Module *module, Inst *element, Inst *length, uint32_t stride) {
    Word words[] = {ID(element), ID(length)};
    Inst *type = inst_create_with(module, length ? SpvOpTypeArray : SpvOpTypeRuntimeArray, NULL,
                                  words, length ? 2 : 1);
    type_summarize(type);
    inst_insert(module_globals(module), NULL, type);
    if (stride)
        decorate_with(type, SpvDecorationArrayStride, stride);
    return type;
}

Inst *type_new_struct(Module *module, Inst *const *members, uint32_t count) {
    Inst *type = inst_create(module, SpvOpTypeStruct, NULL, count);
    for (uint32_t i = 0; i < count; i++)
        inst_set_operand(type, i, members[i]);
    type_summarize(type);
    inst_insert(module_globals(module), NULL, type);
    return type;
}

static unsigned number_contents(const Inst *type) {
    bool is_int = type->op == SpvOpTypeInt;
    if (!is_int && type->operand_count > 1)
        return CONTAINS_ODD_NUMBER;
    switch (literal(type, 0)) {
    case 8: return is_int ? CONTAINS_INT8 : CONTAINS_ODD_NUMBER;
    case 16: return is_int ? CONTAINS_INT16 : CONTAINS_FLOAT16;
    case 32: return 0;
    case 64: return CONTAINS_64_BITS;
    default: return CONTAINS_ODD_NUMBER;
    }
}

static unsigned own_contents(const Inst *type) {
    switch (type->op) {
    case SpvOpTypeBool: return CONTAINS_BOOL;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return number_contents(type);
    case SpvOpTypeVector: return 0;
    case SpvOpTypeStruct: return qualifiers_within(type);
    case SpvOpTypeMatrix: return CONTAINS_MATRIX;
    case SpvOpTypeArray: return is_constant(array_length(type)) ? 0 : CONTAINS_SPECIALIZED_ARRAY;
    case SpvOpTypeRuntimeArray: return CONTAINS_RUNTIME_ARRAY;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        return type_storage_class(type) == SpvStorageClassPhysicalStorageBuffer
                   ? CONTAINS_PHYSICAL_POINTER
                   : CONTAINS_LOGICAL_POINTER;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeAccelerationStructureKHR: return CONTAINS_HANDLE;
    case SpvOpTypeCooperativeMatrixNV:
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeVectorIdEXT: return CONTAINS_COOPERATIVE;
    default: return CONTAINS_OTHER;
    }
}

void type_summarize(Inst *type) {
    unsigned contents = own_contents(type);
    bool holds_its_operands = !(contents & (CONTAINS_POINTER | CONTAINS_HANDLE | CONTAINS_OTHER));
    unsigned depth = 0;
    FOR_EACH_ID_OPERAND (use, type) {
        const Inst *part = use->def;
        if (!inst_has(part, TRAIT_TYPE))
            continue;
        if (holds_its_operands)
            contents |= type_is_pointer(part) ? own_contents(part) : part->contents;
        depth = part->depth > depth ? part->depth : depth;
    }
    type->contents = (uint16_t)contents;
    type->depth = (uint16_t)(depth + 1);
}

bool type_is_storage_only(const Inst *type) {
    const Module *module = inst_module(type);
    return (type_contains(type, CONTAINS_INT8) &&
            !module_has_capability(module, SpvCapabilityInt8)) ||
           (type_contains(type, CONTAINS_INT16) &&
            !module_has_capability(module, SpvCapabilityInt16)) ||
           (type_contains(type, CONTAINS_FLOAT16) &&
            !module_has_capability(module, SpvCapabilityFloat16));
}

bool type_is_plain_value(const Inst *type) {
    return !type_contains(type, CONTAINS_RUNTIME_ARRAY | CONTAINS_POINTER | CONTAINS_HANDLE |
                                    CONTAINS_OTHER) &&
           !type_is_storage_only(type);
}

bool type_allows_phi(const Inst *type) {
    if (type_contains(type, CONTAINS_RUNTIME_ARRAY | CONTAINS_HANDLE | CONTAINS_OTHER) ||
        type_is_storage_only(type))
        return false;
    if (!type_contains(type, CONTAINS_LOGICAL_POINTER))
        return true;
    const Module *module = inst_module(type);
    if (module_has_capability(module, SpvCapabilityAddresses))
        return true;
    if (!type_is_pointer(type))
        return false;
    if (type_storage_class(type) == SpvStorageClassWorkgroup)
        return module_has_capability(module, SpvCapabilityVariablePointers);
    return type_storage_class(type) == SpvStorageClassStorageBuffer &&
           module_has_capability(module, SpvCapabilityVariablePointersStorageBuffer);
}

bool type_has_null(const Inst *type) {
    const Module *module = inst_module(type);
    if (type_contains(type, CONTAINS_LOGICAL_POINTER) &&
        !module_has_capability(module, SpvCapabilityAddresses) &&
        !module_has_capability(module, SpvCapabilityVariablePointersStorageBuffer))
        return false;
    return !type_contains(type, CONTAINS_RUNTIME_ARRAY | CONTAINS_PHYSICAL_POINTER |
                                    CONTAINS_HANDLE | CONTAINS_OTHER) &&
           !type_is_storage_only(type);
}

uint32_t type_element_count(const Inst *type) {
    uint32_t length = 0;
    switch (type->op) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return literal(type, 1);
    case SpvOpTypeStruct: return type->operand_count;
    case SpvOpTypeArray: return constant_index(array_length(type), &length) ? length : 0;
    default: return 0;
    }
}
