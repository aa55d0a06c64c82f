// Where values lie in memory: as a module declares it, and as each set of packing rules would.
#pragma once

#include "ir/core/operands.h"
#include "ir/eval/constant_values.h"

// Sizes stop growing here, far above any that a 32-bit offset can reach, so they never wrap.
#define LAYOUT_MAX_SIZE ((uint64_t)1 << 48)

typedef enum LayoutRules {
    RULES_STD140,
    RULES_STD430,
    RULES_SCALAR,
    RULES_METAL, // std430, except that a 3-vector is as large as a 4-vector and a bool is a byte
    RULES_COUNT,
} LayoutRules;

// Remembers what it has worked out, in the scratch arena. Make one per pass.
typedef struct Layouts {
    Module *module;
    ConstantEvaluator constants;
    InstMap declared, locations, packed[RULES_COUNT];
} Layouts;

Layouts layouts_create(Module *module);

// The elements of an array with specialization constants at their defaults; 0 for a runtime array
// and for a length that cannot be worked out.
uint64_t array_default_length(Layouts *layouts, const Inst *array_type);

// The declared layout

// A type, with what it inherits from the struct member that it is part of. For a whole struct or
// variable, `(Placed){.type = type}` is enough.
typedef struct Placed {
    Inst *type;
    uint32_t offset;        // within what it was taken from
    uint32_t matrix_stride; // 0 where there is no matrix
    bool row_major;         // for a vector: it is a column of such a matrix
} Placed;

Placed placed_member(Layouts *layouts, const Inst *struct_type, uint32_t member);
// The bytes from one element, column or component to the next.
uint32_t placed_stride(Placed composite);
// A member, element, column or component.
Placed placed_part(Layouts *layouts, Placed composite, uint32_t index);
// Up to the last byte in use, so without padding at the end. A runtime array counts as empty.
uint64_t placed_size(Layouts *layouts, Placed placed);
// Whether every Offset, ArrayStride and MatrixStride that it needs is there, and it holds only
// numbers and physical pointers, each at a multiple of its size.
bool placed_is_complete(Layouts *layouts, Placed placed);

// The layout by rules. Of the decorations, only RowMajor counts.

typedef struct Packed {
    uint64_t size; // a runtime array counts as empty
    uint32_t align;
    uint64_t stride;         // of an array's elements, or of a matrix's columns or rows
    const uint64_t *offsets; // of a struct's members
} Packed;

// `row_major` is for a matrix or an array of them. What has no bytes, such as an image, has size 0.
Packed packed_layout(Layouts *layouts, LayoutRules rules, const Inst *type, bool row_major);

// Whether the declared offsets and strides are exactly those that the rules give.
bool placed_follows_rules(Layouts *layouts, LayoutRules rules, Placed placed);

// How many interface locations a type takes.
uint64_t type_location_count(Layouts *layouts, const Inst *type);
