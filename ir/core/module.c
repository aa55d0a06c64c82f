#include "ir/core/module.h"

#include "ir/base/limits.h"
#include "ir/core/operands.h"

Module *module_create(Context *context) {
    Module *module = NEW(&context->arena, Module);
    module->context = context;
    module->arena = &context->arena;
    module->scratch = &context->scratch;
    module->next_id = 1;
    module->max_id_bound = DEFAULT_MAX_ID_BOUND;
    for (int section = 0; section < SECTION_COUNT; section++)
        module->sections[section].module = module;
    return module;
}

static Inst *first_variable_from(Inst *inst) {
    while (inst && inst->op != SpvOpVariable)
        inst = inst->next;
    return inst;
}

Inst *module_next_variable(Module *module, const Inst *variable) {
    Function *function = module->first_function;
    Inst *next = NULL;
    if (!variable) {
        next = first_variable_from(module_globals(module)->first);
    } else if (inst_is_global(variable)) {
        next = first_variable_from(variable->next);
    } else {
        next = function_next_variable(variable);
        function = inst_function(variable)->next;
    }
    for (; !next && function; function = function->next)
        next = function_first_variable(function);
    return next;
}

InstVector global_variables_in(Module *module, SpvStorageClass storage_class) {
    InstVector variables = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_variable_in(global, storage_class))
            PUSH(module->scratch, &variables, global);
    return variables;
}

InstVector globals_where(Module *module, bool (*is_wanted)(const Inst *global)) {
    InstVector found = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_wanted(global))
            PUSH(module->scratch, &found, global);
    return found;
}

bool rewrite_each_inst(Module *module, bool (*rewrite)(Inst *inst)) {
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module)
        changed |= rewrite(inst);
    return changed;
}
