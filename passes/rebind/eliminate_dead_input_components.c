// Shortens each input array of a vertex shader to the last element that is read. The inputs of
// other stages must keep matching the stage before them, and are left alone.
#include "passes/rebind/passes.h"

// 0 if any element may be read.
static uint32_t elements_read(const Inst *variable) {
    uint32_t count = 1;
    FOR_EACH_USE (use, variable) {
        uint32_t index = 0;
        if (!is_access_chain(use->user) || !chain_index_count(use->user) ||
            !constant_index(chain_index(use->user, 0), &index) || index == UINT32_MAX)
            return 0;
        if (index >= count)
            count = index + 1;
    }
    return count;
}

bool eliminate_dead_input_components(Module *module, const PassOptions *options) {
    if (options->preserve_interface)
        return false;
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) != SpvExecutionModelVertex)
            return false;
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module) {
        if (!is_variable_in(variable, SpvStorageClassInput) || variable_initializer(variable) ||
            has_decoration(variable, SpvDecorationBuiltIn))
            continue;
        Inst *type = variable_store_type(variable);
        uint32_t count = type->op == SpvOpTypeArray ? elements_read(variable) : 0;
        if (!count || count >= type_element_count(type))
            continue;
        Inst *shorter = type_array(module, type_element(type, 0), constant_u32(module, count));
        variable->type = type_pointer(module, SpvStorageClassInput, shorter);
        changed = true;
    }
    return changed;
}
