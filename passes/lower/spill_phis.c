// Carries in local variables all that WGSL cannot name with a `let`: each phi, and each value that
// is used after its construct or passes from a loop's body to its continue construct. Tint does
// that itself, but fails or loses the value where a break or a continue is near.
//
// Handles and pointers are computed again instead. A phi of those stays.

#include "ir/edit/clone.h"
#include "passes/lower/passes.h"
#include "passes/shared/spills.h"

static bool is_in_scope(const Block *defining, const Block *using) {
    const Block *header = block_is_loop_header(defining) ? defining : defining->construct;
    if (!header || defining == using)
        return true;
    const Block *continuing = block_continue_target(header);
    return construct_contains(header, using) &&
           !(continuing && defining->order < continuing->order &&
             continuing->order <= using->order);
}

static bool can_repeat(const Inst *value) {
    if (value->op == SpvOpLoad)
        return pointer_storage_class(access_pointer(value)) == SpvStorageClassUniformConstant;
    return is_access_chain(value) || value->op == SpvOpSampledImage || value->op == SpvOpImage;
}

// Adds the copies that it makes to `pending`, as their own operands may be out of scope.
static bool bring_into_scope(Spiller *spiller, Inst *user, InstVector *pending) {
    Module *module = inst_module(user);
    bool changed = false;
    FOR_EACH_ID_OPERAND (use, user) {
        Inst *value = use->def;
        if (!has_value(value) || !value->block->label || is_in_scope(value->block, user->block))
            continue;
        Builder builder = builder_before(user);
        if (can_spill(value)) {
            use_set(use, build_reload(spiller, &builder, value));
        } else if (can_repeat(value)) {
            use_set(use, builder_insert(&builder, inst_clone(module, value)));
            PUSH(module->scratch, pending, use->def);
        }
        changed |= use->def != value;
    }
    return changed;
}

static bool spill_in(Spiller *spiller, Function *function) {
    bool changed = function_prune_blocks(function);
    function_cfg(function);
    FOR_EACH_BLOCK (block, function)
        changed |= spill_block_phis(spiller, block);
    InstVector pending = {0};
    FOR_EACH_FUNCTION_INST (inst, function) {
        changed |= inst->op != SpvOpPhi && bring_into_scope(spiller, inst, &pending);
        while (pending.count)
            bring_into_scope(spiller, POP(&pending), &pending);
    }
    return changed;
}

bool spill_phis(Module *module) {
    Spiller spiller = spiller_create(module);
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && spill_in(&spiller, function);
    return changed;
}
