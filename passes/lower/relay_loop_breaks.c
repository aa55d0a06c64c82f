// WGSL's `break` leaves the innermost switch, while SPIR-V may leave a loop from within one. Tint
// refuses that, and naga leaves the switch alone. This breaks out of each switch in turn:
//
//     switch (x) { case 1: break loop; }    ->    switch (x) { case 1: leaves = true; break; }
//                                                 if (leaves) break;

#include "ir/edit/repair.h"
#include "passes/lower/passes.h"
#include "passes/shared/spills.h"

typedef struct Relay {
    Spiller spiller;
    InstMap breakers; // by the label of a switch's header: the blocks that leave a loop from it
} Relay;

static void add_breaker(Relay *relay, const Block *header, Block *breaker) {
    Arena *scratch = header->module->scratch;
    BlockVector *breakers = inst_map_get(&relay->breakers, header->label);
    if (!breakers) {
        breakers = NEW(scratch, BlockVector);
        inst_map_set(&relay->breakers, header->label, breakers);
    }
    PUSH(scratch, breakers, breaker);
}

static bool is_in_switch_in_loop(const Block *block) {
    return block->loop && block->breakable != block->loop;
}

static bool leaves_loop_from_switch(const Block *block) {
    return block->reachable && is_in_switch_in_loop(block) &&
           block_branches_to(block, block_merge_target(block->loop));
}

// The blocks of its construct that branch to a header's merge block. The Cfg's own list lacks those
// that have been added since, which lie within the construct too.
static BlockVector merge_entries(const Block *header) {
    Module *module = header->module;
    const Block *merge = block_merge_target(header);
    BlockVector entries = {0};
    uint32_t is_listed = module_new_mark(module);
    FOR_EACH_USE (use, merge->label) {
        Block *from = use->user->block;
        bool comes_back = from->order != NOT_IN_CFG && from->order >= merge->order;
        if (use->user == from->last && !comes_back && !inst_is_marked(use->user, is_listed))
            PUSH(module->scratch, &entries, from);
        inst_mark_only(use->user, is_listed);
    }
    return entries;
}

// Returns a block that does nothing but the break.
static Block *isolate_break(Block *breaker, Block *loop_merge) {
    Block *exit = edge_split(breaker, loop_merge);
    FOR_EACH_SUCCESSOR (other, breaker)
        if (other != exit && !breaker->merge)
            block_set_selection_merge(breaker, edge_split(breaker, other));
    return exit;
}

static void relay_from(Relay *relay, Block *header, const BlockVector *breakers) {
    Module *module = header->module;
    Block *loop_merge = block_merge_target(header->loop);
    Block *rest = block_merge_target(header);
    BlockVector exits = {0};
    FOR_EACH (Block, breaker, breakers)
        PUSH(module->scratch, &exits, isolate_break(breaker, loop_merge));
    BlockVector entries = merge_entries(header);
    Block *merge = block_gather_predecessors(rest, entries.items, entries.count);
    inst_set_operand(header->merge, MERGE_BLOCK, merge->label);
    Inst *leaves = phi_create(merge, type_bool(module), entries.count + breakers->count);
    FOR_EACH (Block, entry, &entries)
        phi_add(leaves, constant_bool(module, false), entry);
    FOR_EACH (Block, exit, &exits) {
        block_redirect_edges(exit, loop_merge, merge);
        FOR_EACH_PHI (phi, merge)
            phi_add(phi,
                    phi == leaves ? constant_bool(module, true) : constant_undef(module, phi->type),
                    exit);
    }
    inst_remove(merge->last);
    Builder builder = builder_at_end(merge);
    build_conditional(&builder, leaves, loop_merge, rest);
    if (is_in_switch_in_loop(header))
        add_breaker(relay, header->breakable, merge);
}

// A phi of pointers stays, and so then does the break.
static bool lose_phis(Relay *relay, Block *block) {
    if (block->first->op == SpvOpPhi)
        spill_block_phis(&relay->spiller, block);
    return block->first->op != SpvOpPhi;
}

static bool relay_in(Relay *relay, Function *function) {
    bool has_breakers = false;
    function_cfg(function);
    FOR_EACH_BLOCK (block, function)
        has_breakers |= leaves_loop_from_switch(block);
    if (!has_breakers)
        return false;
    function_prune_blocks(function);
    const Cfg *cfg = function_cfg(function);
    // Inner switches come first, as each adds a breaker to the one around it. The Cfg is read as
    // it was before.
    for (uint32_t at = cfg->count; at-- > 0;) {
        Block *block = cfg->blocks[at];
        const BlockVector *breakers = inst_map_get(&relay->breakers, block->label);
        if (breakers)
            relay_from(relay, block, breakers);
        else if (leaves_loop_from_switch(block) &&
                 lose_phis(relay, block_merge_target(block->loop)))
            add_breaker(relay, block->breakable, block);
    }
    function_repair_dominance(function);
    return true;
}

bool relay_loop_breaks(Module *module) {
    Relay relay = {spiller_create(module), inst_map_create(module)};
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && relay_in(&relay, function);
    return changed;
}
