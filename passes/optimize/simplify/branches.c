// Folds branches.
#include "passes/optimize/simplify/rules.h"

// Whether some branch to `target` from within a construct needs that to be valid: a break, or a
// fall into another case.
static bool is_jumped_to(const Block *header, const Block *target) {
    for (uint32_t i = 0; i < target->predecessor_count; i++) {
        const Block *from = target->predecessors[i];
        if (from != header && from->order < target->order && construct_contains(header, from) &&
            (from->construct != header || from->merge || from->last->op != SpvOpBranch))
            return true;
    }
    return false;
}

static bool has_breaks(const Block *header) {
    return is_jumped_to(header, block_merge_target(header));
}

static bool needs_its_cases(const Block *header) {
    FOR_EACH_SUCCESSOR (target, header)
        if (target != block_merge_target(header) && is_jumped_to(header, target))
            return true;
    return false;
}

// A loop needs its back edge for as long as it is a loop. --drop-constructs removes both together.
static bool loses_back_edge(const Block *block, const Block *target) {
    FOR_EACH_SUCCESSOR (successor, block)
        if (successor != target && block_is_loop_header(successor) &&
            successor->order <= block->order)
            return true;
    return false;
}

static bool simplify_conditional(Block *block) {
    Inst *branch = block->last;
    const Inst *condition = operand(branch, BRANCH_CONDITION);
    Block *if_true = operand_block(branch, BRANCH_IF_TRUE);
    Block *if_false = operand_block(branch, BRANCH_IF_FALSE);
    uint64_t value = 1;
    if (if_true == if_false || constant_bits(condition, &value)) {
        Block *target = value ? if_true : if_false;
        if (loses_back_edge(block, target) ||
            (block->merge && !block_is_loop_header(block) && has_breaks(block)))
            return false;
        branch_fold(block, target);
        return true;
    }
    if (condition->op != SpvOpLogicalNot || branch->operand_count > BRANCH_IF_FALSE + 1)
        return false;
    inst_rewrite(branch, SpvOpBranchConditional,
                 WORDS(ID(operand(condition, 0)), ID(if_false->label), ID(if_true->label)));
    return true;
}

static bool simplify_switch(Block *block) {
    Inst *branch = block->last;
    Block *target = operand_block(branch, SWITCH_DEFAULT);
    uint32_t count = switch_case_count(branch);
    uint64_t value = 0;
    if (count && (!constant_bits(operand(branch, SWITCH_SELECTOR), &value) ||
                  (block->merge && needs_its_cases(block))))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (switch_case_value(branch, i) == value)
            target = switch_case_target(branch, i);
    if (!block->merge || !has_breaks(block)) {
        branch_fold(block, target);
        return true;
    }
    if (!count)
        return false;
    phis_keep_only_edge(block, target);
    inst_rewrite(branch, SpvOpSwitch,
                 WORDS(ID(operand(branch, SWITCH_SELECTOR)), ID(target->label)));
    return true;
}

bool simplify_branch(Block *block) {
    if (block->last->op == SpvOpBranchConditional)
        return simplify_conditional(block);
    return block->last->op == SpvOpSwitch && simplify_switch(block);
}
