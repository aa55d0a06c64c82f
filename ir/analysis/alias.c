#include "ir/analysis/alias.h"

#include "ir/analysis/effects.h"
#include "ir/core/annotations.h"
#include "ir/core/constants.h"
#include "ir/core/features.h"

// Buffers, images and physical pointers may all alias each other, so they share a region. Other
// variables are dealt out over the regions of their kind, and pointers_may_overlap tells apart
// those that meet.
enum { BUFFER_REGION, FIRST_GLOBAL_REGION, FIRST_LOCAL_REGION = 24, REGION_COUNT = 64 };

#define BUFFERS ((Regions)1 << BUFFER_REGION)
#define LOCALS (ALL_REGIONS << FIRST_LOCAL_REGION)
#define GLOBALS (~LOCALS & ~BUFFERS)

static bool variables_are_distinct(SpvStorageClass storage_class) {
    return storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate ||
           storage_class == SpvStorageClassWorkgroup || storage_class == SpvStorageClassOutput;
}

// Workgroup blocks are laid over each other.
static bool is_distinct_variable(const Inst *root) {
    return root->op == SpvOpVariable && variables_are_distinct(pointer_storage_class(root)) &&
           (pointer_storage_class(root) != SpvStorageClassWorkgroup ||
            !has_decoration(type_without_arrays(variable_store_type(root)), SpvDecorationBlock));
}

// Regions go out in order of first use, not by id, which debug information would shift.
static Regions variable_region(Aliasing *aliasing, const Inst *variable) {
    static const char places[REGION_COUNT] = {0}; // a pointer into it stands for a number
    const char *place = inst_map_get(&aliasing->variable_regions, variable);
    if (!place) {
        uint32_t first = inst_is_global(variable) ? FIRST_GLOBAL_REGION : FIRST_LOCAL_REGION;
        uint32_t end = inst_is_global(variable) ? FIRST_LOCAL_REGION : REGION_COUNT;
        place = &places[first + aliasing->dealt++ % (end - first)];
        inst_map_set(&aliasing->variable_regions, variable, (void *)place);
    }
    return (Regions)1 << (place - places);
}

Regions pointer_regions(Aliasing *aliasing, const Inst *pointer) {
    Inst *root = pointer_root(pointer);
    if (is_distinct_variable(root))
        return variable_region(aliasing, root);
    if (pointer_is_read_only(root))
        return 0;
    switch (pointer_storage_class(root)) {
    case SpvStorageClassFunction: return LOCALS;
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassOutput: return GLOBALS;
    case SpvStorageClassGeneric: return ALL_REGIONS;
    default: return BUFFERS;
    }
}

static Regions operand_regions(Aliasing *aliasing, const Inst *inst) {
    Regions regions = 0;
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *type = use->def->type;
        if (!type || use->def->op == SpvOpFunction)
            continue;
        if (type_is_pointer(type))
            regions |= pointer_regions(aliasing, use->def);
        if (type_contains(type, CONTAINS_HANDLE))
            regions |= BUFFERS;
    }
    return regions;
}

// Only in a kernel can a pointer to a local be kept where another function finds it.
static Regions reachable_regions(Aliasing *aliasing, const Inst *inst) {
    if (module_has_addresses(inst_module(inst)))
        return ALL_REGIONS;
    return ~LOCALS | operand_regions(aliasing, inst);
}

Regions regions_written(Aliasing *aliasing, const Inst *inst) {
    if (inst_has(inst, TRAIT_CLOBBERS))
        return reachable_regions(aliasing, inst);
    if (inst->op == SpvOpStore || inst->op == SpvOpCopyMemory)
        return pointer_regions(aliasing, access_pointer(inst));
    return inst_has(inst, TRAIT_WRITES) ? operand_regions(aliasing, inst) : 0;
}

Regions regions_read(Aliasing *aliasing, const Inst *inst) {
    if (inst_has(inst, TRAIT_CLOBBERS | TRAIT_ENDS_INVOCATION))
        return reachable_regions(aliasing, inst);
    return inst_has(inst, TRAIT_READS) ? operand_regions(aliasing, inst) : 0;
}

bool pointer_is_private(const Inst *pointer) {
    SpvStorageClass storage_class = pointer_storage_class(pointer_root(pointer));
    if (storage_class == SpvStorageClassOutput)
        return !inst_module(pointer)->has_shared_outputs;
    return storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate;
}

static bool paths_part(const Inst *a, const Inst *b) {
    uint32_t count =
        chain_index_count(a) < chain_index_count(b) ? chain_index_count(a) : chain_index_count(b);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first;
        uint32_t second;
        if (constant_index(chain_index(a, i), &first) &&
            constant_index(chain_index(b, i), &second) && first != second)
            return true;
    }
    return false;
}

// Two elements of an array of buffers may be bound to the same memory, at any offsets.
static bool is_one_object(const Inst *base) {
    return base->op == SpvOpVariable && (variables_are_distinct(pointer_storage_class(base)) ||
                                         !type_is_array(variable_store_type(base)));
}

bool pointers_may_overlap(const Inst *a, const Inst *b) {
    const Inst *root_a = pointer_root(a);
    const Inst *root_b = pointer_root(b);
    if (root_a != root_b)
        return !is_distinct_variable(root_a) || !is_distinct_variable(root_b);
    return !is_access_chain(a) || !is_access_chain(b) || chain_base(a) != chain_base(b) ||
           !is_one_object(chain_base(a)) || !paths_part(a, b);
}
