#include "ir/edit/loops.h"

#include "ir/analysis/cfg.h"
#include "ir/core/annotations.h"
#include "ir/edit/cfg_edit.h"
#include "ir/edit/clone.h"

typedef struct Entrance {
    Block *header;
    BlockVector sources;
} Entrance;

static bool names_other_construct(const Operand *use, const Block *header) {
    return use->user == use->user->block->merge && use->user->block != header;
}

static bool has_preheader(const Entrance *entrance) {
    FOR_EACH_USE (use, entrance->header->label)
        if (names_other_construct(use, entrance->header))
            return false;
    const Block *source = entrance->sources.items[0];
    return entrance->sources.count == 1 && source->last->op == SpvOpBranch && !source->merge;
}

static void add_preheader(const Entrance *entrance) {
    Block *header = entrance->header;
    Block *preheader =
        block_gather_predecessors(header, entrance->sources.items, entrance->sources.count);
    FOR_EACH_USE (use, header->label)
        if (names_other_construct(use, header))
            use_set(use, preheader->label);
}

bool function_add_preheaders(Function *function) {
    Arena *scratch = function->module->scratch;
    VECTOR(Entrance) entrances = {0};
    function_cfg(function);
    FOR_EACH_BLOCK (header, function) {
        if (!block_is_loop_header(header) || !header->reachable)
            continue;
        Entrance entrance = {.header = header};
        for (uint32_t i = 0; i < header->predecessor_count; i++)
            if (!construct_contains(header, header->predecessors[i]))
                PUSH(scratch, &entrance.sources, header->predecessors[i]);
        if (entrance.sources.count && !has_preheader(&entrance))
            PUSH(scratch, &entrances, entrance);
    }
    for (uint32_t i = 0; i < entrances.count; i++)
        add_preheader(&entrances.items[i]);
    return entrances.count != 0;
}

Loop loop_collect(Block *header) {
    const Cfg *cfg = function_cfg(header->function);
    Loop loop = {.preheader = header->dominator, .header = header};
    loop.merge = block_merge_target(header);
    for (uint32_t at = header->order; at < loop.merge->order; at++) {
        PUSH(header->module->scratch, &loop.blocks, cfg->blocks[at]);
        FOR_EACH_INST (inst, cfg->blocks[at])
            loop.size++;
    }
    return loop;
}

static bool is_outside(const Loop *loop, const Operand *use) {
    return !inst_is_global(use->user) && !construct_contains(loop->header, use_block(use));
}

static bool outlives(const Loop *loop, const Inst *inst) {
    FOR_EACH_USE (use, inst)
        if (is_outside(loop, use))
            return true;
    return false;
}

bool loop_can_close(const Loop *loop) {
    if (!loop->merge->reachable || loop->merge->dominator->order < loop->header->order)
        return false;
    FOR_EACH (Block, block, &loop->blocks)
        FOR_EACH_INST (inst, block)
            if (inst->type && !type_allows_phi(inst->type) && outlives(loop, inst))
                return false;
    return true;
}

Inst *exit_phi_create(Block *merge, Inst *value) {
    Inst *phi = phi_create(merge, value->type, merge->predecessor_count);
    for (uint32_t i = 0; i < merge->predecessor_count; i++)
        phi_add(phi, value, merge->predecessors[i]);
    decorate_with_bits(phi, value->decorated & (DECORATED_RELAXED | DECORATED_NON_UNIFORM));
    return phi;
}

void exit_test_fold(Block *test, const Block *merge, bool leaves) {
    bool leaves_if_true = operand_block(test->last, BRANCH_IF_TRUE) == merge;
    branch_fold(test, operand_block(test->last,
                                    leaves_if_true == leaves ? BRANCH_IF_TRUE : BRANCH_IF_FALSE));
}

static void close_value(const Loop *loop, Inst *value) {
    Inst *phi = exit_phi_create(loop->merge, value);
    FOR_EACH_USE (use, value)
        if (use->user != phi && is_outside(loop, use))
            use_set(use, phi);
}

void loop_close(const Loop *loop) {
    FOR_EACH (Block, block, &loop->blocks)
        FOR_EACH_INST (inst, block)
            if (outlives(loop, inst))
                close_value(loop, inst);
}

void phis_add_copied_edges(Block *block, uint32_t pair_count, const InstMap *copies) {
    FOR_EACH_PHI (phi, block)
        for (uint32_t i = 0; i < pair_count; i++)
            phi_add(phi, copy_of(copies, phi_value(phi, i)),
                    copy_of(copies, phi_block(phi, i)->label)->block);
}
