// Phis, the order of blocks, and structured control flow. Structure is checked only in blocks that
// can run: passes drop the others before they look at it.
#include "ir/analysis/cfg.h"
#include "ir/base/limits.h"
#include "ir/core/ir.h"
#include "ir/validate/structure/verify_rules.h"

static Problem check_phi_value(const Inst *value, const Block *predecessor) {
    if (!is_value(value))
        return "is not a value";
    if (inst_is_global(value))
        return NULL;
    if (inst_function(value) != predecessor->function)
        return "belongs to another function";
    if (predecessor->reachable && !block_dominates(value->block, predecessor))
        return "is not computed on every path through its predecessor";
    return NULL;
}

Problem verify_phi(const Verifier *verifier, const Inst *phi) {
    const Block *block = phi->block;
    if (block == block->function->first)
        return "a function's first block can have no phis";
    if (phi_count(phi) != block->predecessor_count)
        return "it does not have one value for each predecessor";
    uint32_t unlisted = module_new_mark(verifier->module);
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        inst_mark(block->predecessors[i]->label, unlisted, NULL);
    for (uint32_t i = 0; i < phi_count(phi); i++) {
        Inst *label = operand(phi, 2 * i + 1);
        if (!inst_is_marked(label, unlisted))
            return operand_problem(verifier, label, "is not a predecessor, or is there twice");
        inst_mark(label, 0, NULL);
        Problem problem = check_phi_value(phi_value(phi, i), label->block);
        if (problem)
            return operand_problem(verifier, phi_value(phi, i), problem);
    }
    return NULL;
}

static void verify_block_order(const Verifier *verifier, const Function *function) {
    if (function->first->predecessor_count)
        verify_fail(verifier, function->first->label, "a branch leads to a function's first block");
    uint32_t seen = module_new_mark(verifier->module);
    FOR_EACH_BLOCK (block, function) {
        if (block->dominator && !inst_is_marked(block->dominator->label, seen))
            verify_fail(verifier, block->label, "it comes before the block that dominates it");
        inst_mark(block->label, seen, NULL);
    }
}

static void verify_merges_are_distinct(const Verifier *verifier, const Function *function) {
    uint32_t taken = module_new_mark(verifier->module);
    FOR_EACH_BLOCK (block, function) {
        if (!block->merge)
            continue;
        Block *merge = block_merge_target(block);
        if (inst_is_marked(merge->label, taken))
            verify_fail(verifier, block->merge, "its merge block is another header's too");
        if (merge == block || merge == block_continue_target(block))
            verify_fail(verifier, block->merge, "its merge block is its header or continue target");
        inst_mark(merge->label, taken, NULL);
    }
}

// Whether a block of a loop is in its continue construct.
static bool is_in_continue_of(const Block *loop, const Block *block) {
    return block->order >= block_continue_target(loop)->order;
}

// In structured order, a construct is the blocks from its header up to its merge block.
static Problem check_nesting(const Block *header) {
    const Block *merge = block_merge_target(header);
    const Block *target = block_continue_target(header);
    const Block *outer = header->construct;
    if (header->depth >= MAX_CONSTRUCT_DEPTH)
        return "constructs are nested more than 1023 deep";
    if (merge->order <= header->order || merge->order == NOT_IN_CFG)
        return "its merge block can be reached without passing its header";
    if (target && (target->order < header->order || target->order > merge->order))
        return "its continue target is outside the loop";
    if (target && target != header && (target->construct != header || target->merge_of))
        return "its continue target belongs to a nested construct";
    if (outer && merge->order >= block_merge_target(outer)->order)
        return "its merge block is outside the construct around it";
    if (outer && block_is_loop_header(outer) &&
        is_in_continue_of(outer, header) != is_in_continue_of(outer, merge))
        return "its merge block is in the continue construct of the loop around it";
    return NULL;
}

static Problem check_back_edge(const Block *from, const Block *to, const Block *loop,
                               uint32_t has_back_edge) {
    if (!block_is_loop_header(to))
        return "it branches back to a block that is no loop header";
    if (to != loop || !is_in_continue_of(loop, from) ||
        (from != to && (from->construct != to || from->merge) && block_continue_target(to) != to))
        return "it branches back from elsewhere than the end of the loop's continue construct";
    if (inst_is_marked(to->label, has_back_edge) && to->label->scratch != from)
        return "its loop has another back edge";
    inst_mark(to->label, has_back_edge, (Block *)from);
    return NULL;
}

static Problem check_edge(const Block *from, const Block *to, uint32_t has_back_edge) {
    const Block *construct = from->merge ? from : from->construct;
    const Block *loop = block_is_loop_header(from) ? from : from->loop;
    const Block *breakable = loop == from || block_is_switch_header(from) ? from : from->breakable;
    if (to->order <= from->order)
        return check_back_edge(from, to, loop, has_back_edge);
    if (loop && to == block_continue_target(loop))
        return NULL;
    if (loop && to == block_merge_target(loop)) {
        bool may_break = !is_in_continue_of(loop, from) || block_continue_target(loop) == loop ||
                         (from->last->op != SpvOpSwitch && block_branches_to(from, loop));
        return may_break ? NULL : "it leaves a continue construct before the back edge";
    }
    if ((construct && to == block_merge_target(construct)) ||
        (breakable && to == block_merge_target(breakable)))
        return NULL;
    if (to->construct != construct || to->merge_of)
        return "it enters or leaves a construct by a way that structured control flow lacks";
    if (construct && construct == loop &&
        is_in_continue_of(loop, from) != is_in_continue_of(loop, to))
        return "it enters a continue construct elsewhere than at the continue target";
    return NULL;
}

// A merge block, a continue target, a loop header, or a case that another falls into.
static bool is_meeting_point(const Block *block) {
    return block->predecessor_count > 1 || block->merge_of ||
           (block->loop && block_continue_target(block->loop) == block);
}

static Problem check_terminator(const Block *block, uint32_t has_back_edge) {
    const Inst *branch = block->last;
    bool is_selection = block->merge && !block_is_loop_header(block);
    if (branch->op == SpvOpSwitch && !is_selection)
        return "it has no OpSelectionMerge";
    if (branch->op == SpvOpBranchConditional && !is_selection) {
        const Block *if_true = operand_block(branch, BRANCH_IF_TRUE);
        const Block *if_false = operand_block(branch, BRANCH_IF_FALSE);
        if (if_true != if_false && !is_meeting_point(if_true) && !is_meeting_point(if_false))
            return "it has no OpSelectionMerge, and neither target leaves a construct";
    }
    bool has_successor = false;
    FOR_EACH_SUCCESSOR (successor, block) {
        Problem problem = check_edge(block, successor, has_back_edge);
        if (problem)
            return problem;
        has_successor = true;
    }
    if (!has_successor && block->in_continue && block_continue_target(block->loop) != block->loop)
        return "a continue construct must end in its back edge";
    return NULL;
}

void verify_control_flow(const Verifier *verifier, const Function *function) {
    if (function_is_straight(function))
        return;
    verify_block_order(verifier, function);
    if (!verifier->is_shader)
        return;
    verify_merges_are_distinct(verifier, function);
    const Cfg *cfg = function->cfg;
    for (uint32_t i = 0; i < cfg->count; i++)
        if (cfg->blocks[i]->reachable && cfg->blocks[i]->merge)
            verify_that(verifier, cfg->blocks[i]->merge, check_nesting(cfg->blocks[i]));
    uint32_t has_back_edge = module_new_mark(verifier->module);
    for (uint32_t i = 0; i < cfg->count; i++)
        if (cfg->blocks[i]->reachable)
            verify_that(verifier, cfg->blocks[i]->last,
                        check_terminator(cfg->blocks[i], has_back_edge));
}
