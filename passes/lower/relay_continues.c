// Has each continue that stands in a switch break out of the switch first. FXC refuses a continue
// there, and SPIRV-Cross writes a switch without cases as a loop, which would catch it.
//
//     switch (x) { case 1: continue; }    ->    switch (x) { case 1: left = true; break; }
//                                               if (left) continue;
//
// Needs --lower-phis first: a function with a phi is left as it is.

#include "ir/edit/repair.h"
#include "passes/lower/passes.h"
#include "passes/shared/relays.h"

static Block *enclosing_switch(const Block *block) {
    return block->breakable == block->loop ? NULL : block->breakable;
}

static Jumps find_continues(Function *function) {
    Jumps jumps = {0};
    const Cfg *cfg = function_cfg(function);
    for (uint32_t at = 0; at < cfg->count; at++) {
        Block *block = cfg->blocks[at];
        if (!block->reachable || !block->loop)
            continue;
        Block *header = block_is_switch_header(block) ? block : enclosing_switch(block);
        Block *target = block_continue_target(block->loop);
        if (header && block_branches_to(block, target))
            PUSH(function->module->scratch, &jumps, (Jump){block, target, header});
    }
    return jumps;
}

static bool relay_in(Function *function) {
    if (!function->first || function_has_phis(function) || !find_continues(function).count)
        return false;
    function_prune_blocks(function);
    Jumps jumps = find_continues(function);
    relay_jumps(function, &jumps, enclosing_switch);
    function_prune_blocks(function);
    function_repair_dominance(function);
    return true;
}

bool relay_continues(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= relay_in(function);
    return changed;
}
