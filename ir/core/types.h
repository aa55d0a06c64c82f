// Making and reading types. Equal types are one instruction, except structs and anything with a
// layout, which keep their identity. Never decorate a shared type.
#pragma once

#include "ir/core/module.h"

Inst *type_void(Module *module);
Inst *type_bool(Module *module);
Inst *type_int(Module *module, uint32_t width, bool is_signed);
Inst *type_float(Module *module, uint32_t width);
// The component type itself for a count of one.
Inst *type_vector(Module *module, Inst *component, uint32_t count);
Inst *type_array(Module *module, Inst *element, Inst *length);
Inst *type_pointer(Module *module, SpvStorageClass storage_class, Inst *pointee);
Inst *type_function(Module *module, Inst *result, Inst *const *parameters, uint32_t count);
// Any other shared type, such as an image.
Inst *type_shared(Module *module, SpvOp op, const Word *words, uint32_t count);

// These make a new type at each call. A NULL length makes a runtime array; a stride of 0, none.
Inst *type_new_array(Module *module, Inst *element, Inst *length, uint32_t stride);
Inst *type_new_struct(Module *module, Inst *const *members, uint32_t count);

static inline Inst *type_u32(Module *module) {
    return type_int(module, 32, false);
}

static inline Inst *type_i32(Module *module) {
    return type_int(module, 32, true);
}

// What a type is or holds, at any depth but not behind pointers.
enum {
    CONTAINS_BOOL = 1 << 0,
    CONTAINS_INT8 = 1 << 1,
    CONTAINS_INT16 = 1 << 2,
    CONTAINS_FLOAT16 = 1 << 3,
    CONTAINS_64_BITS = 1 << 4,
    CONTAINS_ODD_NUMBER = 1 << 5, // of a width or an encoding that we cannot compute with
    CONTAINS_MATRIX = 1 << 6,
    CONTAINS_RUNTIME_ARRAY = 1 << 7,
    CONTAINS_SPECIALIZED_ARRAY = 1 << 8,
    CONTAINS_LOGICAL_POINTER = 1 << 9,
    CONTAINS_PHYSICAL_POINTER = 1 << 10, // to PhysicalStorageBuffer
    CONTAINS_HANDLE = 1 << 11,           // an image, a sampler or an acceleration structure
    CONTAINS_COOPERATIVE = 1 << 12,      // a cooperative matrix or vector
    CONTAINS_OTHER = 1 << 13,            // void, a function, a ray query, an event and the like
    CONTAINS_COHERENT = 1 << 14,         // a member so decorated
    CONTAINS_VOLATILE = 1 << 15,
    CONTAINS_QUALIFIER = CONTAINS_COHERENT | CONTAINS_VOLATILE,
    CONTAINS_POINTER = CONTAINS_LOGICAL_POINTER | CONTAINS_PHYSICAL_POINTER,
};

static inline bool type_contains(const Inst *type, unsigned any_of) {
    return (type->contents & any_of) != 0;
}

// Works out `contents` and `depth`, for a type that is new or whose operands were edited.
void type_summarize(Inst *type);

// Whether it holds 8- or 16-bit numbers that the module may only load, store and convert.
bool type_is_storage_only(const Inst *type);
// Whether the module may have constants, undefs, phis and selects of this type. That rules out
// handles, pointers, and narrow numbers that are enabled for storage only.
bool type_is_plain_value(const Inst *type);
// Whether a phi may have this type: a plain value, or a pointer where those are values.
bool type_allows_phi(const Inst *type);
// Whether OpConstantNull may have this type.
bool type_has_null(const Inst *type);

static inline bool type_is_scalar(const Inst *type) {
    return type->op == SpvOpTypeBool || type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat;
}

static inline bool type_is_array(const Inst *type) {
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

static inline bool type_is_aggregate(const Inst *type) {
    return type_is_array(type) || type->op == SpvOpTypeStruct;
}

// A vector, a matrix, an array or a struct.
static inline bool type_is_composite(const Inst *type) {
    return type_is_aggregate(type) || type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix;
}

static inline bool type_is_pointer(const Inst *type) {
    return type->op == SpvOpTypePointer || type->op == SpvOpTypeUntypedPointerKHR;
}

// The component type of a vector or a matrix; any other type itself.
static inline Inst *type_scalar(const Inst *type) {
    while (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        type = operand(type, 0);
    return (Inst *)type;
}

// These three look through vectors and matrices.
static inline bool type_is_int(const Inst *type) {
    return type_scalar(type)->op == SpvOpTypeInt;
}

static inline bool type_is_float(const Inst *type) {
    return type_scalar(type)->op == SpvOpTypeFloat;
}

static inline bool type_is_bool(const Inst *type) {
    return type_scalar(type)->op == SpvOpTypeBool;
}

static inline bool type_is_signed(const Inst *type) {
    return type_is_int(type) && literal(type_scalar(type), 1);
}

// The bits in each component; 0 for what is not made of numbers.
static inline uint32_t type_width(const Inst *type) {
    return type_is_int(type) || type_is_float(type) ? literal(type_scalar(type), 0) : 0;
}

static inline bool type_is_float32(const Inst *type) {
    return type && type_is_float(type) && type_width(type) == 32;
}

// The components of a vector; 1 for anything else.
static inline uint32_t type_lane_count(const Inst *type) {
    return type->op == SpvOpTypeVector ? literal(type, 1) : 1;
}

// The member, element, column or component type of a composite.
static inline Inst *type_element(const Inst *type, uint32_t index) {
    return operand(type, type->op == SpvOpTypeStruct ? index : 0);
}

static inline Inst *type_without_arrays(const Inst *type) {
    while (type_is_array(type))
        type = type_element(type, 0);
    return (Inst *)type;
}

// How many of those a composite has; 0 if that is not fixed or the type is no composite.
uint32_t type_element_count(const Inst *type);

static inline Inst *array_length(const Inst *array_type) {
    return operand(array_type, 1);
}

static inline SpvStorageClass type_storage_class(const Inst *pointer_type) {
    return (SpvStorageClass)literal(pointer_type, 0);
}

// NULL for an untyped pointer.
static inline Inst *type_pointee(const Inst *pointer_type) {
    return pointer_type->op == SpvOpTypePointer ? operand(pointer_type, 1) : NULL;
}

// Operands of OpTypeImage.
enum {
    IMAGE_SAMPLED_TYPE,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT,
};
