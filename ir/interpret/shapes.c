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

static uint32_t size_operand(Machine *machine, Shape *shape, uint32_t index) {
    Cell size = operand_scalar(machine, shape->type, index);
    shape->sources |= size.sources;
    if (size.undefined || !size.bits || size.bits > INT32_MAX) {
        note_trouble(machine, size.sources);
        machine_stop(machine, OUTCOME_UNDEFINED, "an array's length is out of range");
    }
    machine->trace->sizes_accepted++;
    return (uint32_t)size.bits;
}

static uint32_t matrix_length(Machine *machine, Shape *shape) {
    enum { MATRIX_SCOPE = 1, MATRIX_ROWS, MATRIX_COLUMNS };
    const uint32_t *size = machine->workgroup_size;
    uint64_t holders = size[0] ? (uint64_t)size[0] * size[1] * size[2] : subgroup_size(machine);
    if (operand_scalar(machine, shape->type, MATRIX_SCOPE).bits != SpvScopeWorkgroup &&
        holders > subgroup_size(machine))
        holders = subgroup_size(machine);
    shape->matrix_rows = size_operand(machine, shape, MATRIX_ROWS);
    shape->matrix_columns = size_operand(machine, shape, MATRIX_COLUMNS);
    uint64_t elements = (uint64_t)shape->matrix_rows * shape->matrix_columns;
    if (elements > MAX_CELLS || holders > MAX_INVOCATIONS) {
        note_trouble(machine, shape->sources | machine->workgroup_size_sources);
        machine_stop(machine, OUTCOME_UNSUPPORTED, "its values need too much memory");
    }
    shape->holders = (uint32_t)holders;
    machine->has_matrices = true;
    return (uint32_t)(round_up(elements, holders) / holders);
}

static uint32_t sequence_length(Machine *machine, Shape *shape) {
    switch (shape->type->op) {
    case SpvOpTypeArray:
    case SpvOpTypeVectorIdEXT: return size_operand(machine, shape, 1);
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV: return matrix_length(machine, shape);
    case SpvOpTypeRuntimeArray: return 0;
    default: return literal(shape->type, 1);
    }
}

// Its fields are words.
static void shape_tensor(Machine *machine, Shape *shape) {
    Shape *field = NEW(machine->arena, Shape);
    *field = (Shape){.type = shape->type,
                     .cell_count = 1,
                     .leaf = LEAF_U32,
                     .is_leaf = true,
                     .size = 4,
                     .alignment = 4};
    shape->element = field;
    shape->length = shape->cell_count = TENSOR_CELLS;
}

static void shape_sequence(Machine *machine, Shape *shape) {
    const Inst *type = shape->type;
    const Shape *element = shape->element = part_shape(machine, type, 0);
    shape->length = sequence_length(machine, shape);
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
        else if (annotation->kind == SpvDecorationVolatile)
            member->is_volatile = true;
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
    // An explicit layout may be tighter or looser than C's.
    if (any_member_has_decoration(type, SpvDecorationOffset))
        shape->size = round_up(placed_size(&machine->layouts, (Placed){.type = (Inst *)type}),
                               shape->alignment);
}

const Shape *shape_create(Machine *machine, const Inst *type) {
    Shape *shape = NEW(machine->arena, Shape);
    *shape = (Shape){.type = type, .leaf = {LEAF_OPAQUE, 64}, .alignment = 1};
    if (type->op == SpvOpTypeStruct) {
        shape_struct(machine, shape);
    } else if (type->op == SpvOpTypeTensorLayoutNV || type->op == SpvOpTypeTensorViewNV) {
        shape_tensor(machine, shape);
    } else if (type_is_composite(type) || type_contains(type, CONTAINS_COOPERATIVE)) {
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
