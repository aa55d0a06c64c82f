// Sums up each type as it is declared, for the questions of words/shapes.h.
#include "ir/validate/rules/chapters.h"

static uint32_t width_shape(uint32_t width) {
    return width >= 8 && width <= 64 && is_power_of_two(width) ? width / 8 * SHAPE_8_BITS : 0;
}

static uint32_t size_held(uint32_t width) {
    return width == 16   ? HOLDS_2_BYTES
           : width == 32 ? HOLDS_4_BYTES
           : width == 64 ? HOLDS_8_BYTES
                         : 0;
}

static void sum_up_number(const Checker *checker, Instruction *type) {
    uint32_t width = word(type, NUMBER_WIDTH);
    bool is_int = type->op == SpvOpTypeInt;
    type->shape = SHAPE_SCALAR | width_shape(width) |
                  (!is_int                         ? SHAPE_FLOAT
                   : word(type, NUMBER_SIGNEDNESS) ? SHAPE_SIGNED
                                                   : SHAPE_UNSIGNED);
    type->holds = size_held(width);
    if (!is_int && type->count > NUMBER_ENCODING) {
        type->shape |= SHAPE_NOT_IEEE;
        type->holds |= HOLDS_NOT_IEEE;
    } else if (!ENABLES(checker, Shader)) {
        return;
    } else if (width == 8 && !ENABLES(checker, Int8)) {
        type->holds |= HOLDS_STORAGE_ONLY_8;
    } else if (width == 16 && !(is_int ? ENABLES(checker, Int16) : ENABLES(checker, Float16))) {
        type->holds |= HOLDS_STORAGE_ONLY_16;
    }
}

static uint32_t vector_form(uint32_t lanes) {
    return lanes <= 2   ? SHAPE_TWO
           : lanes == 3 ? SHAPE_THREE
           : lanes == 4 ? SHAPE_FOUR
           : lanes == 8 ? SHAPE_EIGHT
                        : SHAPE_SIXTEEN;
}

static void sum_up_pointer(Checker *checker, Instruction *type) {
    SpvStorageClass storage = storage_of(type);
    const Instruction *pointee = pointee_of(type);
    type->holds = HOLDS_8_BYTES;
    switch (storage) {
    case SpvStorageClassPhysicalStorageBuffer: type->holds |= HOLDS_ADDRESS | HOLDS_NO_NULL; break;
    case SpvStorageClassStorageBuffer: type->holds |= HOLDS_STORAGE_BUFFER_POINTER; break;
    case SpvStorageClassWorkgroup: type->holds |= HOLDS_WORKGROUP_POINTER; break;
    default: type->holds |= HOLDS_FIXED_POINTER; break;
    }
    if (!is(type, IS_FORWARD_POINTER))
        type->holds |= pointee->holds & HOLDS_THROUGH_POINTERS;
    if (forbids_layout(checker, storage) &&
        (holds(pointee, HOLDS_LAYOUT) || decorated(type, layout_decorations())))
        type->holds |= HOLDS_LAYOUT;
    if (stages_of_storage(checker, storage) != ALL_STAGES ||
        (checker->is_vulkan && !is_logical_pointer(type)))
        type->facts |= IS_WATCHED;
}

static void sum_up_struct(Checker *checker, Instruction *type) {
    uint32_t depth = 0;
    FOR_EACH_ARG (member, at, type) {
        type->holds |= member->holds;
        if (member->op == SpvOpTypeStruct && member->details->struct_depth > depth)
            depth = member->details->struct_depth;
    }
    details_for(checker, type)->struct_depth = depth + 1;
    if (is_block(type))
        type->holds |= HOLDS_BLOCK;
    if (decorated(type, DECORATION(BuiltIn)))
        type->holds &= ~(uint32_t)HOLDS_USER_BOOL;
}

static void sum_up_parts(Checker *checker, Instruction *type) {
    const Instruction *part = element_of(type);
    uint32_t lanes = part->shape & ~(uint32_t)SHAPE_FORM,
             held = part->holds & ~(uint32_t)HOLDS_LAYOUT;
    switch (type->op) {
    case SpvOpTypeBool:
        type->shape = SHAPE_BOOL | SHAPE_SCALAR;
        type->holds = HOLDS_BOOL | HOLDS_USER_BOOL;
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: sum_up_number(checker, type); break;
    case SpvOpTypeVector:
        type->shape = lanes | vector_form(word(type, COMPOSITE_LENGTH));
        type->holds = held;
        break;
    case SpvOpTypeMatrix:
        type->shape = lanes | SHAPE_MATRIX;
        type->holds = held | HOLDS_MATRIX;
        break;
    case SpvOpTypeCooperativeMatrixKHR:
        type->shape = lanes | SHAPE_COOPERATIVE;
        type->holds = held | HOLDS_COOPERATIVE;
        break;
    case SpvOpTypeArray: type->holds = part->holds; break;
    case SpvOpTypeRuntimeArray:
        type->holds = part->holds | HOLDS_RUNTIME_ARRAY | HOLDS_NO_NULL;
        break;
    case SpvOpTypeStruct: sum_up_struct(checker, type); break;
    case SpvOpTypePointer: sum_up_pointer(checker, type); break;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
        type->holds = (held & HOLDS_THROUGH_POINTERS) | HOLDS_IMAGE_OR_SAMPLER | HOLDS_NO_NULL;
        break;
    case SpvOpTypeAccelerationStructureKHR:
        type->holds = HOLDS_ACCELERATION_STRUCTURE | HOLDS_NO_NULL;
        break;
    case SpvOpTypeFunction:
        type->holds = HOLDS_NO_NULL;
        watch_uses(checker, type);
        break;
    default: type->holds = HOLDS_NO_NULL; break;
    }
}

void sum_up_type(Checker *checker, Instruction *type) {
    if (type->op == SpvOpTypeForwardPointer) {
        if (is_pointer(type->ids[0]))
            sum_up_pointer(checker, type->ids[0]);
        return;
    }
    sum_up_parts(checker, type);
    if (holds(type, HOLDS_STORAGE_ONLY_8 | HOLDS_STORAGE_ONLY_16))
        type->shape |= SHAPE_STORAGE_ONLY;
    if (!is_pointer(type) && decorated(type, layout_decorations()))
        type->holds |= HOLDS_LAYOUT;
    FOR_EACH_ARG (part, at, type)
        if (part->depth >= type->depth && !is(type, IS_FORWARD_POINTER))
            type->depth = part->depth + 1;
    if (type->depth > MAX_TYPE_DEPTH)
        give_up(checker, type, "types", "that are nested this deep");
}

bool have_same_parts(Checker *checker, const Instruction *a, const Instruction *b) {
    if (a->op != b->op || a->count != b->count ||
        (a->op != SpvOpTypeArray && a->op != SpvOpTypeStruct) || !spend(checker, a->count))
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->ids[i] != b->ids[i] && !have_same_parts(checker, a->ids[i], b->ids[i]))
            return false;
    return true;
}
