// Works out how a type lies in cells and in bytes.
#include "ir/interpret/machine.h"

#include "ir/core/annotations.h"
#include "ir/core/features.h"

static uint32_t capped_cells(uint64_t count) {
    return count > MAX_CELLS ? MAX_CELLS + 1 : (uint32_t)count;
}

static const Shape *part_shape(Machine *machine, const Inst *type, uint32_t index) {
    const Inst *part = id_operand(machine, type, index);
    if (!inst_has(part, TRAIT_TYPE) || !slot_of(machine, part)->shape)
        machine_refuse(machine, type);
    return slot_of(machine, part)->shape;
}

static Leaf pointer_leaf(const Machine *machine, const Inst *type) {
    SpvStorageClass storage_class = type_storage_class(type);
    if (storage_class != SpvStorageClassPhysicalStorageBuffer &&
        storage_class != SpvStorageClassCrossWorkgroup)
        return (Leaf){LEAF_POINTER, 64};
    bool narrow = module_addressing_model(machine->module) == SpvAddressingModelPhysical32;
    return (Leaf){LEAF_ADDRESS, narrow ? 32 : 64};
}

static Leaf leaf_of(Machine *machine, const Inst *type) {
    if (type->op == SpvOpTypeBool)
        return (Leaf){LEAF_BOOL, 1};
    if (type_is_pointer(type))
        return pointer_leaf(machine, type);
    if (!type_is_scalar(type))
        return (Leaf){type_contains(type, CONTAINS_HANDLE) ? LEAF_HANDLE : LEAF_OPAQUE, 64};
    uint32_t width = type_width(type);
    if (!width || width > 64)
        machine_refuse(machine, type);
    if (type_contains(type, CONTAINS_ODD_NUMBER))
        return (Leaf){LEAF_OPAQUE, (uint8_t)width};
    return (Leaf){type->op == SpvOpTypeInt ? LEAF_INT : LEAF_FLOAT, (uint8_t)width};
}

static uint32_t sequence_length(Machine *machine, const Inst *type) {
    if (type->op != SpvOpTypeArray)
        return type->op == SpvOpTypeRuntimeArray ? 0 : literal(type, 1);
    Cell length = operand_scalar(machine, type, 1);
    if (length.undefined || !length.bits || length.bits > INT32_MAX)
        machine_stop(machine, OUTCOME_UNDEFINED, "an array's length is out of range");
    return (uint32_t)length.bits;
}

static void shape_sequence(Machine *machine, Shape *shape) {
    const Inst *type = shape->type;
    const Shape *element = shape->element = part_shape(machine, type, 0);
    shape->length = sequence_length(machine, type);
    shape->cell_count = capped_cells((uint64_t)shape->length * element->cell_count);
    shape->leaf = element->leaf;
    shape->stride = decoration_value(type, SpvDecorationArrayStride, 0);
    if (!shape->stride)
        shape->stride = element->size;
    shape->size = shape->stride * shape->length;
    shape->alignment = element->alignment;
    if (type->op == SpvOpTypeVector)
        shape->size = shape->alignment = element->size * (shape->length == 3 ? 4 : shape->length);
    if (!shape->alignment)
        machine_refuse(machine, type);
    if (type_is_array(type))
        shape->block_count = element->block_count * (shape->length ? shape->length : 1);
}

static void apply_member_layout(Shape *shape) {
    FOR_EACH_ANNOTATION (annotation, shape->type) {
        if (annotation->member >= shape->length)
            continue;
        Member *member = &shape->members[annotation->member];
        uint32_t value = annotation->word_count ? annotation->words[0] : 0;
        if (annotation->kind == SpvDecorationOffset)
            member->offset = value;
        else if (annotation->kind == SpvDecorationMatrixStride)
            member->matrix_stride = value;
        else if (annotation->kind == SpvDecorationRowMajor)
            member->row_major = type_contains(member->shape->type, CONTAINS_MATRIX);
    }
}

static void shape_struct(Machine *machine, Shape *shape) {
    const Inst *type = shape->type;
    bool packed = has_decoration(type, SpvDecorationCPacked);
    shape->length = type->operand_count;
    shape->members = NEW_ARRAY(machine->arena, Member, shape->length);
    for (uint32_t i = 0; i < shape->length; i++) {
        const Shape *part = part_shape(machine, type, i);
        uint64_t alignment = packed ? 1 : part->alignment;
        shape->members[i] = (Member){.shape = part,
                                     .first_cell = shape->cell_count,
                                     .offset = round_up(shape->size, alignment)};
        shape->cell_count = capped_cells((uint64_t)shape->cell_count + part->cell_count);
        shape->size = shape->members[i].offset + part->size;
        if (alignment > shape->alignment)
            shape->alignment = alignment;
    }
    shape->size = round_up(shape->size, shape->alignment);
    shape->block_count =
        has_decoration(type, SpvDecorationBlock) || has_decoration(type, SpvDecorationBufferBlock);
    apply_member_layout(shape);
}

const Shape *shape_create(Machine *machine, const Inst *type) {
    Shape *shape = NEW(machine->arena, Shape);
    *shape = (Shape){.type = type, .leaf = {LEAF_OPAQUE, 64}, .alignment = 1};
    if (type->op == SpvOpTypeStruct) {
        shape_struct(machine, shape);
    } else if (type_is_composite(type)) {
        shape_sequence(machine, shape);
    } else {
        shape->is_leaf = true;
        shape->cell_count = 1;
        shape->leaf = leaf_of(machine, type);
        shape->size = shape->alignment = (shape->leaf.width + 7U) / 8;
    }
    Numeric numeric;
    if (numeric_shape(type, &numeric) && numeric_lane_count(&numeric) == shape->cell_count) {
        shape->rows = numeric.rows;
        shape->columns = numeric.columns;
    }
    return shape;
}
