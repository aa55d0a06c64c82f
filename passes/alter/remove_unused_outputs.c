// Removes each output that nothing accesses. The next stage must then not declare it.
#include "ir/analysis/pointers.h"
#include "passes/alter/passes.h"
#include "passes/shared/origins.h"

// Transform feedback takes its strides from what is declared.
static bool is_unused_output(const Inst *variable) {
    return is_variable_in(variable, SpvStorageClassOutput) && !variable_initializer(variable) &&
           !has_decoration(variable, SpvDecorationXfbBuffer) && !variable_accesses(variable).count;
}

bool remove_unused_outputs(Module *module, const PassOptions *options) {
    if (options->preserve_interface)
        return false;
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module) {
        if (!is_unused_output(variable))
            continue;
        remove_unused_chains(variable);
        inst_remove(variable);
        changed = true;
    }
    return changed;
}
