// Joins each block with a successor that has no other predecessor, and bypasses empty arms.

#include "ir/analysis/convergence.h"
#include "passes/optimize/bodies.h"

static bool block_ignores_company(const Block *block) {
    FOR_EACH_INST (inst, block)
        if (!inst_ignores_company(inst))
            return false;
    return true;
}

// The block takes on its successor's role, and so leaves the construct that it was in: invocations
// that ran it apart, or on different trips, then run it together.
static bool can_take_role(const Block *block, const Block *successor, BlockRole role) {
    const Block *before = block_plain_predecessor(block);
    if (role.continue_of == block)
        return !role.merge_of && !block_role(block).continue_of &&
               block_branches_to(successor, block);
    if (!before || block->merge || before->last->op == SpvOpSwitch || !block_ignores_company(block))
        return false;
    return !role.continue_of || (!role.merge_of && block->construct == role.continue_of);
}

static bool can_join(const Block *block, const Block *successor) {
    if (successor == block || successor->predecessor_count > 1 || !block->reachable)
        return false;
    BlockRole role = block_role(successor);
    if (role.edges != 1)
        return false;
    if (block->merge && (successor->merge || (successor->last->op != SpvOpBranch &&
                                              successor->last->op != SpvOpBranchConditional)))
        return false;
    return (!role.merge_of && !role.continue_of) || can_take_role(block, successor, role);
}

// An arm that only goes on to the merge block.
static bool bypass_empty_arms(Block *header) {
    Block *merge = block_merge_target(header);
    bool changed = false;
    FOR_EACH_SUCCESSOR (arm, header) {
        if (arm->first->op != SpvOpBranch || arm->merge || operand_block(arm->last, 0) != merge ||
            !block_plain_predecessor(arm))
            continue;
        // The header may reach the merge block twice only from a switch, and only with no phi
        // there.
        bool is_ambiguous = block_is_switch_header(header) ? merge->first->op == SpvOpPhi
                                                           : block_branches_to(header, merge);
        if (is_ambiguous || !may_rewrite(header->module, "bypass an empty block", arm->label))
            continue;
        phis_rename_edge(arm, header, merge);
        use_set(arm_edge, merge->label);
        block_remove(arm);
        changed = true;
    }
    return changed;
}

bool join_blocks_in(Function *function, const PassOptions *options) {
    (void)options;
    bool changed = false;
    FOR_EACH_BLOCK (block, function) {
        while (block->last->op == SpvOpBranch && can_join(block, operand_block(block->last, 0)) &&
               may_rewrite(function->module, "join two blocks", block->label)) {
            blocks_join(block, operand_block(block->last, 0));
            changed = true;
        }
    }
    FOR_EACH_BLOCK (block, function)
        if (block->merge && !block_is_loop_header(block))
            changed |= bypass_empty_arms(block);
    return changed;
}

bool join_blocks(Module *module, const PassOptions *options) {
    return run_on_bodies(module, join_blocks_in, options);
}
