// Turns `while (i < 4 && i < n)` into two tests, so that the first bounds the trips by itself and
// the loop can be unrolled. Both conditions were computed already.

#include "passes/optimize/bodies.h"

// The operand through which the block's compound test stays in its loop, or 0.
static uint32_t staying_edge(const Block *block) {
    const Block *header = block_is_loop_header(block) ? block : block->construct;
    const Inst *branch = block->last;
    if (!header || !block_is_loop_header(header) || (block != header && block->merge) ||
        branch->op != SpvOpBranchConditional)
        return 0;
    SpvOp op = operand(branch, BRANCH_CONDITION)->op;
    uint32_t stays = op == SpvOpLogicalAnd ? BRANCH_IF_TRUE : BRANCH_IF_FALSE;
    const Block *next = operand_block(branch, stays);
    const Block *exit = operand_block(branch, BRANCH_IF_TRUE + BRANCH_IF_FALSE - stays);
    bool splits = (op == SpvOpLogicalAnd || op == SpvOpLogicalOr) &&
                  exit == block_merge_target(header) && next != exit;
    // Within a continue construct, only the last block may leave.
    return splits && next != header && block->order < block_continue_target(header)->order ? stays
                                                                                           : 0;
}

static void split_exit(Block *block, uint32_t stays) {
    Inst *branch = block->last;
    const Inst *condition = operand(branch, BRANCH_CONDITION);
    Word if_true = operand_word(branch, BRANCH_IF_TRUE);
    Word if_false = operand_word(branch, BRANCH_IF_FALSE);
    Block *exit = operand_block(branch, BRANCH_IF_TRUE + BRANCH_IF_FALSE - stays);
    Block *second = edge_split(block, operand_block(branch, stays));
    inst_rewrite(second->last, SpvOpBranchConditional,
                 WORDS(ID(operand(condition, 1)), if_true, if_false));
    inst_set_operand(branch, BRANCH_CONDITION, operand(condition, 0));
    FOR_EACH_PHI (phi, exit)
        phi_add(phi, phi_value_from(phi, block), second);
}

static bool split_exits_in(Function *function, const PassOptions *options) {
    (void)options;
    const Cfg *cfg = function_cfg(function);
    bool changed = false;
    for (uint32_t at = 0; at < cfg->count; at++) {
        uint32_t stays = staying_edge(cfg->blocks[at]);
        if (stays)
            split_exit(cfg->blocks[at], stays);
        changed |= stays != 0;
    }
    return changed;
}

bool split_loop_exits(Module *module, const PassOptions *options) {
    return module_is_structured(module) && run_on_bodies(module, split_exits_in, options);
}
