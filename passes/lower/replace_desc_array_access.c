// Leaves only constant indices into sized arrays of descriptors, with a switch over each other.

#include "passes/lower/passes.h"
#include "passes/shared/descriptors.h"

static bool has_dynamic_index(const Inst *variable) {
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses)
        if (handle_dynamic_index(use->def, variable, NULL))
            return true;
    return false;
}

bool replace_desc_array_access(Module *module) {
    InstVector arrays = {0};
    FOR_EACH_GLOBAL (inst, module)
        if (variable_is_descriptor_array(inst) && type_element_count(variable_store_type(inst)))
            PUSH(module->scratch, &arrays, inst);
    bool changed = expose_descriptors(module, &arrays);
    InstVector switched = {0};
    FOR_EACH (Inst, array, &arrays) {
        if (!has_dynamic_index(array) || !descriptor_can_be_rewritten(array))
            continue;
        const char *obstacle = descriptor_switch_obstacle(array, 0);
        if (obstacle)
            module_warn(module, NULL, "%s keeps its variable indices, as %s",
                        inst_describe(module, array), obstacle);
        else
            PUSH(module->scratch, &switched, array);
    }
    return descriptor_arrays_switch(module, &switched, 0) || changed;
}
