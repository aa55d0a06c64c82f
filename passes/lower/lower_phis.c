// Makes each phi a local variable. SPIRV-Cross does that itself, but may update one phi before an
// expression that needs its old value.
//
// Unlike --spill-phis, this leaves other values alone, and reads a loop's variables in each block
// that uses them. A counted loop is then written as a `for`, and FXC can count its trips.

#include "passes/lower/passes.h"
#include "passes/shared/relays.h"
#include "passes/shared/spills.h"

// Whether all that leaves the loop does so before its variables get their next values.
static bool stores_only_to_repeat(const Block *header) {
    for (uint32_t at = 0; at < header->predecessor_count; at++)
        if (header->predecessors[at]->order >= header->order &&
            header->predecessors[at]->last->op != SpvOpBranch)
            return false;
    return true;
}

// The stores end their blocks, so a load at the start of one comes before them.
static void repeat_in_users(Inst *load) {
    FOR_EACH_USE (use, load) {
        if (use->user->block == load->block || use->user->op == SpvOpPhi)
            continue;
        Builder builder = builder_at_start(use->user->block);
        Inst *repeated = build_load(&builder, access_pointer(load));
        pass_on_non_uniform(load, repeated);
        use_set(use, repeated);
    }
    if (!load->uses)
        inst_remove(load);
}

static bool lower_in(Spiller *spiller, Function *function) {
    bool changed = function_prune_blocks(function);
    function_cfg(function);
    InstVector loads = {0};
    FOR_EACH_BLOCK (block, function) {
        bool can_repeat = block_is_loop_header(block) && stores_only_to_repeat(block);
        InstVector phis = {0};
        FOR_EACH_PHI (phi, block)
            PUSH(function->module->scratch, &phis, phi);
        changed |= spill_block_phis(spiller, block);
        FOR_EACH (Inst, phi, &phis)
            if (can_repeat && inst_resolve(phi)->op == SpvOpLoad)
                PUSH(function->module->scratch, &loads, inst_resolve(phi));
    }
    FOR_EACH (Inst, load, &loads)
        repeat_in_users(load);
    return changed;
}

bool lower_phis(Module *module) {
    Spiller spiller = spiller_create(module);
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function_has_phis(function) && lower_in(&spiller, function);
    return changed;
}
