// Leaves every conditional branch, but for a loop's back edge, at the head of an `if` of its own
// with two distinct arms, and every break and continue in a block of its own. That is the one form
// in which both of WebGPU's readers rebuild the statements without fail.
//
//     c ? break : rest    ->    if (c) { break; } rest
//     c ? end_if : rest   ->    if (!c) { rest }
//
// Arms that meet before the merge block get one where they meet.

#include "passes/lower/passes.h"
#include "passes/shared/spills.h"

// SPIR-V nests 1,023 deep at most, and each early end of an `if` adds a level.
enum { MAX_NESTING = 512 };

static bool is_fork(const Block *block) {
    return block->reachable && block->last->op == SpvOpBranchConditional;
}

static Block *arm(const Block *fork, bool condition) {
    return operand_block(fork->last, condition ? BRANCH_IF_TRUE : BRANCH_IF_FALSE);
}

static bool is_jump(const Block *from, const Block *to) {
    return (from->breakable && to == block_merge_target(from->breakable)) ||
           (from->loop &&
            (to == block_merge_target(from->loop) || to == block_continue_target(from->loop)));
}

static bool branches_back(const Block *fork) {
    return arm(fork, true)->order <= fork->order || arm(fork, false)->order <= fork->order;
}

static BlockVector find_forks(Function *function) {
    BlockVector forks = {0};
    const Cfg *cfg = function_cfg(function);
    for (uint32_t at = 0; at < cfg->count; at++)
        if (is_fork(cfg->blocks[at]))
            PUSH(function->module->scratch, &forks, cfg->blocks[at]);
    return forks;
}

static bool free_loop_header(Block *fork) {
    return block_is_loop_header(fork) && loop_header_split(fork);
}

static bool has_one_target(const Block *fork) {
    return arm(fork, true) == arm(fork, false);
}

static bool is_entered_from(const Block *block, const Block *from) {
    return from->reachable && from->order < block->order;
}

// The block at which the arms of an `if` meet, if that is not its merge block. There is one at
// most.
static Block *early_join(const Block *header) {
    for (Block *child = header->first_dominated; child; child = child->next_dominated) {
        uint32_t entries = 0;
        for (uint32_t at = 0; at < child->predecessor_count; at++)
            entries += is_entered_from(child, child->predecessors[at]);
        if (entries > 1 && construct_contains(header, child))
            return child;
    }
    return NULL;
}

// Leads the ways into `target` that do not pass `join` to the block of a phi that tells them apart.
static void reroute(Block *target, const Block *join, Inst *joins) {
    for (uint32_t at = 0; at < target->predecessor_count; at++) {
        Block *from = target->predecessors[at];
        if (!is_entered_from(target, from) || block_dominates(join, from))
            continue;
        // A fork between the two would no longer tell which way it went.
        Inst *goes_on = constant_bool(from->module, target == join);
        if (block_branches_to(from, joins->block)) {
            phis_forget_edge(from, joins->block);
            goes_on = operand(from->last, BRANCH_CONDITION);
            if (arm(from, true) == target) {
                Builder builder = builder_at_end(from);
                goes_on = BUILD(&builder, SpvOpLogicalNot, goes_on->type, goes_on);
            }
            inst_rewrite(from->last, SpvOpBranch, WORDS(ID(target->label)));
        }
        block_redirect_edges(from, target, joins->block);
        phi_add(joins, goes_on, from);
    }
}

// What follows the join becomes a second `if`, which those ways skip that ended the first one
// early.
static bool end_at_join(Block *header) {
    Block *join = header->merge && !block_is_loop_header(header) ? early_join(header) : NULL;
    if (!join)
        return false;
    Block *merge = block_merge_target(header);
    Spiller spiller = spiller_create(header->module);
    bool changed = spill_block_phis(&spiller, join);
    changed |= spill_block_phis(&spiller, merge);
    if (join->first->op == SpvOpPhi || merge->first->op == SpvOpPhi)
        return changed;
    Block *second = block_create(header->function, join->prev);
    Inst *joins = phi_create(second, type_bool(header->module), join->predecessor_count);
    reroute(join, join, joins);
    reroute(merge, join, joins);
    Builder builder = builder_at_end(second);
    build_conditional(&builder, joins, join, merge);
    block_set_selection_merge(second, merge);
    inst_set_operand(header->merge, MERGE_BLOCK, second->label);
    return true;
}

static bool isolate_jump(Block *fork) {
    if (branches_back(fork) || has_one_target(fork))
        return false;
    Block *targets[] = {arm(fork, true), arm(fork, false)};
    bool jumps[] = {is_jump(fork, targets[0]), is_jump(fork, targets[1])};
    if (!jumps[0] && !jumps[1])
        return false;
    for (uint32_t at = 0; at < 2; at++)
        if (jumps[at] || !fork->merge)
            targets[at] = edge_split(fork, targets[at]);
    if (!fork->merge)
        block_set_selection_merge(fork, targets[jumps[0]]);
    return true;
}

// A way into the merge block of an `if`, and the first block that all of it passes through.
typedef struct Entry {
    Block *from, *start;
} Entry;

// Each fork that ends the `if` early gets a merge block, which gathers the entries that follow it.
static bool nest_early_ends(Block *header) {
    Arena *scratch = header->module->scratch;
    Block *merge = block_merge_target(header);
    if (!merge || block_is_loop_header(header) ||
        header->depth + merge->predecessor_count > MAX_NESTING)
        return false;
    bool changed = false;
    VECTOR(Entry) later = {0};
    for (uint32_t at = merge->predecessor_count; at-- > 0;) {
        Block *start = merge->predecessors[at];
        Block *from = start;
        if (!is_entered_from(merge, start))
            continue;
        if (is_fork(start) && !start->merge && !has_one_target(start)) {
            BlockVector gathered = {0};
            PUSH(scratch, &gathered, start);
            while (later.count && block_dominates(start, LAST(&later).start))
                PUSH(scratch, &gathered, POP(&later).from);
            from = block_gather_predecessors(merge, gathered.items, gathered.count);
            block_set_selection_merge(start, from);
            changed = true;
        }
        PUSH(scratch, &later, (Entry){from, start});
    }
    return changed;
}

// Last, when nothing in its construct ends that early any more.
static bool fold_needless_fork(Block *fork) {
    if (!has_one_target(fork) || (fork->merge && block_merge_target(fork)->predecessor_count > 1))
        return false;
    branch_fold(fork, arm(fork, true));
    return true;
}

// Each step reads the Cfg as it was when the step began.
static bool isolate_in(Function *function) {
    static bool (*const steps[])(Block * fork) = {free_loop_header, end_at_join, isolate_jump,
                                                  nest_early_ends, fold_needless_fork};
    bool changed = function_prune_blocks(function);
    for (uint32_t step = 0; step < COUNT_OF(steps); step++) {
        BlockVector forks = find_forks(function);
        FOR_EACH (Block, fork, &forks)
            changed |= steps[step](fork);
    }
    return function_prune_blocks(function) || changed;
}

bool isolate_exits(Module *module) {
    if (!module_has_capability(module, SpvCapabilityShader))
        return false;
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && isolate_in(function);
    return changed;
}
