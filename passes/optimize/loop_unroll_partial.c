// Repeats the body of each loop marked Unroll a given number of times per trip. Every copy keeps
// its exits, so the trip count need not be known; where it is, only one copy keeps the test.
// A loop with a `continue` from within a construct is left, as its copies could not have one.

#include "ir/analysis/trip_count.h"
#include "ir/edit/clone.h"
#include "ir/edit/loops.h"
#include "passes/optimize/passes.h"

enum { MAX_ADDED_INSTS = 1 << 20, MAX_COUNTED_TRIPS = 1 << 12 };

typedef struct Unrolling {
    Loop loop;
    Block *latch;
    TripCount count; // with no test if it is unknown
} Unrolling;

typedef struct Unroller {
    uint32_t factor;
    uint64_t budget;
    InstMap copies;
} Unroller;

static bool is_marked_unroll(const Block *block) {
    return block_is_loop_header(block) && block->reachable &&
           (literal(block->merge, LOOP_CONTROL) & SpvLoopControlUnrollMask);
}

static bool continues_only_at_end(const Block *header) {
    const Block *target = block_continue_target(header);
    if (target == header || target->predecessor_count != 1)
        return false;
    const Block *source = target->predecessors[0];
    FOR_EACH_SUCCESSOR (successor, source)
        if (successor != target && successor != block_merge_target(header))
            return false;
    return source == header || (source->construct == header && !source->merge);
}

// One copy of the body.
typedef struct Trip {
    Block *header, *continue_target, *latch, *test;
} Trip;

static Trip trip_in(const Unrolling *unrolling, const InstMap *copies) {
    Block *header = unrolling->loop.header;
    Block *test = unrolling->count.test;
    return (Trip){copy_of(copies, header->label)->block,
                  copy_of(copies, block_continue_target(header)->label)->block,
                  copy_of(copies, unrolling->latch->label)->block,
                  test ? copy_of(copies, test->label)->block : NULL};
}

// What each of the header's phis gets at the end of the trip that `copies` describes.
static InstVector carried_values(const Unrolling *unrolling, const InstMap *copies) {
    InstVector values = {0};
    FOR_EACH_PHI (phi, unrolling->loop.header)
        PUSH(copies->module->scratch, &values,
             copy_of(copies, phi_value_from(phi, unrolling->latch)));
    return values;
}

static Trip *copy_trips(Unroller *unroller, const Unrolling *unrolling) {
    const Loop *loop = &unrolling->loop;
    InstMap *copies = &unroller->copies;
    Trip *trips = NEW_ARRAY(copies->module->scratch, Trip, unroller->factor);
    inst_map_clear(copies);
    trips[0] = trip_in(unrolling, copies);
    for (uint32_t i = 1; i < unroller->factor; i++) {
        InstVector values = carried_values(unrolling, copies);
        inst_map_clear(copies);
        uint32_t at = 0;
        FOR_EACH_PHI (phi, loop->header)
            inst_map_set(copies, phi, values.items[at++]);
        region_clone(loop->header->function, trips[i - 1].latch, loop->blocks.items,
                     loop->blocks.count, copies);
        phis_add_copied_edges(loop->merge, loop->merge->predecessor_count, copies);
        trips[i] = trip_in(unrolling, copies);
        block_clear_merge(trips[i].header);
    }
    return trips;
}

static void unroll(Unroller *unroller, const Unrolling *unrolling) {
    Block *header = unrolling->loop.header;
    uint32_t factor = unroller->factor;
    const Trip *trips = copy_trips(unroller, unrolling);
    const Trip *last = &trips[factor - 1];

    InstVector values = carried_values(unrolling, &unroller->copies);
    phis_forget_edge(unrolling->latch, header);
    uint32_t at = 0;
    FOR_EACH_PHI (phi, header)
        phi_add(phi, values.items[at++], last->latch);
    for (uint32_t i = 0; i < factor; i++) {
        block_redirect_edges(trips[i].latch, trips[i].header, trips[(i + 1) % factor].header);
        if (trips[i].test && i != (unrolling->count.trips - 1) % factor)
            exit_test_fold(trips[i].test, unrolling->loop.merge, false);
    }
    // The other hints counted the old trips.
    block_set_loop_merge(header, unrolling->loop.merge, last->continue_target);
    inst_set_literal(header->merge, LOOP_CONTROL, SpvLoopControlDontUnrollMask);
}

// A copy of a header is a plain block, which may only go on or break.
static bool split_headers(Function *function) {
    bool changed = false;
    FOR_EACH_BLOCK (block, function) {
        if (is_marked_unroll(block) &&
            (block_continue_target(block) == block || header_has_selection(block))) {
            loop_header_split(block);
            changed = true;
        }
    }
    return changed;
}

// Unrolls the innermost of the loops that are left, which lie apart.
static bool unroll_round(Unroller *unroller, Function *function) {
    const Cfg *cfg = function_cfg(function);
    VECTOR(Unrolling) planned = {0};
    uint32_t first_taken = cfg->count;
    for (uint32_t at = cfg->count; at-- > 0;) {
        Block *header = cfg->blocks[at];
        if (!is_marked_unroll(header) || block_merge_target(header)->order > first_taken ||
            !loop_latch(header) || !continues_only_at_end(header))
            continue;
        Unrolling unrolling = {.loop = loop_collect(header), .latch = loop_latch(header)};
        uint64_t growth = (uint64_t)unrolling.loop.size * (unroller->factor - 1);
        if (growth > unroller->budget || !loop_can_close(&unrolling.loop))
            continue;
        if (!loop_trip_count(header, MAX_COUNTED_TRIPS, &unrolling.count))
            unrolling.count.test = NULL;
        unroller->budget -= growth;
        first_taken = at;
        PUSH(function->module->scratch, &planned, unrolling);
    }
    for (uint32_t i = 0; i < planned.count; i++)
        loop_close(&planned.items[i].loop);
    for (uint32_t i = 0; i < planned.count; i++)
        unroll(unroller, &planned.items[i]);
    return planned.count != 0;
}

static bool has_marked_loop(Function *function) {
    function_cfg(function);
    FOR_EACH_BLOCK (block, function)
        if (is_marked_unroll(block))
            return true;
    return false;
}

bool loop_unroll_partial(Module *module, const NumberArgument *argument) {
    Unroller unroller = {argument->number, MAX_ADDED_INSTS, inst_map_create(module)};
    if (unroller.factor == 1 || !module_is_structured(module))
        return false;
    bool changed = false;
    FOR_EACH_FUNCTION (function, module) {
        if (!function->first || !has_marked_loop(function))
            continue;
        changed |= function_prune_blocks(function);
        changed |= split_headers(function);
        changed |= function_add_preheaders(function);
        while (unroll_round(&unroller, function))
            changed = true;
    }
    return changed;
}
