// Questions about types. Each type is summed up once, so that most take one test.
#pragma once

#include "ir/validate/words/instruction.h"

// A type has one kind and one form. A number, or a vector or matrix of them, has a width too.
enum {
    SHAPE_BOOL = 1 << 0,
    SHAPE_SIGNED = 1 << 1,
    SHAPE_UNSIGNED = 1 << 2,
    SHAPE_FLOAT = 1 << 3,
    SHAPE_OTHER = 1 << 4,
    SHAPE_KIND = (1 << 5) - 1,

    SHAPE_SCALAR = 1 << 5,
    SHAPE_TWO = 1 << 6,
    SHAPE_THREE = 1 << 7,
    SHAPE_FOUR = 1 << 8,
    SHAPE_EIGHT = 1 << 9,
    SHAPE_SIXTEEN = 1 << 10,
    SHAPE_MATRIX = 1 << 11,
    SHAPE_COOPERATIVE = 1 << 12,
    SHAPE_VECTOR = SHAPE_MATRIX - SHAPE_TWO,
    SHAPE_FORM = (1 << 13) - SHAPE_SCALAR,

    SHAPE_8_BITS = 1 << 13,
    SHAPE_16_BITS = 1 << 14,
    SHAPE_32_BITS = 1 << 15,
    SHAPE_64_BITS = 1 << 16,
    SHAPE_WIDTH = (1 << 17) - SHAPE_8_BITS,

    SHAPE_NOT_IEEE = 1 << 17,
    SHAPE_STORAGE_ONLY = 1 << 18, // holds 8- or 16-bit numbers that a shader may not compute with
    SHAPE_ALL = (1 << 19) - 1,
};

// A pattern is the bits that a shape must not have, so joining two asks for both.
typedef uint32_t Pattern;

enum {
    ANY_TYPE = 0,
    ONLY_LANES = SHAPE_MATRIX | SHAPE_COOPERATIVE,
    BOOLS = (SHAPE_KIND ^ SHAPE_BOOL) | ONLY_LANES,
    INTS = (SHAPE_KIND ^ SHAPE_SIGNED ^ SHAPE_UNSIGNED) | ONLY_LANES,
    UINTS = INTS | SHAPE_SIGNED,
    FLOATS = (SHAPE_KIND ^ SHAPE_FLOAT) | ONLY_LANES,
    REALS = FLOATS | SHAPE_NOT_IEEE,
    NUMBERS = INTS & FLOATS,
    PLAIN_VALUES = NUMBERS & BOOLS,
    MATRICES = (SHAPE_KIND ^ SHAPE_FLOAT) | (SHAPE_FORM ^ SHAPE_MATRIX),

    SCALAR = SHAPE_FORM ^ SHAPE_SCALAR,
    VECTORS = SHAPE_FORM ^ SHAPE_VECTOR,
    OF_TWO = SHAPE_FORM ^ SHAPE_TWO,
    OF_THREE = SHAPE_FORM ^ SHAPE_THREE,
    OF_FOUR = SHAPE_FORM ^ SHAPE_FOUR,

    BITS_16 = SHAPE_WIDTH ^ SHAPE_16_BITS,
    BITS_32 = SHAPE_WIDTH ^ SHAPE_32_BITS,
    BITS_64 = SHAPE_WIDTH ^ SHAPE_64_BITS,
    COMPUTABLE = SHAPE_STORAGE_ONLY,

    BOOL = BOOLS | SCALAR,
    INT = INTS | SCALAR,
    UINT = UINTS | SCALAR,
    FLOAT = FLOATS | SCALAR,
    INT32 = INT | BITS_32,
    UINT32 = UINT | BITS_32,
    FLOAT32 = FLOAT | BITS_32,
    POINT = FLOATS | BITS_32 | OF_THREE,
    VALUES = PLAIN_VALUES | SHAPE_NOT_IEEE,
};

// What a type is or holds, at any depth.
enum {
    HOLDS_BOOL = 1 << 0,
    HOLDS_USER_BOOL = 1 << 1, // outside a block of built-ins
    HOLDS_RUNTIME_ARRAY = 1 << 2,
    HOLDS_BLOCK = 1 << 3,
    HOLDS_MATRIX = 1 << 4,
    HOLDS_NO_NULL = 1 << 5, // something that has no null constant
    HOLDS_STORAGE_BUFFER_POINTER = 1 << 6,
    HOLDS_WORKGROUP_POINTER = 1 << 7,
    HOLDS_FIXED_POINTER = 1 << 8, // a logical pointer that can never be a variable one
    HOLDS_LOGICAL_POINTER = (1 << 9) - HOLDS_STORAGE_BUFFER_POINTER,
    HOLDS_2_BYTES = 1 << 9, // a scalar of that size
    HOLDS_4_BYTES = 1 << 10,
    HOLDS_8_BYTES = 1 << 11,
    HOLDS_LAYOUT = 1 << 12, // a decoration of explicit layout

    // These are also seen through pointers, other than those that are declared forward.
    HOLDS_STORAGE_ONLY_8 = 1 << 13,
    HOLDS_STORAGE_ONLY_16 = 1 << 14,
    HOLDS_IMAGE_OR_SAMPLER = 1 << 15,
    HOLDS_ACCELERATION_STRUCTURE = 1 << 16,
    HOLDS_COOPERATIVE = 1 << 17,
    HOLDS_ADDRESS = 1 << 18,
    HOLDS_NOT_IEEE = 1 << 19,
    HOLDS_THROUGH_POINTERS = (1 << 20) - HOLDS_STORAGE_ONLY_8,
};

static inline bool fits(const Instruction *type, Pattern pattern) {
    return !(type->shape & pattern);
}

static inline bool holds(const Instruction *type, uint32_t any_of) {
    return (type->holds & any_of) != 0;
}

static inline bool is_pointer(const Instruction *type) {
    return type->op == SpvOpTypePointer;
}

static inline bool is_array(const Instruction *type) {
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

static inline bool is_image_or_sampler(const Instruction *type) {
    return type->op == SpvOpTypeImage || type->op == SpvOpTypeSampler ||
           type->op == SpvOpTypeSampledImage;
}

// SpvStorageClassMax for what is no pointer.
static inline SpvStorageClass storage_of(const Instruction *type) {
    return is_pointer(type) ? (SpvStorageClass)word(type, POINTER_STORAGE) : SpvStorageClassMax;
}

static inline bool is_input_or_output(SpvStorageClass storage) {
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

static inline bool may_be_shared(SpvStorageClass storage) {
    return storage == SpvStorageClassUniform || storage == SpvStorageClassWorkgroup ||
           storage == SpvStorageClassCrossWorkgroup || storage == SpvStorageClassGeneric ||
           storage == SpvStorageClassImage || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

static inline bool holds_cooperative_data(SpvStorageClass storage) {
    return storage == SpvStorageClassWorkgroup || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

static inline bool is_logical_pointer(const Instruction *type) {
    return is_pointer(type) && storage_of(type) != SpvStorageClassPhysicalStorageBuffer;
}

static inline const Instruction *pointee_of(const Instruction *type) {
    return is_pointer(type) ? arg(type, POINTER_POINTEE) : &nothing;
}

static inline const Instruction *element_of(const Instruction *type) {
    return arg(type, COMPOSITE_ELEMENT);
}

// Looks through one array, as of descriptors or of vertices.
static inline const Instruction *unarrayed(const Instruction *type) {
    return is_array(type) ? element_of(type) : type;
}

static inline const Instruction *component_of(const Instruction *type) {
    if (type->shape & SHAPE_MATRIX)
        return element_of(element_of(type));
    return type->shape & (SHAPE_VECTOR | SHAPE_COOPERATIVE) ? element_of(type) : type;
}

// Of a vector; the columns of a matrix; 1 for a scalar, and 0 for anything else.
static inline uint32_t lanes_of(const Instruction *type) {
    return type->shape & (SHAPE_VECTOR | SHAPE_MATRIX) ? word(type, COMPOSITE_LENGTH)
                                                       : (type->shape & SHAPE_SCALAR) != 0;
}

static inline uint32_t rows_of(const Instruction *matrix) {
    return lanes_of(element_of(matrix));
}

// 0 for what is not made of numbers.
static inline uint32_t width_of(const Instruction *type) {
    return (type->shape & SHAPE_WIDTH) / SHAPE_8_BITS * 8;
}

// The type of a part, or `nothing` if the type has no parts or a struct has no such member.
static inline const Instruction *part_of(const Instruction *type, uint64_t index) {
    if (type->op == SpvOpTypeStruct)
        return index < type->count ? arg(type, (uint32_t)index) : &nothing;
    bool has_parts = is_array(type) || (type->shape & SHAPE_FORM & ~SHAPE_SCALAR);
    return has_parts ? element_of(type) : &nothing;
}

static inline bool is_composite(const Instruction *type) {
    return type->op == SpvOpTypeStruct || part_of(type, 0) != &nothing;
}

// Whether the number of parts is known.
static inline bool part_count(const Instruction *type, uint64_t *count) {
    if (type->op == SpvOpTypeArray)
        return integer_value(arg(type, COMPOSITE_LENGTH), count);
    *count = type->op == SpvOpTypeStruct ? type->count : lanes_of(type);
    return type->op == SpvOpTypeStruct || (type->shape & (SHAPE_VECTOR | SHAPE_MATRIX));
}

static inline bool is_array_of(const Instruction *type, uint64_t length, Pattern elements) {
    return type->op == SpvOpTypeArray && fits(element_of(type), elements) &&
           value_or(arg(type, COMPOSITE_LENGTH), 0) == length;
}

// 64 bits, in one unsigned integer or in two.
static inline bool is_handle(const Instruction *type) {
    return fits(type, UINT | BITS_64) || fits(type, UINTS | BITS_32 | OF_TWO);
}

// The image type of an image or of a sampled one.
static inline const Instruction *image_within(const Instruction *type) {
    return type->op == SpvOpTypeSampledImage ? arg(type, 0) : type;
}
