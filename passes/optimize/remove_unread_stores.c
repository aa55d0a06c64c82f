// Removes the stores to a Private or Workgroup variable that nothing in the module reads.

#include "passes/optimize/passes.h"

// Workgroup blocks are laid over each other, so one may be read as another.
static bool is_seen_only_by_name(const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassPrivate) &&
        !is_variable_in(variable, SpvStorageClassWorkgroup))
        return false;
    return !has_decoration(variable, SpvDecorationLinkageAttributes) &&
           !has_decoration(type_without_arrays(variable_store_type(variable)), SpvDecorationBlock);
}

static bool are_plain_stores(const UseVector *uses) {
    FOR_EACH (Operand, use, uses)
        if (use->user->op != SpvOpStore || use_index(use) != 0 || access_is_volatile(use->user))
            return false;
    return uses->count != 0;
}

bool remove_unread_stores(Module *module) {
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module) {
        UseVector uses =
            is_seen_only_by_name(variable) ? variable_accesses(variable) : (UseVector){0};
        if (!are_plain_stores(&uses) ||
            !may_rewrite(module, "remove stores that nothing reads", variable))
            continue;
        FOR_EACH (Operand, use, &uses)
            inst_remove(use->user);
        changed = true;
    }
    return changed;
}
