// The interface lists of entry points are weak, so edits leave them behind.
#include "ir/edit/settle.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"

static bool interface_is_stale(const Inst *entry) {
    for (uint32_t i = interface_start(entry); i < entry->operand_count; i++)
        if (inst_is_removed(operand(entry, i)) || !inst_is_global(operand(entry, i)))
            return true;
    return false;
}

static void rebuild_interface(Inst *entry, InstMap *seen, bool complete) {
    Module *module = inst_module(entry);
    InstVector listed = entry_point_interface(entry);
    InstVector variables = {0};
    inst_map_clear(seen);
    FOR_EACH (Inst, variable, &listed) {
        if (!inst_map_get(seen, variable) &&
            (!complete || interface_lists_class(module, pointer_storage_class(variable))))
            PUSH(module->scratch, &variables, variable);
        inst_map_set(seen, variable, variable);
    }
    InstVector unlisted = complete ? entry_point_unseen_variables(entry, seen) : (InstVector){0};
    FOR_EACH (Inst, variable, &unlisted)
        if (interface_lists_class(module, pointer_storage_class(variable)))
            PUSH(module->scratch, &variables, variable);
    entry_point_set_interface(entry, variables.items, variables.count);
}

void module_prune_interfaces(Module *module) {
    InstMap seen = inst_map_create(module);
    FOR_EACH_ENTRY_POINT (entry, module)
        if (interface_is_stale(entry))
            rebuild_interface(entry, &seen, false);
}

void module_complete_interfaces(Module *module) {
    InstMap seen = inst_map_create(module);
    FOR_EACH_ENTRY_POINT (entry, module)
        rebuild_interface(entry, &seen, true);
}
