#include "ir/core/entry_points.h"

#include "ir/core/operands.h"

const char *entry_point_name(const Inst *entry) {
    return inst_string(inst_module(entry)->scratch, entry, ENTRY_POINT_NAME, NULL);
}

InstVector entry_point_interface(const Inst *entry) {
    InstVector variables = {0};
    for (uint32_t i = interface_start(entry); i < entry->operand_count; i++) {
        Inst *variable = inst_resolve(operand(entry, i));
        if (variable && is_global_variable(variable))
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

bool interface_lists_class(const Module *module, SpvStorageClass storage_class) {
    return module->version >= SPIRV_VERSION(1, 4) || storage_class == SpvStorageClassInput ||
           storage_class == SpvStorageClassOutput;
}
