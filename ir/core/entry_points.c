#include "ir/core/entry_points.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/inst_map.h"
#include "ir/core/operands.h"

static uint32_t interface_start(const Inst *entry) {
    return inst_string_end(entry, ENTRY_POINT_NAME);
}

static bool is_global_variable(const Inst *inst) {
    return inst && (inst->op == SpvOpVariable || inst->op == SpvOpUntypedVariableKHR) &&
           inst_is_global(inst);
}

const char *entry_point_name(const Inst *entry) {
    return inst_string(inst_module(entry)->scratch, entry, ENTRY_POINT_NAME, NULL);
}

InstVector entry_point_interface(const Inst *entry) {
    InstVector variables = {0};
    for (uint32_t i = interface_start(entry); i < entry->operand_count; i++) {
        Inst *variable = inst_resolve(operand(entry, i));
        if (is_global_variable(variable))
            PUSH(inst_module(entry)->scratch, &variables, variable);
    }
    return variables;
}

void entry_point_set_interface(Inst *entry, Inst *const *variables, uint32_t count) {
    uint32_t start = interface_start(entry);
    inst_resize(inst_module(entry), entry, start + count);
    for (uint32_t i = 0; i < count; i++)
        inst_set_weak_operand(entry, start + i, variables[i]);
}

void entry_point_add_interface(Inst *entry, Inst *variable) {
    for (uint32_t i = interface_start(entry); i < entry->operand_count; i++)
        if (inst_resolve(operand(entry, i)) == variable)
            return;
    inst_resize(inst_module(entry), entry, entry->operand_count + 1);
    inst_set_weak_operand(entry, entry->operand_count - 1, variable);
}

Inst *entry_point_mode(const Inst *entry, SpvExecutionMode mode) {
    FOR_EACH_USE (use, operand(entry, ENTRY_POINT_FUNCTION)) {
        Inst *user = use->user;
        if ((user->op == SpvOpExecutionMode || user->op == SpvOpExecutionModeId) &&
            literal(user, MODE_KIND) == (uint32_t)mode)
            return user;
    }
    return NULL;
}

Inst *entry_point_add_mode(Inst *entry, SpvExecutionMode mode, const Word *words, uint32_t count) {
    Module *module = inst_module(entry);
    SpvOp op = count && words[0].def ? SpvOpExecutionModeId : SpvOpExecutionMode;
    Inst *inst = inst_create_with(module, op, NULL,
                                  WORDS(ID(operand(entry, ENTRY_POINT_FUNCTION)), LITERAL(mode)));
    for (uint32_t i = 0; i < count; i++)
        inst_append(module, inst, words[i]);
    inst_insert(&module->sections[SECTION_EXECUTION_MODES], NULL, inst);
    return inst;
}

bool function_is_entry_point(const Function *function) {
    FOR_EACH_USE (use, function->def)
        if (use->user->op == SpvOpEntryPoint)
            return true;
    return false;
}

bool module_has_stage(const Module *module, SpvExecutionModel model) {
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) == model)
            return true;
    return false;
}

static void add_once(InstMap *seen, InstVector *variables, Inst *variable) {
    if (is_global_variable(variable) && !inst_map_get(seen, variable)) {
        inst_map_set(seen, variable, variable);
        PUSH(seen->module->scratch, variables, variable);
    }
}

static void add_used_variables(InstMap *seen, InstVector *variables, const Inst *entry) {
    FunctionVector tree = function_call_tree(entry_point_function(entry));
    FOR_EACH (Function, function, &tree)
        FOR_EACH_FUNCTION_INST (inst, function)
            FOR_EACH_ID_OPERAND (use, inst)
                add_once(seen, variables, use->def);
    // A pointer variable may start out pointing at another.
    FOR_EACH (Inst, variable, variables)
        FOR_EACH_ID_OPERAND (use, variable)
            add_once(seen, variables, use->def);
}

InstVector entry_point_used_variables(const Inst *entry) {
    InstMap seen = inst_map_create(inst_module(entry));
    InstVector variables = {0};
    add_used_variables(&seen, &variables, entry);
    return variables;
}

bool interface_lists_class(const Module *module, SpvStorageClass storage_class) {
    return module->version >= SPIRV_VERSION(1, 4) || storage_class == SpvStorageClassInput ||
           storage_class == SpvStorageClassOutput;
}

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
    FOR_EACH (Inst, variable, &listed)
        add_once(seen, &variables, variable);
    if (complete) {
        add_used_variables(seen, &variables, entry);
        uint32_t kept = 0;
        FOR_EACH (Inst, variable, &variables)
            if (interface_lists_class(module, pointer_storage_class(variable)))
                variables.items[kept++] = variable;
        variables.count = kept;
    }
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
