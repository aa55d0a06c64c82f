// Removes what nothing observes. Starting from instructions with effects, it marks what they need:
// their operands, the constructs round them, and the stores to local variables that they read.
// A loop that needs to do nothing is taken to end. If it has no way out, the invocation has done
// all that it ever will, so in an entry function it becomes a return.

#include "ir/edit/debug_values.h"
#include "passes/optimize/bodies.h"

typedef struct StoreList {
    Inst *store;
    struct StoreList *next;
} StoreList;

// One backward walk meets nearly every instruction after its users. Those that it passes unmarked
// are suspects, which a back edge, a load or a construct may yet clear.
typedef struct Liveness {
    Function *function;
    bool is_structured;
    uint32_t live;    // a mark; on a header's merge instruction, it is the construct's
    uint32_t written; // a later mark, on a variable not yet live, with its stores as its scratch
    uint32_t suspect; // the latest mark
    InstVector suspects;
    InstVector pending; // live, but not ahead of the walk
} Liveness;

static void mark_pending(Liveness *liveness, Inst *inst) {
    Arena *scratch = liveness->function->module->scratch;
    const StoreList *stores = inst_scratch(inst, liveness->written);
    inst_mark_only(inst, liveness->live);
    PUSH(scratch, &liveness->pending, inst);
    for (; stores; stores = stores->next) {
        inst_mark_only(stores->store, liveness->live);
        PUSH(scratch, &liveness->pending, stores->store);
    }
}

static inline void mark_live(Liveness *liveness, Inst *inst) {
    if (inst->mark >= liveness->written)
        mark_pending(liveness, inst);
    inst_mark_only(inst, liveness->live);
}

// The walk passes over terminators and merges.
static void mark_control(Liveness *liveness, Inst *inst) {
    if (!inst_is_marked(inst, liveness->live))
        mark_pending(liveness, inst);
}

// The edges that leave a block matter.
static void mark_exit(Liveness *liveness, const Block *block) {
    if (block->reachable)
        mark_control(liveness, block->merge ? block->merge : block->last);
}

static void mark_predecessors(Liveness *liveness, const Block *block) {
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        mark_exit(liveness, block->predecessors[i]);
}

// The branches that belong to the construct itself, and the breaks and continues from deeper in.
static void mark_construct(Liveness *liveness, const Block *header) {
    const Cfg *cfg = liveness->function->cfg;
    const Block *merge = block_merge_target(header);
    mark_control(liveness, header->last);
    if (!liveness->is_structured)
        return;
    for (uint32_t i = header->order + 1; i < merge->order;) {
        const Block *block = cfg->blocks[i];
        if (!block->merge && block->last->op != SpvOpBranch)
            mark_exit(liveness, block);
        i = block->merge && block_merge_target(block)->order > i ? block_merge_target(block)->order
                                                                 : i + 1;
    }
    if (block_is_loop_header(header))
        mark_predecessors(liveness, block_continue_target(header));
    if (block_is_loop_header(header) || block_is_switch_header(header))
        mark_predecessors(liveness, merge);
}

static inline void mark_needs(Liveness *liveness, const Inst *inst) {
    const Block *block = inst->block;
    const Block *header =
        block_is_loop_header(block) && inst != block->merge ? block : block->construct;
    if (header)
        mark_control(liveness, header->merge);
    FOR_EACH_ID_OPERAND (use, inst)
        mark_live(liveness, use->def);
    if (inst == block->merge) {
        mark_construct(liveness, block);
    } else if (inst->op == SpvOpPhi) {
        for (uint32_t i = 0; i < phi_count(inst); i++)
            mark_exit(liveness, phi_block(inst, i));
    }
}

// A store to a local variable is needed only once the variable is.
static bool is_needed(Liveness *liveness, Inst *inst) {
    if (inst_is_marked(inst, liveness->live))
        return true;
    if (inst->op != SpvOpStore)
        return !inst_is_removable(inst);
    Inst *root = pointer_root(access_pointer(inst));
    if (!is_variable_in(root, SpvStorageClassFunction) || inst_is_marked(root, liveness->live) ||
        access_is_volatile(inst))
        return true;
    StoreList entry = {inst, inst_scratch(root, liveness->written)};
    inst_mark(root, liveness->written,
              arena_copy(inst_module(inst)->scratch, &entry, sizeof entry));
    return false;
}

static bool can_return_instead(const Liveness *liveness, const Block *header) {
    const Block *merge = block_merge_target(header);
    const Operand *use = liveness->function->def->uses;
    while (use && inst_is_global(use->user))
        use = use->next_use;
    return !use && block_is_loop_header(header) && !merge->reachable && !merge->in_continue &&
           merge->last->op == SpvOpUnreachable && function_is_entry_point(liveness->function) &&
           !function_has_result(liveness->function);
}

static bool exit_is_observed(const Liveness *liveness, const Block *block) {
    if (!block->reachable)
        return false;
    if (!liveness->is_structured)
        return true;
    if (block->merge)
        return !block_merge_target(block)->reachable;
    return block->last->op != SpvOpBranch &&
           (block->last->op != SpvOpBranchConditional || !block->construct);
}

static void drain(Liveness *liveness) {
    while (liveness->pending.count)
        mark_needs(liveness, POP(&liveness->pending));
}

static void walk_block(Liveness *liveness, Block *block) {
    if (exit_is_observed(liveness, block)) {
        if (!liveness->is_structured || !block->merge || !can_return_instead(liveness, block))
            mark_exit(liveness, block);
        else if (block->construct)
            mark_exit(liveness, block->construct);
    }
    drain(liveness);
    for (Inst *inst = block->last->prev; inst; inst = inst->prev) {
        inst_prefetch(inst, -PREFETCH_DISTANCE);
        operands_prefetch(inst, -PREFETCH_DISTANCE);
        if (!is_needed(liveness, inst)) {
            if (!inst_is_marked(inst, liveness->written))
                inst_mark_only(inst, liveness->suspect);
            PUSH(block->module->scratch, &liveness->suspects, inst);
            continue;
        }
        inst_mark_only(inst, liveness->live);
        mark_needs(liveness, inst);
    }
}

// Dead code may be a cycle of phis, or a loop, so no part of it can go before the rest.
static bool may_remove(Module *module, const Inst *inst, bool *changed) {
    *changed = *changed || may_rewrite(module, "remove dead code", inst);
    return *changed;
}

static bool sweep(const Liveness *liveness) {
    Module *module = liveness->function->module;
    bool changed = false;
    FOR_EACH (Inst, inst, &liveness->suspects)
        if (!inst_is_marked(inst, liveness->live) && may_remove(module, inst, &changed))
            inst_remove(inst);
    FOR_EACH_BLOCK (block, liveness->function) {
        if (block->merge && !inst_is_marked(block->merge, liveness->live) &&
            may_remove(module, block->merge, &changed)) {
            Block *merge = block_merge_target(block);
            if (!merge->reachable && can_return_instead(liveness, block))
                inst_set_op(merge->last, SpvOpReturn);
            block_clear_merge(block);
            branch_fold(block, merge);
        }
    }
    return changed;
}

bool remove_dead_code_in(Function *function, const PassOptions *options) {
    (void)options;
    Module *module = function->module;
    Liveness liveness = {.function = function};
    liveness.is_structured = function_cfg(function)->count == 1 || module_is_structured(module);
    liveness.live = module_new_mark(module);
    liveness.written = module_new_mark(module);
    liveness.suspect = module_new_mark(module);
    for (Block *block = function->last; block; block = block->prev)
        walk_block(&liveness, block);
    drain(&liveness);
    bool changed = sweep(&liveness);
    function_prune_blocks(function);
    debug_values_recover(function);
    return changed;
}

bool remove_dead_code(Module *module, const PassOptions *options) {
    return run_on_bodies(module, remove_dead_code_in, options);
}
