// Within a block, removes a store that is overwritten before anything can read it, and makes one
// store of those that together write a whole vector.

#include "ir/analysis/alias.h"
#include "passes/optimize/bodies.h"
#include "passes/optimize/vector_access.h"

enum { MAX_PENDING = 16, MAX_COMBINED_LANES = 4 };

// Stores to one place that nothing has been able to read yet.
typedef struct Pending {
    VectorAccess access;
    Regions regions;
    Inst *whole;
    Inst *lanes[MAX_COMBINED_LANES];
} Pending;

typedef struct Combiner {
    Module *module;
    Aliasing aliasing;
    Pending pending[MAX_PENDING];
    uint32_t count;
    bool changed;
} Combiner;

static bool any_overlaps(const Pending *pending, const Inst *pointer) {
    bool overlaps = pending->whole && pointers_may_overlap(access_pointer(pending->whole), pointer);
    for (uint32_t i = 0; i < MAX_COMBINED_LANES && !overlaps; i++)
        overlaps =
            pending->lanes[i] && pointers_may_overlap(access_pointer(pending->lanes[i]), pointer);
    return overlaps;
}

// `pointer` is NULL for an access anywhere in the regions. Stores to `spared` stay pending.
static void forget(Combiner *combiner, Regions regions, const Inst *pointer,
                   const VectorAccess *spared) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < combiner->count; i++) {
        const Pending *pending = &combiner->pending[i];
        if (!(pending->regions & regions) || (spared && same_vector(&pending->access, spared)) ||
            (pointer && !any_overlaps(pending, pointer)))
            combiner->pending[kept++] = *pending;
    }
    combiner->count = kept;
}

static Pending *pending_for(Combiner *combiner, VectorAccess access, Regions regions) {
    for (uint32_t i = 0; i < combiner->count; i++)
        if (same_vector(&combiner->pending[i].access, &access))
            return &combiner->pending[i];
    if (combiner->count == MAX_PENDING)
        memmove(combiner->pending, combiner->pending + 1, --combiner->count * sizeof(Pending));
    combiner->pending[combiner->count] = (Pending){.access = access, .regions = regions};
    return &combiner->pending[combiner->count++];
}

static void drop(Combiner *combiner, Inst **store) {
    if (*store && may_rewrite(combiner->module, "remove an overwritten store", *store)) {
        inst_remove(*store);
        combiner->changed = true;
    }
    *store = NULL;
}

// Makes `last`, the store of a lane, write the whole vector, if all the rest of it is known.
static void complete_vector(Combiner *combiner, Pending *pending, Inst *last,
                            const VectorAccess *access) {
    uint32_t count = type_lane_count(access->type);
    Inst *values[MAX_COMBINED_LANES];
    for (uint32_t i = 0; i < count && !pending->whole; i++) {
        if (!pending->lanes[i])
            return;
        values[i] = store_value(pending->lanes[i]);
    }
    if (!may_rewrite(combiner->module, "store a vector whole", last))
        return;
    Builder builder = builder_before(last);
    Inst *vector =
        pending->whole
            ? build_insert(&builder, store_value(last), store_value(pending->whole), access->lane)
            : build_ids(&builder, SpvOpCompositeConstruct, access->type, values, count);
    Inst *pointer =
        pending->whole ? access_pointer(pending->whole) : build_vector_pointer(&builder, access);
    inst_rewrite(last, SpvOpStore, WORDS(ID(pointer), ID(vector)));
    if (pending->whole)
        inst_remove(pending->whole);
    for (uint32_t i = 0; i < count; i++)
        if (pending->lanes[i] && pending->lanes[i] != last)
            inst_remove(pending->lanes[i]);
    *pending = (Pending){vector_access(pointer), pending->regions, last, {NULL}};
    combiner->changed = true;
}

static void visit_store(Combiner *combiner, Inst *store) {
    VectorAccess access = vector_access(access_pointer(store));
    Regions regions = pointer_regions(&combiner->aliasing, access.pointer);
    // An untyped pointer does not say how much a store covers.
    if (!access.type || store->operand_count > 2 || access_is_volatile(store) ||
        value_is_store_only(store_value(store)) ||
        (access.lane != WHOLE && type_lane_count(access.type) > MAX_COMBINED_LANES)) {
        forget(combiner, regions, NULL, NULL);
        return;
    }
    forget(combiner, regions, access.pointer, &access);
    Pending *pending = pending_for(combiner, access, regions);
    if (access.lane == WHOLE) {
        drop(combiner, &pending->whole);
        for (uint32_t i = 0; i < MAX_COMBINED_LANES; i++)
            drop(combiner, &pending->lanes[i]);
        pending->whole = store;
    } else {
        drop(combiner, &pending->lanes[access.lane]);
        pending->lanes[access.lane] = store;
        complete_vector(combiner, pending, store, &access);
    }
}

bool combine_stores(Module *module) {
    Combiner combiner;
    combiner.module = module;
    combiner.aliasing = (Aliasing){inst_map_create(module), 0};
    combiner.changed = false;
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_BLOCK (block, function) {
            combiner.count = 0;
            FOR_EACH_INST (inst, block) {
                if (inst->op == SpvOpStore)
                    visit_store(&combiner, inst);
                else if (combiner.count && inst_has(inst, TRAIT_READS | TRAIT_WRITES))
                    forget(&combiner,
                           regions_read(&combiner.aliasing, inst) |
                               regions_written(&combiner.aliasing, inst),
                           inst->op == SpvOpLoad && !access_is_volatile(inst) ? access_pointer(inst)
                                                                              : NULL,
                           NULL);
            }
        }
    }
    return combiner.changed;
}
