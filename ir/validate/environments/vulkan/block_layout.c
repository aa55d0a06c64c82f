// Offsets and strides in memory that the host or other shaders see.
#include "ir/validate/environments/vulkan/vulkan.h"

typedef enum Packing { SCALAR_PACKING, STANDARD_PACKING, EXTENDED_PACKING, PACKING_COUNT } Packing;

struct BlockLayout {
    uint64_t size;
    uint32_t alignment; // 0 until it is known
    // Bit n: if the type starts n bytes past a multiple of 16, a vector in it straddles one.
    uint16_t straddles;
};

typedef struct Layouter {
    Checker *checker;
    Packing packing;
    bool is_relaxed; // vectors are aligned as their components are
    Breach found;
} Layouter;

static const BlockLayout unknown = {0, 1, 0};

static BlockLayout refuse(Layouter *layouter, const char *rule, const Instruction *type,
                          const char *why) {
    static const char *const names[] = {"scalar", "standard", "extended"};
    if (!layouter->found)
        layouter->found =
            breach(layouter->checker, "%s in %%%u, %s, by the %s%s layout", rule, type->id, why,
                   layouter->is_relaxed ? "relaxed " : "", names[layouter->packing]);
    return unknown;
}

static uint16_t shifted(uint16_t straddles, uint64_t offset) {
    return (uint16_t)((straddles | (uint32_t)straddles << 16) >> offset % 16);
}

static uint32_t vector_alignment(const Layouter *layouter, const Instruction *type,
                                 uint32_t lanes) {
    return width_of(type) / 8 * (layouter->packing == SCALAR_PACKING ? 1 : lanes > 2 ? 4 : lanes);
}

static uint32_t extended(const Layouter *layouter, uint32_t alignment) {
    return layouter->packing == EXTENDED_PACKING && alignment < 16 ? 16 : alignment;
}

static BlockLayout lay_out(Layouter *layouter, const Instruction *type, const Decorations *member);

static BlockLayout lay_out_matrix(Layouter *layouter, const Instruction *type,
                                  const Decorations *member) {
    bool by_rows = member->kinds & DECORATION(RowMajor);
    uint32_t lanes = by_rows ? lanes_of(type) : rows_of(type), line = lanes * width_of(type) / 8;
    uint32_t alignment = extended(layouter, vector_alignment(layouter, type, lanes));
    uint64_t stride = member->stride;
    if (stride && (stride % alignment || stride < line))
        return refuse(layouter, "layout-stride:", type, "the stride is too small or is misaligned");
    return (BlockLayout){by_rows ? (rows_of(type) - 1) * stride + line : lanes_of(type) * stride,
                         alignment, 0};
}

static BlockLayout lay_out_array(Layouter *layouter, const Instruction *type,
                                 const Decorations *member) {
    BlockLayout element = lay_out(layouter, element_of(type), member);
    uint64_t stride = type->details->own.stride, count = 0;
    BlockLayout layout = {0, extended(layouter, element.alignment), element.straddles};
    if (!stride)
        return refuse(layouter, "layout-missing:", type, "an ArrayStride is needed");
    // The sizes that spirv-val computes wrap around.
    if (stride > INT32_MAX ||
        (part_count(type, &count) && (count > INT32_MAX || count * stride > INT32_MAX))) {
        give_up(layouter->checker, type, "arrays", "of 2 GB");
        return unknown;
    }
    if (stride % layout.alignment || stride < element.size)
        return refuse(layouter, "layout-stride:", type, "the stride is too small or is misaligned");
    layout.size = count ? (count - 1) * stride + element.size : 0;
    for (uint64_t i = 1; i < count && i < 16; i++)
        layout.straddles |= shifted(element.straddles, i * stride);
    return layout;
}

static BlockLayout lay_out_member(Layouter *layouter, const Instruction *type, uint32_t index) {
    const Instruction *part = arg(type, index), *innermost = part;
    const Decorations *member = member_decorations(type, index);
    while (is_array(innermost))
        innermost = element_of(innermost);
    if (!(member->kinds & DECORATION(Offset)) ||
        (innermost->op == SpvOpTypeMatrix &&
         (!member->stride || !(member->kinds & (DECORATION(RowMajor) | DECORATION(ColMajor))))))
        return refuse(
            layouter, "layout-missing:", type,
            "each member needs an Offset, and each matrix its MatrixStride and its order");
    BlockLayout layout = lay_out(layouter, part, member);
    if (part->op == SpvOpTypeVector && layouter->is_relaxed && width_of(part)) {
        layout.alignment = width_of(part) / 8;
        for (uint32_t start = 1; start < 16; start++)
            layout.straddles |= (uint16_t)((start + layout.size > 16) << start);
    }
    return layout;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Each is a member's offset, and below that its index.
static const uint64_t *members_by_offset(Checker *checker, const Instruction *type) {
    uint64_t *keys = NEW_ARRAY(checker->scratch, uint64_t, type->count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < type->count; i++) {
        keys[i] = (uint64_t)member_decorations(type, i)->offset << 32 | i;
        is_sorted &= !i || keys[i - 1] < keys[i];
    }
    if (!is_sorted)
        stable_sort(keys, type->count, sizeof *keys, compare_keys);
    return keys;
}

static BlockLayout lay_out_struct(Layouter *layouter, const Instruction *type) {
    const uint64_t *keys = members_by_offset(layouter->checker, type);
    BlockLayout layout = unknown;
    uint64_t free_from = 0;
    for (uint32_t i = 0; i < type->count && !layouter->found; i++) {
        uint32_t index = (uint32_t)keys[i];
        uint64_t offset = keys[i] >> 32;
        const Instruction *part = arg(type, index);
        BlockLayout member = lay_out_member(layouter, type, index);
        layout.size = offset + member.size;
        if (layout.size > INT32_MAX)
            give_up(layouter->checker, type, "structs", "of 2 GB");
        if (offset % member.alignment)
            return refuse(layouter, "layout-alignment:", type,
                          breach(layouter->checker, "member %u is not aligned to %u bytes", index,
                                 member.alignment));
        if (offset < free_from || (part->op == SpvOpTypeRuntimeArray && i + 1 != type->count))
            return refuse(layouter, "layout-overlap:", type,
                          breach(layouter->checker, "member %u overlaps another", index));
        bool is_padded = layouter->packing != SCALAR_PACKING &&
                         (part->op == SpvOpTypeArray || part->op == SpvOpTypeStruct);
        free_from = is_padded ? round_up(layout.size, member.alignment) : layout.size;
        layout.alignment = extended(
            layouter, member.alignment > layout.alignment ? member.alignment : layout.alignment);
        layout.straddles |= shifted(member.straddles, offset);
    }
    return layout;
}

static BlockLayout lay_out(Layouter *layouter, const Instruction *type, const Decorations *member) {
    if (!spend(layouter->checker, 1))
        return unknown;
    if (type->op == SpvOpTypeStruct) {
        Details *details = details_for(layouter->checker, (Instruction *)type);
        if (!details->layouts)
            details->layouts = NEW_ARRAY(layouter->checker->scratch, BlockLayout, PACKING_COUNT);
        BlockLayout *known = &details->layouts[layouter->packing];
        return known->alignment ? *known : (*known = lay_out_struct(layouter, type));
    }
    if (is_array(type))
        return lay_out_array(layouter, type, member);
    if (type->op == SpvOpTypeMatrix)
        return lay_out_matrix(layouter, type, member);
    if (is_pointer(type))
        return (BlockLayout){8, 8, 0};
    if (fits(type, NUMBERS))
        return (BlockLayout){width_of(type) / 8 * lanes_of(type),
                             vector_alignment(layouter, type, lanes_of(type)), 0};
    give_up(layouter->checker, type, "the layout of", opcode_name(type->op));
    return unknown;
}

static Breach check_layout(Checker *checker, const Instruction *type, Packing packing) {
    if (relaxes(checker, RELAX_ANY_LAYOUT) || checker->is_broken)
        return NULL;
    bool is_relaxed = packing != SCALAR_PACKING && (checker->rules->environment.api_minor ||
                                                    relaxes(checker, RELAX_BLOCK_LAYOUT));
    Layouter layouter = {checker, packing, is_relaxed, NULL};
    BlockLayout layout = lay_out(&layouter, type, &no_details.own);
    if (layout.size > INT32_MAX)
        give_up(checker, type, "blocks", "of 2 GB");
    if (layout.straddles & 1)
        refuse(&layouter, "layout-straddle:", type, "a vector straddles a multiple of 16 bytes");
    return layouter.found;
}

static Packing buffer_packing(const Checker *checker) {
    return relaxes(checker, RELAX_SCALAR_LAYOUT) ? SCALAR_PACKING : STANDARD_PACKING;
}

Breach check_address_layout(Checker *checker, const Instruction *pointer_type) {
    return check_layout(checker, pointee_of(pointer_type), buffer_packing(checker));
}

Breach check_variable_layout(Checker *checker, const Instruction *variable) {
    const Instruction *type = pointee_of(variable->type), *block = unarrayed(type);
    SpvStorageClass storage = storage_of(variable->type);
    Packing packing = buffer_packing(checker);
    if (storage == SpvStorageClassUniform && packing != SCALAR_PACKING &&
        !decorated(block, DECORATION(BufferBlock)) && !relaxes(checker, RELAX_UNIFORM_LAYOUT))
        packing = EXTENDED_PACKING;
    if (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
        storage == SpvStorageClassPushConstant)
        return check_layout(checker, block, packing);
    if (storage == SpvStorageClassWorkgroup && decorated(type, DECORATION(Block)))
        return check_layout(checker, type,
                            relaxes(checker, RELAX_WORKGROUP_LAYOUT) ? SCALAR_PACKING
                                                                     : STANDARD_PACKING);
    return holds(type, HOLDS_LAYOUT) &&
                   (storage == SpvStorageClassWorkgroup || forbids_layout(checker, storage))
               ? "layout-forbidden: what this storage class holds may have no offsets or strides"
               : NULL;
}
