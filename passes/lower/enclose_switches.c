// Where all the breaks of a switch are in one case, that case dominates what follows the switch,
// and SPIRV-Cross declares variables in it that are used further on. Within `if (true)`, it does
// not.

#include "ir/edit/repair.h"
#include "passes/lower/passes.h"
#include "passes/shared/relays.h"

static bool breaks_from_one_case(const Block *block) {
    if (!block->reachable || !block_is_switch_header(block))
        return false;
    const Block *merge = block_merge_target(block);
    return merge->reachable && merge->dominator != block && merge->predecessor_count > 1;
}

static void enclose(Block *block) {
    Module *module = block->module;
    Block *merge = block_merge_target(block);
    selection_add_merge(block);

    Block *header = block_split_open(block->last);
    Builder builder = builder_at_end(block);
    build_conditional(&builder, constant_bool(module, true), header, merge);
    FOR_EACH_PHI (phi, merge)
        phi_add(phi, constant_undef(module, phi->type), block);
    block_set_selection_merge(block, merge);
}

static bool enclose_in(Function *function) {
    BlockVector switches = {0};
    function_cfg(function);
    FOR_EACH_BLOCK (block, function)
        if (breaks_from_one_case(block))
            PUSH(function->module->scratch, &switches, block);

    FOR_EACH (Block, block, &switches)
        enclose(block);
    if (switches.count)
        function_repair_dominance(function);
    return switches.count != 0;
}

bool enclose_switches(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && enclose_in(function);
    return changed;
}
