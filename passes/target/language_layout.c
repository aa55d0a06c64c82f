// The layouts of GLSL, ESSL and HLSL.
#include "passes/target/layouts.h"

enum { REGISTER_BYTES = 16 };

static Placed block_of(const Inst *variable) {
    return (Placed){.type = buffer_block_type(variable)};
}

bool buffer_suits_essl(TargetLayouts *known, const Inst *variable) {
    Layouts *layouts = known->layouts;
    return placed_follows_rules(layouts, RULES_STD140, block_of(variable)) ||
           (buffer_is_storage(variable) &&
            placed_follows_rules(layouts, RULES_STD430, block_of(variable)));
}

static bool members_are_aligned(Layouts *layouts, LayoutRules rules, const Inst *block) {
    uint64_t end = 0;
    for (uint32_t at = 0; at < block->operand_count; at++) {
        Placed member = placed_member(layouts, block, at);
        Packed packed = packed_layout(layouts, rules, member.type, member.row_major);
        if (member.offset < end || (packed.align && member.offset % packed.align) ||
            !placed_follows_rules(layouts, rules, member))
            return false;
        end = member.offset + packed.size;
    }
    return true;
}

bool buffer_suits_glsl(TargetLayouts *known, const Inst *variable) {
    Layouts *layouts = known->layouts;
    const Inst *block = buffer_block_type(variable);
    return members_are_aligned(layouts, RULES_STD140, block) ||
           (buffer_is_storage(variable) && members_are_aligned(layouts, RULES_STD430, block));
}

// Where a cbuffer puts a member that may start at `end`.
static uint64_t cbuffer_offset(Layouts *layouts, Placed member, uint64_t end) {
    if (!type_is_scalar(member.type) && member.type->op != SpvOpTypeVector)
        return round_up(end, REGISTER_BYTES);
    uint32_t bytes = type_width(member.type) / 8;
    uint64_t offset = round_up(end, bytes ? bytes : sizeof(uint64_t));
    bool straddles = offset % REGISTER_BYTES + placed_size(layouts, member) > REGISTER_BYTES;
    return straddles ? round_up(offset, REGISTER_BYTES) : offset;
}

static bool is_cbuffer_struct(TargetLayouts *known, const Inst *type, bool may_have_gaps);

static bool is_cbuffer_member(TargetLayouts *known, Placed placed) {
    Layouts *layouts = known->layouts;
    while (type_is_array(placed.type) || placed.type->op == SpvOpTypeMatrix) {
        if (placed.type->op == SpvOpTypeMatrix)
            return placed.matrix_stride % REGISTER_BYTES == 0;
        Placed element = placed_part(layouts, placed, 0);
        if (placed_stride(placed) != round_up(placed_size(layouts, element), REGISTER_BYTES))
            return false;
        placed = element;
    }
    if (placed.type->op != SpvOpTypeStruct || inst_map_get(&known->cbuffer_structs, placed.type))
        return true;
    if (!is_cbuffer_struct(known, placed.type, false))
        return false;
    inst_map_set(&known->cbuffer_structs, placed.type, placed.type);
    return true;
}

static bool is_cbuffer_struct(TargetLayouts *known, const Inst *type, bool may_have_gaps) {
    Layouts *layouts = known->layouts;
    uint64_t end = 0;
    for (uint32_t at = 0; at < type->operand_count; at++) {
        Placed member = placed_member(layouts, type, at);
        uint64_t earliest = may_have_gaps && member.offset > end ? member.offset : end;
        if (member.offset != cbuffer_offset(layouts, member, earliest) ||
            !is_cbuffer_member(known, member))
            return false;
        end = member.offset + placed_size(layouts, member);
        if (type_without_arrays(member.type)->op == SpvOpTypeStruct)
            end = round_up(end, REGISTER_BYTES);
    }
    return true;
}

bool block_suits_cbuffer(TargetLayouts *known, const Inst *block) {
    return block->op != SpvOpTypeStruct || is_cbuffer_struct(known, block, true);
}

// SPIRV-Cross counts one dimension too many when it copies a whole array from or to a byte buffer.
static bool copies_array(const Inst *variable) {
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (use->def != variable && type_is_array(pointer_pointee(use->def)))
            return true;
    return false;
}

bool buffer_suits_hlsl(TargetLayouts *known, const Inst *variable) {
    return buffer_is_storage(variable) ? !copies_array(variable)
                                       : block_suits_cbuffer(known, buffer_block_type(variable));
}
