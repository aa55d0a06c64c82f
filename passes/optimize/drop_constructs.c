// Removes constructs that no longer choose or repeat anything: a loop that never goes round, a
// switch with only a default, and an `if` that only breaks or continues.

#include "passes/optimize/bodies.h"

static bool is_directly_in(const Block *block, const Block *header) {
    return block == header || (block->construct == header && !block->merge);
}

// Whether, without the construct, the branches to its merge block can stay as they are. One of
// them, other than from `latch`, may be conditional; it is then to head a plain `if`.
static bool has_plain_exits(const Block *header, const Block *latch, Block **conditional) {
    const Block *merge = block_merge_target(header);
    for (uint32_t i = 0; i < merge->predecessor_count; i++) {
        Block *from = merge->predecessors[i];
        if (!construct_contains(header, from) || !is_directly_in(from, header))
            return false;
        if (from == latch || from->last->op != SpvOpBranchConditional)
            continue;
        if (*conditional)
            return false;
        *conditional = from;
    }
    return true;
}

static bool always_leaves(const Block *latch, const Block *merge) {
    uint64_t value;
    return latch->last->op == SpvOpBranchConditional &&
           constant_bits(operand(latch->last, BRANCH_CONDITION), &value) &&
           operand_block(latch->last, value ? BRANCH_IF_TRUE : BRANCH_IF_FALSE) == merge;
}

static bool is_continued_plainly(const Block *header) {
    const Block *target = block_continue_target(header);
    if (target == header || !target->reachable)
        return true;
    const Block *from = target->predecessors[0];
    if (target->predecessor_count > 1 || !is_directly_in(from, header))
        return target->merge_of && target->merge_of->construct == header;
    FOR_EACH_SUCCESSOR (successor, from)
        if (successor != target && successor != block_merge_target(header))
            return false;
    return true;
}

// A loop header's branch may choose within the body, with no construct but the loop.
static bool header_branch_is_plain(const Block *header, const Block *latch,
                                   const Block *conditional) {
    return header->last->op != SpvOpBranchConditional || header == latch || header == conditional;
}

static bool drop_construct(Block *header, Block *latch) {
    Block *merge = block_merge_target(header);
    Block *conditional = NULL;
    if (!has_plain_exits(header, latch, &conditional) ||
        !header_branch_is_plain(header, latch, conditional) ||
        !may_rewrite(header->module, "drop a construct that runs once", header->merge))
        return false;
    block_clear_merge(header);
    if (latch && latch->reachable)
        branch_fold(latch, merge);
    else if (header->last->op == SpvOpSwitch)
        branch_fold(header, operand_block(header->last, SWITCH_DEFAULT));
    if (conditional)
        block_set_selection_merge(conditional, merge);
    return true;
}

static bool drop_loop(Block *header) {
    Block *latch = header->predecessors[header->predecessor_count - 1];
    if (latch->order < header->order ||
        (latch->reachable && !always_leaves(latch, block_merge_target(header))))
        return false;
    return is_continued_plainly(header) && drop_construct(header, latch);
}

// Where a branch from an `if` leaves for, through a block that does nothing; NULL if it stays.
static Block *jump_target(const Block *header, Block *arm) {
    if (block_plain_predecessor(arm) && arm->first->op == SpvOpBranch && !arm->merge)
        arm = operand_block(arm->last, 0);
    const Block *loop = header->loop;
    bool leaves = (header->breakable && arm == block_merge_target(header->breakable)) ||
                  (loop && (arm == block_merge_target(loop) || arm == block_continue_target(loop)));
    return leaves ? arm : NULL;
}

// A conditional break or continue needs no construct of its own.
static bool drop_jumping_if(Block *header) {
    Block *merge = block_merge_target(header);
    for (uint32_t side = BRANCH_IF_TRUE; side <= BRANCH_IF_FALSE && !header->in_continue; side++) {
        Block *arm = operand_block(header->last, side);
        Block *target = jump_target(header, arm);
        if (!target || target == merge || merge->predecessor_count != 1 ||
            operand_block(header->last, BRANCH_IF_TRUE + BRANCH_IF_FALSE - side) != merge ||
            !may_rewrite(header->module, "drop the construct round a break", header->merge))
            continue;
        block_clear_merge(header);
        if (arm != target) {
            phis_rename_edge(arm, header, target);
            inst_set_operand(header->last, side, target->label);
            block_remove(arm);
        }
        return true;
    }
    return false;
}

static bool drop_each(Function *function, bool of_ifs) {
    const Cfg *cfg = function_cfg(function);
    bool changed = false;
    // Dropping one construct changes where the blocks within it are, so those wait for the next
    // run.
    for (uint32_t i = 0; i < cfg->count; i++) {
        Block *header = cfg->blocks[i];
        if (!header->merge)
            continue;
        uint32_t end = block_merge_target(header)->order;
        bool is_if = !block_is_loop_header(header) && !block_is_switch_header(header);
        if (of_ifs) {
            changed |= is_if && drop_jumping_if(header);
        } else if (block_is_loop_header(header) ? drop_loop(header)
                                                : !is_if && !switch_case_count(header->last) &&
                                                      drop_construct(header, NULL)) {
            changed = true;
            i = end - 1;
        }
    }
    return changed;
}

bool drop_constructs_in(Function *function, const PassOptions *options) {
    (void)options;
    if (function->first == function->last || !module_is_structured(function->module))
        return false;
    bool changed = drop_each(function, false);
    function_prune_blocks(function);
    return drop_each(function, true) || changed;
}

bool drop_constructs(Module *module, const PassOptions *options) {
    return run_on_bodies(module, drop_constructs_in, options);
}
