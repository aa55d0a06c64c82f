// Takes off each entry point's list the variables that its call tree does not name. The variables
// themselves stay, and so does an output that its initializer writes.
#include "passes/rebind/passes.h"

static bool trim_interface(Module *module, Inst *entry, bool keep_stage_variables) {
    uint32_t is_used = module_new_mark(module);
    InstVector used = entry_point_used_variables(entry);
    FOR_EACH (Inst, variable, &used)
        inst_mark(variable, is_used, NULL);

    InstVector listed = entry_point_interface(entry);
    uint32_t kept = 0;
    FOR_EACH (Inst, variable, &listed) {
        bool links_stages = pointer_storage_class(variable) == SpvStorageClassInput ||
                            pointer_storage_class(variable) == SpvStorageClassOutput;
        bool is_written =
            is_variable_in(variable, SpvStorageClassOutput) && variable_initializer(variable);
        if (inst_is_marked(variable, is_used) || is_written ||
            variable_asks_for_samples(variable) || (keep_stage_variables && links_stages))
            listed.items[kept++] = variable;
    }
    if (kept != listed.count)
        entry_point_set_interface(entry, listed.items, kept);
    return kept != listed.count;
}

bool remove_unused_interface_variables(Module *module, const PassOptions *options) {
    bool changed = false;
    FOR_EACH_ENTRY_POINT (entry, module)
        changed |= trim_interface(module, entry, options->preserve_interface);
    return changed;
}
