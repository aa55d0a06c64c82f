// Unrolls a loop whose trip count is known, if it is marked Unroll or would shrink. -O weighs
// the hint: a driver obeys it too, so it counts only where the copies are small or gain something.
//
// The copies go inside the loop's own construct, which never goes round again, so other breaks
// still have something to leave. --simplify then folds the counter, and --drop-constructs the loop.

#include "ir/analysis/trip_count.h"
#include "ir/analysis/uniformity.h"
#include "ir/edit/clone.h"
#include "ir/edit/loops.h"
#include "passes/optimize/bodies.h"
#include "passes/optimize/unroll_gains.h"

// Copies may add this many instructions to a module, over all runs of the pass.
enum { BUDGET = 1 << 19, MAX_UNHINTED_TRIPS = 8, MAX_WEIGHED_TRIPS = 33, SMALL_GROWTH = 16 };
// The instructions that one loop may become for the sake of its derivatives.
enum { MAX_DERIVATIVE_COPIES = 4096 };

typedef struct Unroller {
    Module *module;
    const PassOptions *options;
    bool for_legality, weighs_hints;
    const Uniformity *uniformity; // only to free derivatives
    const Function *surveyed;     // of which `freeing` tells
    InstMap freeing;
    InstMap copies;
    uint32_t budget;
} Unroller;

typedef struct Unrolling {
    Block *header, *merge, *continue_target, *latch;
    Block *const *body; // in order, without the header
    uint32_t block_count, size;
    TripCount count;
    bool needs_wrapper; // a `continue` needs a construct to leave in each copy
} Unrolling;

static bool is_in_loop(const Unrolling *loop, const Block *block) {
    return construct_contains(loop->header, block);
}

// Inside a switch, a `continue` could not break out of the wrapper.
static bool survey_continues(Unrolling *loop) {
    const Block *target = loop->continue_target;
    if (target == loop->header)
        return true;
    bool is_in_switch = false;
    for (uint32_t i = 0; i < target->predecessor_count; i++) {
        const Block *from = target->predecessors[i];
        is_in_switch |= from != loop->header &&
                        (from->breakable != loop->header || block_is_switch_header(from));
        loop->needs_wrapper |=
            i > 0 || (from != loop->header && (from->construct != loop->header || from->merge));
        FOR_EACH_SUCCESSOR (successor, from)
            loop->needs_wrapper |= successor != target && successor != loop->merge;
    }
    // The last copy's wrapper may never reach its merge, which no continue construct allows.
    return !target->merge_of && !block_is_loop_header(target) && !is_in_switch &&
           !(loop->needs_wrapper && loop->header->in_continue);
}

static bool escapes(const Unrolling *loop, const Operand *use) {
    return !is_in_loop(loop, use_block(use));
}

// Whether a resource that is not in a descriptor can differ from trip to trip.
static bool picks_handle(const Unrolling *loop, const Inst *inst) {
    const unsigned resource = CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER;
    if (inst->op == SpvOpPhi)
        return type_contains(inst->type, resource) && !type_allows_phi(inst->type);
    if (!is_access_chain(inst) || !type_contains(pointer_pointee(inst), resource) ||
        pointer_storage_class(inst) == SpvStorageClassUniformConstant)
        return false;
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->def->block->label && is_in_loop(loop, use->def->block))
            return true;
    return false;
}

static bool computes_offset(const Unrolling *loop, const Inst *inst) {
    return has_variable_offset(inst) && is_in_loop(loop, image_operands(inst).offset->block);
}

// Measures the loop. False if a value that no phi can carry is used after it.
static bool survey_body(Unrolling *loop, bool *is_illegal) {
    for (Block *const *at = loop->body - 1; at < loop->body + loop->block_count; at++) {
        loop->size += (*at)->merge ? 2 : 1;
        FOR_EACH_INST (inst, *at) {
            loop->size++;
            *is_illegal |= picks_handle(loop, inst) || computes_offset(loop, inst);
            if (!inst->type || type_allows_phi(inst->type) || inst_has(inst, TRAIT_DERIVES_POINTER))
                continue;
            FOR_EACH_USE (use, inst)
                if (escapes(loop, use))
                    return false;
        }
    }
    return true;
}

// Each copy loses the counter, the test, and the blocks that only served them.
static bool grows_by_at_most(const Unrolling *loop, uint32_t growth) {
    enum { LOOP_SKELETON = 9 };
    uint32_t overhead = loop->count.control_size + LOOP_SKELETON;
    uint32_t copy = loop->size > overhead ? loop->size - overhead : 0;
    uint32_t full_trips = loop->count.trips - (loop->count.test != loop->latch);
    return (uint64_t)copy * full_trips <= loop->size + growth;
}

static bool frees_array(Unroller *unroller, const Block *header) {
    if (unroller->surveyed != header->function)
        unroller->freeing = loops_that_free_arrays(header->function);
    unroller->surveyed = header->function;
    return inst_map_get(&unroller->freeing, header->label);
}

static bool takes_derivative(const Unrolling *loop) {
    for (Block *const *at = loop->body - 1; at < loop->body + loop->block_count; at++)
        FOR_EACH_INST (inst, *at)
            if (inst_has(inst, TRAIT_DERIVATIVE))
                return true;
    return false;
}

// Its copies can then take their derivatives above the branch that it is in. With a break, the loop
// itself parts the quad, which the author should hear of.
static bool plan_for_derivatives(const Unroller *unroller, Unrolling *loop) {
    bool is_illegal = false;
    uint32_t budget =
        unroller->budget < MAX_DERIVATIVE_COPIES ? unroller->budget : MAX_DERIVATIVE_COPIES;
    return loop->merge->predecessor_count == 1 &&
           block_is_divergent(unroller->uniformity, loop->header) && loop->block_count < budget &&
           takes_derivative(loop) && survey_body(loop, &is_illegal) &&
           loop_trip_count(loop->header, budget / loop->size, &loop->count);
}

static bool plan_loop(Unroller *unroller, Unrolling *loop) {
    uint32_t control = literal(loop->header->merge, LOOP_CONTROL);
    bool for_legality = unroller->for_legality;
    bool is_hinted = (control & SpvLoopControlUnrollMask) && !unroller->options->for_size;
    if (!loop->latch || block_is_loop_header(loop->merge) || block_role(loop->merge).continue_of ||
        ((control & SpvLoopControlDontUnrollMask) && !for_legality) || !survey_continues(loop))
        return false;
    if (unroller->uniformity)
        return plan_for_derivatives(unroller, loop);
    // Most loops fail here, before their bodies are looked at.
    if (!is_hinted && !for_legality &&
        !loop_trip_count(loop->header, MAX_UNHINTED_TRIPS, &loop->count))
        return false;
    bool is_illegal = false;
    if (!survey_body(loop, &is_illegal))
        return false;
    bool is_wanted =
        (is_illegal && (for_legality || is_hinted)) ||
        (is_hinted && (!unroller->weighs_hints || frees_array(unroller, loop->header)));
    uint32_t affordable = unroller->budget / loop->size;
    uint32_t most = is_hinted ? MAX_WEIGHED_TRIPS : MAX_UNHINTED_TRIPS;
    return loop_trip_count(loop->header, is_wanted || affordable < most ? affordable : most,
                           &loop->count) &&
           (is_wanted || grows_by_at_most(loop, is_hinted ? SMALL_GROWTH : 0));
}

// Sends uses after the loop through the merge block: by a phi, or by a copy of a chain. Going
// backwards meets such a copy's operands later.
static void close_values(const Unrolling *loop) {
    for (Block *const *at = loop->body + loop->block_count; at-- > loop->body - 1;) {
        FOR_EACH_INST_REVERSE (inst, *at) {
            Inst *outside = NULL;
            FOR_EACH_USE (use, inst) {
                if (!escapes(loop, use))
                    continue;
                if (!outside && inst_has(inst, TRAIT_DERIVES_POINTER)) {
                    Builder builder = builder_at_start(loop->merge);
                    outside = builder_insert(&builder, inst_clone(loop->header->module, inst));
                } else if (!outside) {
                    outside = exit_phi_create(loop->merge, inst);
                }
                use_set(use, outside);
            }
        }
    }
}

// What a phi of the merge block takes from each exit.
typedef struct Exit {
    Inst *phi, *value;
    Block *from;
} Exit;

typedef struct Expansion {
    Unroller *unroller;
    const Unrolling *loop;
    BlockVector blocks; // the header, then the body
    VECTOR(Exit) exits;
    InstVector phis;
    Inst **values; // of the header's phis on the coming trip
} Expansion;

static Block *copy_of_block(const Expansion *expansion, const Block *block) {
    return copy_of(&expansion->unroller->copies, block->label)->block;
}

// Turns the copy of the header into a plain block, or into the wrapper.
static void open_header(const Expansion *expansion, Block *start) {
    const Unrolling *loop = expansion->loop;
    block_clear_merge(start);
    if (!loop->needs_wrapper)
        return;
    Block *rest = block_split_open(start->last);
    Builder builder = builder_at_end(start);
    block_set_selection_merge(start, copy_of_block(expansion, loop->continue_target));
    BUILD(&builder, SpvOpSwitch, NULL, constant_u32(start->module, 0), rest->label);
}

// Copies one trip. Returns its first block; `*latch` gets its last, which still branches there.
static Block *copy_trip(Expansion *expansion, bool is_last, Block **latch) {
    const Unrolling *loop = expansion->loop;
    InstMap *copies = &expansion->unroller->copies;
    inst_map_clear(copies);
    for (uint32_t i = 0; i < expansion->phis.count; i++)
        inst_map_set(copies, expansion->phis.items[i], expansion->values[i]);
    region_clone(loop->header->function, NULL, expansion->blocks.items, expansion->blocks.count,
                 copies);
    for (uint32_t i = 0; i < expansion->phis.count; i++)
        expansion->values[i] =
            copy_of(copies, phi_value_from(expansion->phis.items[i], loop->latch));
    for (uint32_t i = 0; i < expansion->exits.count; i++) {
        Exit exit = expansion->exits.items[i];
        phi_add(exit.phi, copy_of(copies, exit.value), copy_of_block(expansion, exit.from));
    }

    exit_test_fold(copy_of_block(expansion, loop->count.test), loop->merge, is_last);
    Block *start = copy_of_block(expansion, loop->header);
    *latch = copy_of_block(expansion, loop->latch);
    open_header(expansion, start);
    return start;
}

static void gather(Expansion *expansion) {
    const Unrolling *loop = expansion->loop;
    Arena *scratch = loop->header->module->scratch;
    for (uint32_t i = 0; i <= loop->block_count; i++)
        PUSH(scratch, &expansion->blocks, (loop->body - 1)[i]);
    FOR_EACH_PHI (phi, loop->merge)
        for (uint32_t i = 0; i < phi_count(phi); i++)
            PUSH(scratch, &expansion->exits, (Exit){phi, phi_value(phi, i), phi_block(phi, i)});
    FOR_EACH_PHI (phi, loop->header)
        PUSH(scratch, &expansion->phis, phi);
    expansion->values = NEW_ARRAY(scratch, Inst *, expansion->phis.count);
    for (uint32_t i = 0; i < expansion->phis.count; i++) {
        const Inst *phi = expansion->phis.items[i];
        expansion->values[i] = phi_value(phi, phi_block(phi, 0) == loop->latch);
    }
}

// The header keeps only its construct, whose old body can then never run.
static void empty_header(const Unrolling *loop, Block *first_trip) {
    Block *header = loop->header;
    block_remove_terminator(header);
    FOR_EACH_INST (inst, header)
        inst_remove(inst);
    Block *never = block_create(header->function, NULL);
    Builder builder = builder_at_end(never);
    build_branch(&builder, header);
    block_set_loop_merge(header, loop->merge, never);
    builder = builder_at_end(header);
    build_branch(&builder, first_trip);
    for (uint32_t i = 0; i < loop->block_count; i++) {
        phis_forget_edge(loop->body[i], NULL);
        block_remove(loop->body[i]);
    }
}

static void unroll(Unroller *unroller, const Unrolling *loop) {
    Expansion expansion = {.unroller = unroller, .loop = loop};
    gather(&expansion);
    Block *latch = NULL;
    Block *first = copy_trip(&expansion, loop->count.trips == 1, &latch);
    Block *start = first;
    for (uint32_t trip = 2; trip <= loop->count.trips; trip++) {
        Block *previous_latch = latch;
        Block *next = copy_trip(&expansion, trip == loop->count.trips, &latch);
        block_redirect_edges(previous_latch, start, next);
        start = next;
    }
    // The last trip leaves before its latch, or there.
    if (loop->count.test != loop->latch) {
        phis_forget_edge(latch, NULL);
        inst_rewrite(latch->last, SpvOpUnreachable, NULL, 0);
    }
    empty_header(loop, first);
}

// Inner loops come first. One that holds a loop just unrolled waits for the next run, so every
// loop here can go by the same Cfg.
static bool unroll_in(Unroller *unroller, Function *function) {
    const Cfg *cfg = function_cfg(function);
    VECTOR(Unrolling) chosen = {0};
    for (uint32_t i = cfg->count, first_chosen = UINT32_MAX; i-- > 0;) {
        Block *header = cfg->blocks[i];
        if (!block_is_loop_header(header) || block_merge_target(header)->order >= first_chosen)
            continue;
        Unrolling loop = {header,
                          block_merge_target(header),
                          block_continue_target(header),
                          loop_latch(header),
                          .body = &cfg->blocks[i + 1],
                          .block_count = block_merge_target(header)->order - i - 1};
        if (header_has_selection(header) || !plan_loop(unroller, &loop) ||
            !may_rewrite(unroller->module, "unroll a loop", header->label))
            continue;
        PUSH(unroller->module->scratch, &chosen, loop);
        unroller->budget -= loop.size * loop.count.trips;
        first_chosen = i;
    }
    // While every block still has its place in the order.
    for (uint32_t i = 0; i < chosen.count; i++)
        close_values(&chosen.items[i]);
    for (uint32_t i = 0; i < chosen.count; i++)
        unroll(unroller, &chosen.items[i]);
    return chosen.count > 0;
}

const char *parse_unroll_argument(FlagText flag, UnrollArgument *argument) {
    argument->all = !strcmp(flag.text, "all");
    argument->weighs_hints = !strcmp(flag.text, "paying");
    argument->for_derivatives = !strcmp(flag.text, "derivatives");
    return argument->all || argument->weighs_hints || argument->for_derivatives
               ? NULL
               : "it takes all, paying or derivatives";
}

bool unroll_loops(Module *module, const PassOptions *options, const UnrollArgument *argument) {
    Unroller unroller = {.module = module,
                         .options = options,
                         .for_legality = argument->all,
                         .weighs_hints = argument->weighs_hints,
                         .copies = inst_map_create(module),
                         .budget = BUDGET - module->context->effort.growth};
    Uniformity uniformity =
        argument->for_derivatives ? uniformity_analyze(module) : (Uniformity){0};
    unroller.uniformity = argument->for_derivatives ? &uniformity : NULL;
    bool changed = false;
    FOR_EACH_FUNCTION (function, module) {
        if (!function->first || !has_rewrites_left(module) || !function_cfg(function)->has_loops ||
            !module_is_structured(module))
            continue;
        changed |= function_prune_blocks(function);
        changed |= unroll_in(&unroller, function);
        function_prune_blocks(function);
    }
    module->context->effort.growth = BUDGET - unroller.budget;
    return changed;
}
