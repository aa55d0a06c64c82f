#include "ir/core/module.h"

#include "ir/analysis/cfg.h"
#include "ir/base/limits.h"
#include "ir/binary/writer.h"
#include "ir/core/annotations.h"
#include "ir/core/constants.h"
#include "ir/core/entry_points.h"

Module *module_create(Context *context) {
    Module *module = NEW(&context->arena, Module);
    module->context = context;
    module->arena = &context->arena;
    module->scratch = &context->scratch;
    module->next_id = 1;
    module->max_id_bound = DEFAULT_MAX_ID_BOUND;
    module->rewrites_left = UINT64_MAX;
    for (int section = 0; section < SECTION_COUNT; section++)
        module->sections[section].module = module;
    return module;
}

// A non-semantic instruction may name a block, but only branches, merges and phis can follow one
// through edits.
static void forget_named_blocks(Module *module) {
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS]) {
        if (import->ext_set != EXT_SET_NON_SEMANTIC)
            continue;
        InstVector users = inst_users(module->scratch, import);
        FOR_EACH (Inst, user, &users)
            FOR_EACH_ID_OPERAND (use, user)
                if (use->def->op == SpvOpLabel)
                    use_set(use, constant_undef(module, type_u32(module)));
    }
}

void module_begin_editing(Module *module) {
    if (module->edited)
        return;
    module->edited = true;
    Block *trailer = &module->sections[SECTION_TRAILER];
    Inst *first_in_trailer = trailer->first;
    FOR_EACH_FUNCTION (function, module) {
        if (function->preamble)
            FOR_EACH_INST (inst, function->preamble)
                inst_move(trailer, first_in_trailer, inst);
        function->preamble = NULL;
    }
    module->has_shared_outputs = module_has_stage(module, SpvExecutionModelTessellationControl) ||
                                 module_has_stage(module, SpvExecutionModelMeshNV) ||
                                 module_has_stage(module, SpvExecutionModelTaskNV) ||
                                 module_has_stage(module, SpvExecutionModelMeshEXT);
    forget_named_blocks(module);
    if (module->has_decoration_groups)
        flatten_decoration_groups(module);
    // Memory runs out long before the ids that this leaves do.
    if (module->next_id > UINT32_MAX / 2)
        module_compact_ids(module);
}

void module_order_blocks(Module *module) {
    FOR_EACH_FUNCTION (function, module)
        function_order_blocks(function);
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
