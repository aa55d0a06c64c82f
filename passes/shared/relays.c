#include "passes/shared/relays.h"

#include "ir/analysis/cfg.h"
#include "ir/core/constants.h"
#include "ir/edit/cfg_edit.h"

typedef struct Stop {
    Block *header, *to;
    Block *guard; // its new merge block
    Inst *flag;   // shared with the stops around it
} Stop;

Block *selection_add_merge(Block *header) {
    Block *merge = block_merge_target(header);
    BlockVector inside = {0};
    for (uint32_t at = 0; at < merge->predecessor_count; at++)
        if (construct_contains(header, merge->predecessors[at]))
            PUSH(header->module->scratch, &inside, merge->predecessors[at]);
    Block *added = block_gather_predecessors(merge, inside.items, inside.count);
    block_set_selection_merge(header, added);
    return added;
}

static void add_guard(Stop *stop, const Stop *outer) {
    Block *header = stop->header;
    Module *module = header->module;
    stop->flag = outer ? outer->flag : local_variable_create(header->function, type_bool(module));
    if (!outer) {
        Builder start = builder_at_end(header);
        build_store(&start, stop->flag, constant_bool(module, false));
    }
    Block *merge = block_merge_target(header);
    stop->guard = selection_add_merge(header);
    inst_remove(stop->guard->last);
    Builder builder = builder_at_end(stop->guard);
    Block *onward = outer ? outer->guard : stop->to;
    if (merge->reachable)
        build_conditional(&builder, build_load(&builder, stop->flag), onward, merge);
    else
        build_branch(&builder, onward);
}

static void divert(Jump jump, const Stop *stop) {
    Module *module = jump.from->module;
    Block *from = jump.from->last->op == SpvOpSwitch ? edge_split(jump.from, jump.to) : jump.from;
    Inst *branch = from->last;
    Builder builder = builder_at_end(from);
    Inst *is_taken = constant_bool(module, true);
    bool is_fork = branch->op == SpvOpBranchConditional;
    if (is_fork && operand_block(branch, BRANCH_IF_FALSE) != jump.to)
        is_taken = operand(branch, BRANCH_CONDITION);
    else if (is_fork && operand_block(branch, BRANCH_IF_TRUE) != jump.to)
        is_taken =
            BUILD(&builder, SpvOpLogicalNot, is_taken->type, operand(branch, BRANCH_CONDITION));
    build_store(&builder, stop->flag, is_taken);
    block_redirect_edges(from, jump.to, stop->guard);
    if (is_fork && operand(branch, BRANCH_IF_TRUE) == operand(branch, BRANCH_IF_FALSE))
        branch_fold(from, stop->guard);
}

void relay_jumps(Function *function, const Jumps *jumps, NextStop *next_stop) {
    uint32_t count = function_cfg(function)->count;
    Stop *stops = NEW_ARRAY(function->module->scratch, Stop, count); // by a header's order
    for (uint32_t at = 0; at < jumps->count; at++)
        for (Block *header = jumps->items[at].header; header && !stops[header->order].header;
             header = next_stop(header))
            stops[header->order] = (Stop){.header = header, .to = jumps->items[at].to};
    for (uint32_t order = 0; order < count; order++) {
        if (!stops[order].header)
            continue;
        const Block *outer = next_stop(stops[order].header);
        add_guard(&stops[order], outer ? &stops[outer->order] : NULL);
    }
    for (uint32_t at = 0; at < jumps->count; at++)
        divert(jumps->items[at], &stops[jumps->items[at].header->order]);
}

bool function_has_phis(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        if (block->first->op == SpvOpPhi)
            return true;
    return false;
}
