#include "ir/analysis/layout.h"

#include "ir/core/annotations.h"

enum { POINTER_BYTES = 8, STD140_ALIGN = 16 };

// What a struct's decorations say, read in one walk.
typedef struct DeclaredStruct {
    Placed *members;
    uint64_t size;
    bool is_complete;
} DeclaredStruct;

typedef struct PackedStruct {
    Packed packed;
    bool is_as_declared;
} PackedStruct;

Layouts layouts_create(Module *module) {
    InstMap empty = inst_map_create(module);
    Layouts layouts = {
        .module = module, .declared = empty, .constants.values = empty, .locations = empty};
    for (uint32_t rules = 0; rules < RULES_COUNT; rules++)
        layouts.packed[rules] = empty;
    return layouts;
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t capped_sum(uint64_t a, uint64_t b) {
    return a + b < LAYOUT_MAX_SIZE ? a + b : LAYOUT_MAX_SIZE;
}

static uint64_t capped_product(uint64_t a, uint64_t b) {
    return b && a > LAYOUT_MAX_SIZE / b ? LAYOUT_MAX_SIZE : a * b;
}

uint64_t array_default_length(Layouts *layouts, const Inst *array_type) {
    uint64_t length = 0;
    if (array_type->op == SpvOpTypeArray)
        constant_lane_bits(&layouts->constants, array_length(array_type), 0, &length);
    return length;
}

static uint32_t scalar_bytes(const Inst *type) {
    return type_is_pointer(type) ? POINTER_BYTES : type_width(type) / 8;
}

static const DeclaredStruct *declared_struct(Layouts *layouts, const Inst *type) {
    DeclaredStruct *declared = inst_map_get(&layouts->declared, type);
    if (declared)
        return declared;
    Arena *scratch = layouts->module->scratch;
    declared = NEW(scratch, DeclaredStruct);
    declared->members = NEW_ARRAY(scratch, Placed, type->operand_count);
    bool *has_offset = NEW_ARRAY(scratch, bool, type->operand_count);
    FOR_EACH_ANNOTATION (annotation, type) {
        if (annotation->member >= type->operand_count)
            continue;
        Placed *member = &declared->members[annotation->member];
        if (annotation->kind == SpvDecorationOffset) {
            member->offset = annotation->words[0];
            has_offset[annotation->member] = true;
        } else if (annotation->kind == SpvDecorationMatrixStride) {
            member->matrix_stride = annotation->words[0];
        } else if (annotation->kind == SpvDecorationRowMajor) {
            member->row_major = true;
        }
    }

    declared->is_complete = true;
    for (uint32_t index = 0; index < type->operand_count; index++) {
        Placed *member = &declared->members[index];
        member->type = type_element(type, index);
        // HLSL compilers put RowMajor on members that hold no matrix.
        member->row_major &= type_contains(member->type, CONTAINS_MATRIX);
        uint64_t end = capped_sum(member->offset, placed_size(layouts, *member));
        declared->size = larger(declared->size, end);
        declared->is_complete &= has_offset[index] && placed_is_complete(layouts, *member);
    }
    inst_map_set(&layouts->declared, type, declared);
    return declared;
}

Placed placed_member(Layouts *layouts, const Inst *struct_type, uint32_t member) {
    return declared_struct(layouts, struct_type)->members[member];
}

uint32_t placed_stride(Placed composite) {
    if (type_is_array(composite.type))
        return decoration_value(composite.type, SpvDecorationArrayStride, 0);
    bool is_matrix = composite.type->op == SpvOpTypeMatrix;
    return is_matrix != composite.row_major ? composite.matrix_stride
                                            : scalar_bytes(composite.type);
}

Placed placed_part(Layouts *layouts, Placed composite, uint32_t index) {
    if (composite.type->op == SpvOpTypeStruct)
        return placed_member(layouts, composite.type, index);
    Placed part = composite;
    part.type = type_element(composite.type, 0);
    part.offset = index * placed_stride(composite);
    return part;
}

uint64_t placed_size(Layouts *layouts, Placed placed) {
    const Inst *type = placed.type;
    if (type->op == SpvOpTypeStruct)
        return declared_struct(layouts, type)->size;
    if (!type_is_composite(type))
        return scalar_bytes(type);
    uint64_t count =
        type_is_array(type) ? array_default_length(layouts, type) : type_element_count(type);
    if (!count)
        return 0;
    uint64_t last_size = placed_size(layouts, placed_part(layouts, placed, 0));
    return capped_sum(capped_product(count - 1, placed_stride(placed)), last_size);
}

bool placed_is_complete(Layouts *layouts, Placed placed) {
    // Whatever steps lead to a number must keep it from straddling a word.
    uint32_t steps = placed.offset;
    while (placed.type->op != SpvOpTypeStruct && type_is_composite(placed.type)) {
        if (!placed_stride(placed))
            return false;
        steps |= placed_stride(placed);
        placed = placed_part(layouts, placed, 0);
    }
    if (placed.type->op == SpvOpTypeStruct)
        return declared_struct(layouts, placed.type)->is_complete;
    if (type_contains(placed.type, CONTAINS_LOGICAL_POINTER | CONTAINS_ODD_NUMBER))
        return false;
    uint32_t bytes = scalar_bytes(placed.type);
    return bytes && steps % bytes == 0;
}

// The layout by rules

static Packed packed_vector(LayoutRules rules, const Inst *component, uint32_t count) {
    uint32_t bytes = scalar_bytes(component);
    if (component->op == SpvOpTypeBool)
        bytes = rules == RULES_METAL ? 1 : 4;
    uint32_t padded = count == 3 ? 4 : count;
    return (Packed){.size = (uint64_t)bytes * (rules == RULES_METAL ? padded : count),
                    .align = (uint32_t)larger(1, rules == RULES_SCALAR ? bytes : bytes * padded)};
}

static Packed packed_array(LayoutRules rules, Packed element, uint64_t count) {
    uint32_t align = (uint32_t)larger(element.align, rules == RULES_STD140 ? STD140_ALIGN : 1);
    uint64_t stride = round_up(element.size, align);
    return (Packed){.size = capped_product(stride, count), .align = align, .stride = stride};
}

static const PackedStruct *packed_struct(Layouts *layouts, LayoutRules rules, const Inst *type) {
    PackedStruct *result = inst_map_get(&layouts->packed[rules], type);
    if (result)
        return result;
    uint64_t *offsets = NEW_ARRAY(layouts->module->scratch, uint64_t, type->operand_count);
    result = NEW(layouts->module->scratch, PackedStruct);
    result->is_as_declared = true;
    uint64_t end = 0;
    uint32_t align = rules == RULES_STD140 ? STD140_ALIGN : 1;
    for (uint32_t index = 0; index < type->operand_count; index++) {
        Placed declared = placed_member(layouts, type, index);
        Packed member = packed_layout(layouts, rules, declared.type, declared.row_major);
        offsets[index] = round_up(end, member.align);
        end = capped_sum(offsets[index], member.size);
        align = (uint32_t)larger(align, member.align);
        result->is_as_declared &=
            declared.offset == offsets[index] && placed_follows_rules(layouts, rules, declared);
    }
    result->packed = (Packed){.size = round_up(end, align), .align = align, .offsets = offsets};
    inst_map_set(&layouts->packed[rules], type, result);
    return result;
}

Packed packed_layout(Layouts *layouts, LayoutRules rules, const Inst *type, bool row_major) {
    if (type->op == SpvOpTypeStruct)
        return packed_struct(layouts, rules, type)->packed;
    if (type_is_array(type)) {
        Packed element = packed_layout(layouts, rules, type_element(type, 0), row_major);
        return packed_array(rules, element, array_default_length(layouts, type));
    }
    if (type->op != SpvOpTypeMatrix)
        return packed_vector(rules, type_scalar(type), type_lane_count(type));
    uint32_t columns = type_element_count(type);
    uint32_t rows = type_lane_count(type_element(type, 0));
    Packed vector = packed_vector(rules, type_scalar(type), row_major ? columns : rows);
    return packed_array(rules, vector, row_major ? rows : columns);
}

bool placed_follows_rules(Layouts *layouts, LayoutRules rules, Placed placed) {
    const Inst *type = placed.type;
    if (type->op == SpvOpTypeStruct)
        return packed_struct(layouts, rules, type)->is_as_declared;
    if (!type_is_array(type) && type->op != SpvOpTypeMatrix)
        return true;
    uint64_t stride = packed_layout(layouts, rules, type, placed.row_major).stride;
    if (type->op == SpvOpTypeMatrix)
        return placed.matrix_stride == stride;
    return placed_stride(placed) == stride &&
           placed_follows_rules(layouts, rules, placed_part(layouts, placed, 0));
}

uint64_t type_location_count(Layouts *layouts, const Inst *type) {
    if (type_is_array(type) || type->op == SpvOpTypeMatrix) {
        uint64_t count =
            type_is_array(type) ? array_default_length(layouts, type) : type_element_count(type);
        return capped_product(count, type_location_count(layouts, type_element(type, 0)));
    }
    if (type->op != SpvOpTypeStruct)
        return type_width(type) == 64 && type_lane_count(type) > 2 ? 2 : 1;
    uint64_t *count = inst_map_get(&layouts->locations, type);
    if (!count) {
        count = NEW(layouts->module->scratch, uint64_t);
        for (uint32_t member = 0; member < type->operand_count; member++)
            *count = capped_sum(*count, type_location_count(layouts, type_element(type, member)));
        inst_map_set(&layouts->locations, type, count);
    }
    return *count;
}
