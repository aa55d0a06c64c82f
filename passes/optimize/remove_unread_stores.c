// Removes the stores to a Private or Workgroup variable that nothing in the module reads.

#include "ir/analysis/effects.h"
#include "passes/shared/accesses.h"
#include "passes/shared/pass.h"

// Workgroup blocks are laid over each other, so one may be read as another.
static bool is_seen_only_by_name(const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassPrivate) &&
        !is_variable_in(variable, SpvStorageClassWorkgroup))
        return false;
    return !has_decoration(variable, SpvDecorationLinkageAttributes) &&
           !has_decoration(type_without_arrays(variable_store_type(variable)), SpvDecorationBlock);
}

// False if the variable has any other use.
static bool collect_stores(Module *module, Inst *variable, InstVector *stores) {
    UseVector accesses = variable_accesses(variable);
    FOR_EACH (Operand, use, &accesses) {
        if (use->user->op != SpvOpStore || use_index(use) != 0 || access_is_volatile(use->user))
            return false;
        PUSH(module->scratch, stores, use->user);
    }
    return true;
}

bool remove_unread_stores(Module *module, const PassOptions *options) {
    (void)options;
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module) {
        InstVector stores = {0};
        if (!is_seen_only_by_name(variable) || !collect_stores(module, variable, &stores) ||
            !stores.count || !may_rewrite(module, "remove stores that nothing reads", variable))
            continue;
        FOR_EACH (Inst, store, &stores)
            inst_remove(store);
        changed = true;
    }
    return changed;
}
