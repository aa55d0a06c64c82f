// Removes what nothing observes. Starting from instructions with effects, it marks what they need:
// their operands, the constructs round them, and the stores to local variables that they read.
// A loop that needs to do nothing is taken to end, unless it has no way out.

#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/cfg_edit.h"
#include "passes/optimize/bodies.h"

typedef struct StoreList {
    Inst *store;
    struct StoreList *next;
} StoreList;

typedef struct Liveness {
    Function *function;
    bool is_structured;
    uint32_t live;    // a mark; on a header's merge instruction, it is the construct's
    uint32_t written; // a mark on a variable not yet live, with its stores as its scratch
    InstVector pending;
} Liveness;

static void mark_live(Liveness *liveness, Inst *inst) {
    if (inst_is_marked(inst, liveness->live) || !inst->block->label || inst->op == SpvOpLabel)
        return;
    StoreList *stores = inst_scratch(inst, liveness->written);
    inst_mark(inst, liveness->live, stores);
    PUSH(liveness->function->module->scratch, &liveness->pending, inst);
}

// The edges that leave a block matter.
static void mark_exit(Liveness *liveness, const Block *block) {
    if (block->reachable)
        mark_live(liveness, block->merge ? block->merge : block->last);
}

static void mark_predecessors(Liveness *liveness, const Block *block) {
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        mark_exit(liveness, block->predecessors[i]);
}

// The branches that belong to the construct itself, and the breaks and continues from deeper in.
static void mark_construct(Liveness *liveness, const Block *header) {
    const Cfg *cfg = liveness->function->cfg;
    const Block *merge = block_merge_target(header);
    mark_live(liveness, header->last);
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

static void mark_needs(Liveness *liveness, const Inst *inst) {
    const Block *block = inst->block;
    const Block *header =
        block_is_loop_header(block) && inst != block->merge ? block : block->construct;
    if (header)
        mark_live(liveness, header->merge);
    FOR_EACH_ID_OPERAND (use, inst)
        mark_live(liveness, use->def);
    if (inst == block->merge) {
        mark_construct(liveness, block);
    } else if (inst->op == SpvOpPhi) {
        for (uint32_t i = 0; i < phi_count(inst); i++)
            mark_exit(liveness, phi_block(inst, i));
    } else if (inst->op == SpvOpVariable) {
        for (const StoreList *each = inst->scratch; each; each = each->next)
            mark_live(liveness, each->store);
    }
}

static void note_store(Liveness *liveness, Inst *store) {
    Inst *root = pointer_root(access_pointer(store));
    if (!is_variable_in(root, SpvStorageClassFunction) || inst_is_marked(root, liveness->live) ||
        access_is_volatile(store)) {
        mark_live(liveness, store);
        return;
    }
    StoreList entry = {store, inst_scratch(root, liveness->written)};
    inst_mark(root, liveness->written,
              arena_copy(inst_module(store)->scratch, &entry, sizeof entry));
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

static void mark_roots(Liveness *liveness) {
    FOR_EACH_BLOCK (block, liveness->function) {
        for (Inst *inst = block->first; inst != block->last; inst = inst->next) {
            if (inst->op == SpvOpStore)
                note_store(liveness, inst);
            else if (!inst_is_removable(inst))
                mark_live(liveness, inst);
        }
        if (exit_is_observed(liveness, block))
            mark_exit(liveness, block);
    }
}

// Dead code may be a cycle of phis, or a loop, so no part of it can go before the rest.
static bool sweep(const Liveness *liveness) {
    Function *function = liveness->function;
    bool changed = false;
    FOR_EACH_BLOCK (block, function) {
        for (Inst *inst = block->first, *next; inst != block->last; inst = next) {
            next = inst->next;
            if (inst_is_marked(inst, liveness->live))
                continue;
            if (!changed && !may_rewrite(function->module, "remove dead code", inst))
                return false;
            inst_remove(inst);
            changed = true;
        }
        if (block->merge && !inst_is_marked(block->merge, liveness->live)) {
            if (!changed && !may_rewrite(function->module, "remove dead code", block->merge))
                return false;
            Block *merge = block_merge_target(block);
            block_clear_merge(block);
            branch_fold(block, merge);
            changed = true;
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
    mark_roots(&liveness);
    while (liveness.pending.count)
        mark_needs(&liveness, POP(&liveness.pending));
    bool changed = sweep(&liveness);
    function_prune_blocks(function);
    return changed;
}

bool remove_dead_code(Module *module, const PassOptions *options) {
    return run_on_bodies(module, remove_dead_code_in, options);
}
