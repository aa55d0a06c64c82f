// Which buffer layouts WGSL can declare, and both of WebGPU's SPIR-V readers therefore get right.
//
// WGSL can put padding between members, but fixes every alignment and stride, and has no row-major
// matrices. The readers transpose a square one where it is loaded, but naga does not in a store,
// within an aggregate or an array of arrays, or where a variable picks the column. Tint also
// transposes the elements of any array that is accessed whole beside one, and aborts on its length.
#include "ir/core/ir.h"
#include "passes/target/layouts.h"

enum { UNIFORM_ALIGN = 16 };

// A type as WGSL lays it out, given its declared offsets.
typedef struct Extent {
    uint64_t size;
    uint32_t align;
    bool suits;
    bool has_row_major;
    bool has_gaps; // beyond those that alignment makes
} Extent;

typedef struct Measurer {
    Layouts *layouts;
    InstMap *measured;
    bool is_uniform;
} Measurer;

static Extent measure(Measurer *measurer, Placed placed);

static Extent measure_struct(Measurer *measurer, const Inst *type) {
    Extent *whole = inst_map_get(measurer->measured, type);
    if (whole)
        return *whole;
    whole = NEW(measurer->layouts->module->scratch, Extent);
    *whole = (Extent){.align = 1, .suits = type->operand_count > 0};
    uint64_t first_free = 0;
    for (uint32_t index = 0; index < type->operand_count; index++) {
        Placed placed = placed_member(measurer->layouts, type, index);
        Extent member = measure(measurer, placed);
        uint32_t unit = measurer->is_uniform && type_is_aggregate(placed.type) ? UNIFORM_ALIGN : 1;
        whole->suits &= member.suits && placed.offset >= first_free &&
                        placed.offset % member.align == 0 && placed.offset % unit == 0;
        whole->has_row_major |= member.has_row_major;
        whole->has_gaps |= member.has_gaps || placed.offset != round_up(whole->size, member.align);
        first_free = placed.offset + round_up(member.size, unit);
        if (placed.offset + member.size > whole->size)
            whole->size = placed.offset + member.size;
        if (member.align > whole->align)
            whole->align = member.align;
    }
    whole->size = round_up(whole->size, whole->align);
    inst_map_set(measurer->measured, type, whole);
    return *whole;
}

static Extent measure(Measurer *measurer, Placed placed) {
    const Inst *type = placed.type;
    if (type->op == SpvOpTypeStruct)
        return measure_struct(measurer, type);
    if (!type_is_array(type) && type->op != SpvOpTypeMatrix) {
        Packed packed = packed_layout(measurer->layouts, RULES_STD430, type, false);
        return (Extent){.size = packed.size, .align = packed.align, .suits = true};
    }
    Extent extent = measure(measurer, placed_part(measurer->layouts, placed, 0));
    uint32_t stride = type_is_array(type) ? placed_stride(placed) : placed.matrix_stride;
    extent.suits &= stride == round_up(extent.size, extent.align) &&
                    (!measurer->is_uniform || stride % UNIFORM_ALIGN == 0);
    uint64_t count = type->op == SpvOpTypeArray ? array_default_length(measurer->layouts, type)
                                                : type_element_count(type);
    if (type->op == SpvOpTypeMatrix && placed.row_major) {
        extent.has_row_major = true;
        extent.suits &= count == type_lane_count(type_element(type, 0));
    }
    if (type_is_array(type) && type_is_array(type_element(type, 0)) && placed.row_major)
        extent.suits = false;
    bool is_huge = stride && count > LAYOUT_MAX_SIZE / stride;
    extent.size = is_huge ? LAYOUT_MAX_SIZE : stride * (count ? count : 1);
    return extent;
}

static Measurer measurer_for(TargetLayouts *known, bool is_uniform) {
    return (Measurer){known->layouts, &known->wgsl_extents[is_uniform], is_uniform};
}

static bool readers_transpose(Measurer *measurer, const Operand *use) {
    if (!use_is_direct_access(use))
        return false;
    PointerPath path = pointer_path(use->def);
    Placed placed = {.type = variable_store_type(path.root)};
    for (uint32_t at = 0; at < path.count; at++) {
        uint32_t member = 0;
        if (placed.type->op == SpvOpTypeStruct)
            constant_index(path.indices[at], &member);
        if (placed.row_major && placed.type->op == SpvOpTypeMatrix &&
            !is_constant(path.indices[at]))
            return false;
        placed = placed_part(measurer->layouts, placed, member);
    }
    if (use->user->op == SpvOpArrayLength)
        return false;
    if (type_is_aggregate(placed.type))
        return !type_is_array(placed.type) && !measure(measurer, placed).has_row_major;
    return !placed.row_major || use->user->op == SpvOpLoad;
}

// WGSL has no vector of atomics.
static bool is_atomic_on_lane(const Operand *use) {
    if (!inst_has(use->user, TRAIT_ATOMIC))
        return false;
    PointerPath path = pointer_path(use->def);
    const Inst *type = variable_store_type(path.root);
    for (uint32_t at = 0; at + 1 < path.count; at++)
        type = type_at_index(type, path.indices[at]);
    return type->op == SpvOpTypeVector;
}

static Extent measure_buffer(TargetLayouts *known, const Inst *variable) {
    Measurer measurer = measurer_for(known, !buffer_is_storage(variable));
    return measure_struct(&measurer, buffer_block_type(variable));
}

bool buffer_suits_webgpu(TargetLayouts *known, const Inst *variable) {
    Measurer measurer = measurer_for(known, !buffer_is_storage(variable));
    Extent extent = measure_buffer(known, variable);
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (is_atomic_on_lane(use) || (extent.has_row_major && !readers_transpose(&measurer, use)))
            return false;
    return extent.suits;
}

bool buffer_is_gapless_in_webgpu(TargetLayouts *known, const Inst *variable) {
    return !measure_buffer(known, variable).has_gaps;
}

Packed webgpu_packing(TargetLayouts *known, Placed placed) {
    Measurer measurer = measurer_for(known, false);
    Extent extent = measure(&measurer, placed);
    return (Packed){.size = extent.size, .align = extent.align};
}

uint64_t webgpu_binding_size(TargetLayouts *known, const Inst *block) {
    Measurer measurer = measurer_for(known, false);
    return measure_struct(&measurer, block).size;
}
