#include "ir/edit/debug_locals.h"

#include "ir/core/debug_info.h"
#include "ir/core/operands.h"

// The two descriptions agree from the name to the column.
enum { DESCRIPTION_PARENT = EXT_FIRST_ARGUMENT + 5 };
enum { LOCAL_FLAGS = DESCRIPTION_PARENT + 1 };
enum { GLOBAL_VARIABLE = DESCRIPTION_PARENT + 2, GLOBAL_FLAGS };

InstMap debug_global_descriptions(Module *module) {
    InstMap descriptions = inst_map_create(module);
    if (!module->has_debug_info)
        return descriptions;
    FOR_EACH_GLOBAL (inst, module)
        if (is_debug(inst, DEBUG_GLOBAL_VARIABLE) && inst->operand_count > GLOBAL_FLAGS &&
            operand(inst, GLOBAL_VARIABLE))
            inst_map_set(&descriptions, operand(inst, GLOBAL_VARIABLE), inst);
    return descriptions;
}

// Of the function's own code, not of a call inlined into it. A long search would not be linear.
static const Location *own_location(const Function *function) {
    enum { MAX_SEARCHED = 64 };
    int searched = 0;
    for (const Inst *inst = function->last->last; inst && searched < MAX_SEARCHED;
         inst = inst->prev) {
        const Inst *scope = inst->location ? inst->location->scope : NULL;
        if (scope && scope->operand_count == SCOPE_INLINED_AT)
            return inst->location;
        searched++;
    }
    return NULL;
}

void debug_declare_as_local(const Inst *description, Inst *local) {
    Module *module = inst_module(local);
    const Location *location = own_location(inst_function(local));
    if (!location || location->scope->ext_set != description->ext_set)
        return;
    Inst *variable = debug_inst_create(module, description, DEBUG_LOCAL_VARIABLE, LOCAL_FLAGS + 1);
    for (uint32_t i = EXT_FIRST_ARGUMENT; i < DESCRIPTION_PARENT; i++)
        inst_set_weak_word(variable, i, operand_word(description, i));
    inst_set_weak_operand(variable, DESCRIPTION_PARENT, operand(location->scope, SCOPE_LEXICAL));
    inst_set_weak_word(variable, LOCAL_FLAGS, operand_word(description, GLOBAL_FLAGS));
    inst_insert(module_globals(module), NULL, variable);
    Inst *expression = debug_expression_create(module, description, NULL);

    Inst *declare = debug_inst_create(module, description, DEBUG_DECLARE, NOTE_FIRST_INDEX);
    inst_set_weak_operand(declare, NOTE_VARIABLE, variable);
    inst_set_weak_operand(declare, NOTE_SUBJECT, local);
    inst_set_weak_operand(declare, NOTE_EXPRESSION, expression);
    declare->location = location;
    note_append(local, declare);
}
