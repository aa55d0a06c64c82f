#include "ir/edit/cfg_edit.h"

#include "ir/analysis/cfg.h"
#include "ir/core/annotations.h"
#include "ir/core/constants.h"

void block_clear_merge(Block *header) {
    if (!header->merge)
        return;
    inst_discard(header->merge);
    header->merge = NULL;
    function_invalidate_cfg(header->function);
}

static void set_merge(Block *header, SpvOp op, const Word *words, uint32_t count) {
    block_clear_merge(header);
    header->merge = inst_create_with(header->module, op, NULL, words, count);
    header->merge->block = header;
    function_invalidate_cfg(header->function);
}

void block_set_selection_merge(Block *header, Block *merge) {
    set_merge(header, SpvOpSelectionMerge, WORDS(ID(merge->label), LITERAL(0)));
}

void block_set_loop_merge(Block *header, Block *merge, Block *continue_target) {
    set_merge(header, SpvOpLoopMerge,
              WORDS(ID(merge->label), ID(continue_target->label), LITERAL(0)));
}

static void block_move_merge(Block *from, Block *to) {
    if (!from->merge)
        return;
    to->merge = from->merge;
    to->merge->block = to;
    from->merge = NULL;
    function_invalidate_cfg(from->function);
}

static bool is_phi_of(const Operand *use, const Block *block) {
    return use->user->op == SpvOpPhi && (!block || use->user->block == block);
}

// The last pair takes its place, which keeps this constant however many predecessors there are.
static void phi_remove_pair(Inst *phi, uint32_t pair) {
    uint32_t last = phi_count(phi) - 1;
    if (pair != last) {
        inst_set_operand(phi, 2 * pair, operand(phi, 2 * last));
        inst_set_operand(phi, 2 * pair + 1, operand(phi, 2 * last + 1));
    }
    inst_erase_operands(phi, 2 * last, 2);
}

// Phis are found from the label's uses, not by a search through each.
void phis_forget_edge(Block *from, Block *to) {
    FOR_EACH_USE (use, from->label)
        if (is_phi_of(use, to))
            phi_remove_pair(use->user, use_index(use) / 2);
}

void phis_keep_only_edge(Block *from, const Block *to) {
    FOR_EACH_USE (use, from->label)
        if (is_phi_of(use, NULL) && use->user->block != to)
            phi_remove_pair(use->user, use_index(use) / 2);
}

void phis_rename_edge(Block *before, Block *now, Block *to) {
    FOR_EACH_USE (use, before->label)
        if (is_phi_of(use, to))
            use_set(use, now->label);
}

void block_remove_terminator(Block *block) {
    phis_forget_edge(block, NULL);
    inst_remove(block->last);
}

// Moves `first` and all after it to the end of another block. Their notes go with them.
static void move_tail(Inst *first, Block *to) {
    Block *from = first->block;
    Inst *last = from->last;
    from->last = first->prev;
    *(first->prev ? &first->prev->next : &from->first) = NULL;
    first->prev = to->last;
    *(to->last ? &to->last->next : &to->first) = first;
    to->last = last;
    for (Inst *inst = first; inst; inst = inst->next)
        inst->block = to;
    function_invalidate_cfg(to->function);
}

static Block *split_leaving_merge(Inst *inst) {
    Block *block = inst->block;
    Block *rest = block_create(block->function, block);
    move_tail(inst, rest);
    phis_rename_edge(block, rest, NULL);
    return rest;
}

Block *block_split_open(Inst *inst) {
    Block *block = inst->block;
    Block *rest = split_leaving_merge(inst);
    block_move_merge(block, rest);
    return rest;
}

static void append_branch(Block *block, Block *target) {
    Builder builder = builder_at_end(block);
    build_branch(&builder, target);
}

// A loop header's branch may pick between two blocks of the body, which a plain block's branch may
// do only as a selection of its own.
static void give_branch_a_construct(Block *header, Block *block) {
    Inst *branch = block->last;
    if (branch->op != SpvOpBranchConditional)
        return;
    FOR_EACH_SUCCESSOR (target, block)
        if (target == header || target == block_merge_target(header) ||
            target == block_continue_target(header))
            return;
    Block *never = block_create(block->function, block);
    Builder builder = builder_at_end(never);
    build_ids(&builder, SpvOpUnreachable, NULL, NULL, 0);
    block_set_selection_merge(block, never);
}

static Block *back_edge_block(Block *header, Block *body) {
    if (block_branches_to(body, header))
        return body;
    function_cfg(header->function);
    Block *latch = body;
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        if (header->predecessors[i]->order != NOT_IN_CFG)
            latch = header->predecessors[i];
    return latch;
}

Block *loop_header_split(Block *header) {
    Block *body = split_leaving_merge(block_body(header));
    append_branch(header, body);
    if (block_continue_target(header) == header) {
        // The block that branches back becomes the continue construct, so the body is free of it.
        Block *latch = back_edge_block(header, body);
        Block *tail = split_leaving_merge(latch->last);
        append_branch(latch, tail);
        inst_set_operand(header->merge, LOOP_CONTINUE, tail->label);
    }
    give_branch_a_construct(header, body);
    return body;
}

void block_redirect_edges(Block *from, const Block *before, Block *now) {
    FOR_EACH_SUCCESSOR (successor, from)
        if (successor == before)
            use_set(successor_edge, now->label);
}

Block *edge_split(Block *from, Block *to) {
    Block *middle = block_create(from->function, from);
    block_redirect_edges(from, to, middle);
    phis_rename_edge(from, middle, to);
    append_branch(middle, to);
    return middle;
}

// Moves the pairs whose predecessor now branches to `gathered` into a phi there.
static void gather_phi(Inst *phi, Block *gathered, uint32_t count) {
    Inst *inner = phi_create(gathered, phi->type, count);
    bool all_equal = true;
    for (uint32_t i = phi_count(phi); i-- > 0;) {
        if (phi_block(phi, i)->gathered_into != gathered)
            continue;
        all_equal &= !phi_count(inner) || phi_value(inner, 0) == phi_value(phi, i);
        phi_add(inner, phi_value(phi, i), phi_block(phi, i));
        phi_remove_pair(phi, i);
    }
    phi_add(phi, inner, gathered);
    if (!phi_count(inner))
        inst_replace(inner, constant_undef(gathered->module, phi->type));
    else if (all_equal)
        inst_replace(inner, phi_value(inner, 0));
    else
        decorate_with_bits(inner, phi->decorated);
}

Block *block_gather_predecessors(Block *block, Block *const *predecessors, uint32_t count) {
    Block *gathered = block_create(block->function, block->prev);
    for (uint32_t i = 0; i < count; i++) {
        block_redirect_edges(predecessors[i], block, gathered);
        predecessors[i]->gathered_into = gathered;
    }
    FOR_EACH_PHI (phi, block)
        gather_phi(phi, gathered, count);
    append_branch(gathered, block);
    return gathered;
}

void blocks_join(Block *block, Block *successor) {
    FOR_EACH_PHI (phi, successor)
        inst_replace(phi, phi_value(phi, 0));
    inst_remove(block->last);
    notes_move(block->label, successor->first);
    move_tail(successor->first, block);
    block_move_merge(successor, block);
    inst_replace_uses(successor->label, block->label);
    block_remove(successor);
}

void branch_fold(Block *block, Block *target) {
    phis_keep_only_edge(block, target);
    if (!block_is_loop_header(block))
        block_clear_merge(block);
    inst_rewrite(block->last, SpvOpBranch, WORDS(ID(target->label)));
}

// What a block that never runs must still be: NULL if it can go, its loop's header if it is a
// continue target, and itself if it is a merge block.
static Block *needed_as(Block *block) {
    Block *need = NULL;
    FOR_EACH_USE (use, block->label) {
        const Inst *merge = use->user;
        if (merge != merge->block->merge || !merge->block->reachable)
            continue;
        if (use_index(use) == LOOP_CONTINUE)
            return merge->block;
        need = block;
    }
    return need;
}

static bool is_stub(const Block *block, const Block *need) {
    const Inst *only = block->first;
    if (need == block)
        return only->op == SpvOpUnreachable;
    return only->op == SpvOpBranch && !block->merge && operand_block(only, 0) == need;
}

static void make_stub(Block *block, Block *need) {
    block_clear_merge(block);
    phis_forget_edge(block, NULL);
    FOR_EACH_INST (inst, block)
        inst_remove(inst);
    block->label->notes = NULL;
    Builder builder = builder_at_end(block);
    if (need == block) {
        build_ids(&builder, SpvOpUnreachable, NULL, NULL, 0);
        return;
    }
    build_branch(&builder, need);
    FOR_EACH_PHI (phi, need)
        phi_add(phi, phi, block);
}

bool function_prune_blocks(Function *function) {
    if (!function->first || !function_cfg(function)->has_dead_blocks)
        return false;
    bool changed = false;
    FOR_EACH_BLOCK (block, function) {
        if (block->reachable)
            continue;
        Block *need = needed_as(block);
        if (!need) {
            phis_forget_edge(block, NULL);
            block_remove(block);
            changed = true;
        } else if (!is_stub(block, need)) {
            make_stub(block, need);
            changed = true;
        } else if (need != block) {
            // The value that comes round may be from a block that goes.
            FOR_EACH_USE (use, block->label)
                if (is_phi_of(use, need))
                    use_set(use - 1, use->user);
        }
    }
    return changed;
}

Block *builder_split_block(Builder *builder) {
    if (block_is_loop_header(builder->block)) {
        loop_header_split(builder->block);
        // A cursor before the branch stays ahead of the continue construct.
        builder->block = operand_block(builder->block->last, 0);
        if (builder->before->block != builder->block)
            builder->before = builder->block->last;
    }
    Block *block = builder->block;
    Block *rest =
        builder->before ? block_split_open(builder->before) : block_create(block->function, block);
    builder->before = NULL;
    return rest;
}

static void move_cursor_to_start(Builder *builder, Block *block) {
    builder->block = block;
    builder->before = block->first;
}

static Block *create_arm(const Builder *builder, Block *after, Block *merge) {
    Builder arm = {builder->module, block_create(after->function, after), NULL, builder->location};
    build_branch(&arm, merge);
    return arm.block;
}

IfBlocks build_if(Builder *builder, Inst *condition, bool with_else) {
    IfBlocks blocks = {.merge = builder_split_block(builder)};
    blocks.header = builder->block;
    blocks.then_block = create_arm(builder, blocks.header, blocks.merge);
    if (with_else)
        blocks.else_block = create_arm(builder, blocks.then_block, blocks.merge);
    block_set_selection_merge(blocks.header, blocks.merge);
    build_conditional(builder, condition, blocks.then_block,
                      with_else ? blocks.else_block : blocks.merge);
    move_cursor_to_start(builder, blocks.merge);
    return blocks;
}

CountedLoop build_counted_loop(Builder *builder, Inst *first, Inst *end, Inst *step) {
    Block *merge = builder_split_block(builder);
    Block *before = builder->block;
    Block *header = block_create(before->function, before);
    Block *latch = create_arm(builder, header, header);
    Block *body = create_arm(builder, header, latch);
    build_branch(builder, header);

    Inst *counter = phi_create(header, first->type, 2);
    builder->block = header;
    Inst *more = BUILD(builder, SpvOpULessThan, type_bool(builder->module), counter, end);
    block_set_loop_merge(header, merge, latch);
    build_conditional(builder, more, body, merge);

    move_cursor_to_start(builder, latch);
    phi_add(counter, first, before);
    phi_add(counter, BUILD(builder, SpvOpIAdd, first->type, counter, step), latch);
    move_cursor_to_start(builder, merge);
    return (CountedLoop){header, body, counter};
}
