// Debug information names things weakly, so edits may have removed or moved what it names.
#include "ir/edit/settle.h"

#include "ir/analysis/cfg.h"
#include "ir/core/constants.h"
#include "ir/core/debug_info.h"
#include "ir/edit/debug_values.h"

// Stands in for an operand of `user` that is gone.
static Inst *info_none(Module *module, const Inst *user, Inst **none) {
    if (*none && operand(*none, EXT_SET) == operand(user, EXT_SET))
        return *none;
    FOR_EACH_GLOBAL (inst, module)
        if (is_debug(inst, DEBUG_INFO_NONE) && operand(inst, EXT_SET) == operand(user, EXT_SET))
            return *none = inst;
    *none = debug_inst_create(module, user, DEBUG_INFO_NONE, EXT_FIRST_ARGUMENT);
    inst_insert(module_globals(module), NULL, *none);
    return *none;
}

static void settle_section(Module *module, Section section) {
    Inst *none = NULL;
    FOR_EACH_INST (inst, &module->sections[section]) {
        if (!inst_has(inst, TRAIT_DEBUG))
            continue;
        FOR_EACH_ID_OPERAND (use, inst) {
            Inst *def = inst_resolve(use->def);
            bool in_reach = def && (inst_is_global(def) || def->op == SpvOpFunction);
            // A count that is gone becomes 0, which stands for one that is not known.
            if (!in_reach && is_debug(inst, DEBUG_TYPE_ARRAY) && is_spec_constant(use->def))
                use->def = constant_u32(module, 0);
            else
                use->def = in_reach ? def : info_none(module, inst, &none);
        }
    }
}

static bool note_holds(Inst *note, const Inst *anchor) {
    if (!inst_resolve_operands(note))
        return false;
    FOR_EACH_ID_OPERAND (use, note)
        if (!value_is_available(use->def, anchor))
            return false;
    if (note->operand_count <= NOTE_SUBJECT)
        return true;
    const Inst *subject = operand(note, NOTE_SUBJECT);
    if (is_debug(note, DEBUG_DECLARE))
        return subject->op == SpvOpVariable || subject->op == SpvOpFunctionParameter;
    if (is_debug(note, DEBUG_FUNCTION_DEFINITION))
        return subject == inst_function(anchor)->def;
    return true;
}

static void settle_notes(Inst *anchor, Inst *function_start) {
    Inst all = {.notes = anchor->notes};
    anchor->notes = NULL;
    for (Inst *note = note_first(&all), *next; note; note = next) {
        next = note_next(&all, note);
        if (note_holds(note, anchor))
            note_append(is_debug(note, DEBUG_FUNCTION_DEFINITION) ? function_start : anchor, note);
    }
}

static void settle_function(Function *function) {
    debug_values_settle(function);
    function_cfg(function);
    function_number_insts(function);
    Inst *function_start = block_body(function->first);
    FOR_EACH_BLOCK (block, function) {
        // No extended instruction may come before a phi or a variable.
        Inst *body = block_body(block);
        for (Inst *head = body->prev; head; head = head->prev)
            notes_move(head, body);
        for (Inst *inst = body; inst; inst = inst->next)
            if (inst->notes)
                settle_notes(inst, function_start);
    }
}

void debug_info_settle(Module *module) {
    settle_section(module, SECTION_GLOBALS);
    settle_section(module, SECTION_TRAILER);
    FOR_EACH_FUNCTION (function, module)
        if (function->first)
            settle_function(function);
}
