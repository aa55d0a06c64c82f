// Takes a branch on a value from outside a loop out of it: the choice is made once, between copies
// of the loop in each of which it is known. The value must be the same in every invocation, so
// that those which ran the loop together still do.

#include "ir/edit/clone.h"
#include "ir/edit/loops.h"
#include "passes/optimize/bodies.h"

// Each round doubles a loop at least. Copies may add this many instructions to a function, and as
// many again as it had.
enum { MAX_ROUNDS = 8, BASE_BUDGET = 2048, MAX_DEPTH = 200 };

typedef struct Choice {
    Loop loop;
    Inst *branch;
} Choice;

static bool reads_uniform_memory(const Inst *inst) {
    return is_read_only_load(inst) &&
           pointer_storage_class(access_pointer(inst)) != SpvStorageClassInput;
}

static bool has_uniform_operands(const Inst *inst, uint32_t uniform) {
    FOR_EACH_ID_OPERAND (use, inst)
        if (inst_is_global(use->def) ? is_undef(use->def) : !inst_is_marked(use->def, uniform))
            return false;
    return true;
}

static uint32_t mark_uniform_values(const Cfg *cfg, Module *module) {
    uint32_t uniform = module_new_mark(module);
    for (uint32_t at = 0; at < cfg->count; at++) {
        FOR_EACH_INST (inst, cfg->blocks[at]) {
            bool computes = inst_is_pure(inst) && inst->op != SpvOpPhi &&
                            inst->op != SpvOpVariable && !is_undef(inst);
            if ((computes || reads_uniform_memory(inst)) && has_uniform_operands(inst, uniform))
                inst_mark(inst, uniform, NULL);
        }
    }
    return uniform;
}

// The outermost loop that a block's selection can be taken out of, or NULL.
static Block *loop_to_unswitch(const Block *block, uint32_t uniform) {
    if (!block->reachable || !block->merge || block_is_loop_header(block) ||
        (block->last->op == SpvOpSwitch && !switch_case_count(block->last)))
        return NULL;
    const Inst *selector = operand(block->last, 0);
    if (!is_spec_constant(selector) && !inst_is_marked(selector, uniform))
        return NULL;
    Block *outermost = NULL;
    for (Block *loop = block->loop; loop; loop = loop->loop)
        if (inst_is_global(selector) || !construct_contains(loop, selector->block))
            outermost = loop;
    return outermost;
}

static uint32_t copies_needed(const Inst *branch) {
    return branch->op == SpvOpSwitch ? switch_case_count(branch) : 1;
}

// The loop gets a merge block of its own, to be copied with it, and the old one ends the choice.
static void detach_merge(Loop *loop, Block *const *exits, uint32_t exit_count) {
    Block *own = block_gather_predecessors(loop->merge, exits, exit_count);
    inst_set_operand(loop->header->merge, MERGE_BLOCK, own->label);
    PUSH(own->module->scratch, &loop->blocks, own);
}

static Block *copy_loop_for(const Choice *choice, Inst *value, InstMap *copies) {
    const Loop *loop = &choice->loop;
    inst_map_clear(copies);
    inst_map_set(copies, operand(choice->branch, 0), value);
    region_clone(loop->header->function, LAST(&loop->blocks), loop->blocks.items,
                 loop->blocks.count, copies);
    phis_add_copied_edges(loop->merge, 1, copies);
    return copy_of(copies, loop->header->label)->block;
}

// The original loop is for the false branch.
static void unswitch_if(const Choice *choice, InstMap *copies) {
    Module *module = copies->module;
    Inst *condition = operand(choice->branch, BRANCH_CONDITION);
    Block *if_true = copy_loop_for(choice, constant_bool(module, true), copies);
    inst_rewrite(choice->loop.preheader->last, SpvOpBranchConditional,
                 WORDS(ID(condition), ID(if_true->label), ID(choice->loop.header->label)));
    Inst *known = constant_bool(module, false);
    FOR_EACH (Block, block, &choice->loop.blocks)
        FOR_EACH_INST (inst, block)
            FOR_EACH_ID_OPERAND (use, inst)
                if (use->def == condition)
                    use_set(use, known);
}

// The original loop is for the default.
static void unswitch_switch(const Choice *choice, InstMap *copies) {
    Inst *inner = choice->branch;
    Inst *selector = operand(inner, SWITCH_SELECTOR);
    Inst *outer = choice->loop.preheader->last;
    inst_rewrite(outer, SpvOpSwitch, WORDS(ID(selector), ID(choice->loop.header->label)));
    uint32_t count = switch_case_count(inner);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t value = switch_case_value(inner, i);
        Inst *known = constant_scalar(copies->module, selector->type, value);
        switch_add_case(outer, value, copy_loop_for(choice, known, copies));
    }
    Block *fallback = operand_block(inner, SWITCH_DEFAULT);
    for (uint32_t i = 0; i < count; i++)
        if (switch_case_target(inner, i) != fallback)
            phis_forget_edge(inner->block, switch_case_target(inner, i));
    Inst *zero = constant_scalar(copies->module, selector->type, 0);
    inst_rewrite(inner, SpvOpSwitch, WORDS(ID(zero), ID(fallback->label)));
}

static void unswitch(Choice *choice, InstMap *copies) {
    Loop *loop = &choice->loop;
    detach_merge(loop, loop->merge->predecessors, loop->merge->predecessor_count);
    if (choice->branch->op == SpvOpSwitch)
        unswitch_switch(choice, copies);
    else
        unswitch_if(choice, copies);
    block_set_selection_merge(loop->preheader, loop->merge);
}

// Unswitches loops that lie apart, each on its first branch that allows it.
static bool unswitch_round(Function *function, uint64_t *budget, InstMap *copies) {
    Module *module = function->module;
    const Cfg *cfg = function_cfg(function);
    uint32_t uniform = mark_uniform_values(cfg, module);
    uint32_t refused = module_new_mark(module);
    VECTOR(Choice) choices = {0};
    uint32_t first_free = 0;
    for (uint32_t at = 0; at < cfg->count; at++) {
        Block *block = cfg->blocks[at];
        Block *header = block->depth < MAX_DEPTH ? loop_to_unswitch(block, uniform) : NULL;
        if (!header || header->order < first_free || inst_is_marked(header->label, refused))
            continue;
        Choice choice = {loop_collect(header), block->last};
        uint64_t growth = (uint64_t)choice.loop.size * copies_needed(choice.branch);
        if (growth > *budget || !loop_can_close(&choice.loop)) {
            inst_mark(header->label, refused, NULL);
            continue;
        }
        *budget -= growth;
        first_free = choice.loop.merge->order;
        PUSH(module->scratch, &choices, choice);
    }
    for (uint32_t i = 0; i < choices.count; i++)
        loop_close(&choices.items[i].loop);
    for (uint32_t i = 0; i < choices.count; i++)
        unswitch(&choices.items[i], copies);
    return choices.count != 0;
}

bool loop_unswitch(Module *module, const PassOptions *options) {
    if (!module_is_structured(module))
        return false;
    InstMap copies = inst_map_create(module);
    bool changed = false;
    FOR_EACH_FUNCTION (function, module) {
        if (!function->first || !function_cfg(function)->has_loops)
            continue;
        uint64_t budget = BASE_BUDGET + (uint64_t)function_count_insts(function);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            changed |= function_prune_blocks(function);
            changed |= function_add_preheaders(function);
            if (!unswitch_round(function, &budget, &copies))
                break;
            changed = true;
            function_order_blocks(function);
            run_on_body(function, simplify_body, options);
        }
    }
    return changed;
}
