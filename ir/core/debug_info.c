#include "ir/core/debug_info.h"

#include "ir/core/constants.h"
#include "ir/core/operands.h"

enum { DEBUG_LINE_SOURCE = 2, DEBUG_LINE_START };
enum { OPERATION_DEREF = 0 };

void note_append(Inst *anchor, Inst *note) {
    Inst *last = anchor->notes;
    note->next = last ? last->next : note;
    if (last)
        last->next = note;
    anchor->notes = note;
}

InstVector notes_take(Arena *arena, Inst *anchor) {
    InstVector notes = {0};
    FOR_EACH_NOTE (note, anchor)
        PUSH(arena, &notes, note);
    anchor->notes = NULL;
    return notes;
}

void inst_move_with_notes(Block *block, Inst *before, Inst *inst) {
    Inst *notes = inst->notes;
    inst->notes = NULL;
    inst_move(block, before, inst);
    inst->notes = notes;
}

Inst *debug_inst_create(Module *module, const Inst *sibling, uint32_t number,
                        uint32_t operand_count) {
    Inst *inst = inst_create(module, SpvOpExtInst, sibling->type, operand_count);
    inst_set_weak_operand(inst, EXT_SET, operand(sibling, EXT_SET));
    inst_set_literal(inst, EXT_NUMBER, number);
    inst_refresh_traits(inst);
    return inst;
}

Inst *debug_expression_create(Module *module, const Inst *sibling, Inst *operation) {
    Inst *expression = debug_inst_create(module, sibling, DEBUG_EXPRESSION,
                                         EXT_FIRST_ARGUMENT + (operation != NULL));
    if (operation)
        inst_set_weak_operand(expression, EXT_FIRST_ARGUMENT, operation);
    inst_insert(module_globals(module), NULL, expression);
    return expression;
}

bool note_is_plain(const Inst *note) {
    return operand(note, NOTE_EXPRESSION)->operand_count == EXT_FIRST_ARGUMENT;
}

// One set takes the kind of an operation as a literal, the other as a constant.
bool note_only_dereferences(const Inst *note) {
    const Inst *expression = operand(note, NOTE_EXPRESSION);
    if (!is_debug(expression, DEBUG_EXPRESSION) ||
        expression->operand_count != EXT_FIRST_ARGUMENT + 1)
        return false;
    const Inst *operation = ext_argument(expression, 0);
    if (!is_debug(operation, DEBUG_OPERATION) || operation->operand_count <= EXT_FIRST_ARGUMENT)
        return false;
    Word kind = operand_word(operation, EXT_FIRST_ARGUMENT);
    return kind.def ? is_splat_of(kind.def, OPERATION_DEREF) : kind.literal == OPERATION_DEREF;
}

void note_dereference(Module *module, Inst *note) {
    Inst *operation = debug_inst_create(module, note, DEBUG_OPERATION, EXT_FIRST_ARGUMENT + 1);
    inst_set_weak_word(operation, EXT_FIRST_ARGUMENT,
                       note->ext_set == EXT_SET_SHADER_DEBUG
                           ? ID(constant_u32(module, OPERATION_DEREF))
                           : LITERAL(OPERATION_DEREF));
    inst_insert(module_globals(module), NULL, operation);
    inst_set_weak_operand(note, NOTE_EXPRESSION, debug_expression_create(module, note, operation));
}

void note_take_line(Module *module, Inst *note, const Inst *inst) {
    if (!inst->location)
        return;
    if (!note->location || note->location->scope == inst->location->scope) {
        note->location = inst->location;
        return;
    }
    Location location = {inst->location->line, note->location->scope, NULL};
    note->location = arena_copy(module->arena, &location, sizeof location);
}

Inst *debug_note_create(Module *module, const Inst *model, uint32_t number, Inst *subject,
                        Inst *const *indices, uint32_t index_count) {
    uint32_t first_index = model->operand_count;
    Inst *note = debug_inst_create(module, model, number, first_index + index_count);
    for (uint32_t i = NOTE_VARIABLE; i < first_index; i++)
        inst_set_weak_operand(note, i, i == NOTE_SUBJECT ? subject : operand(model, i));
    for (uint32_t i = 0; i < index_count; i++)
        inst_set_weak_operand(note, first_index + i, indices[i]);
    note->location = model->location;
    return note;
}

void debug_note_value(Inst *anchor, const Inst *declare, Inst *value, Inst *const *indices,
                      uint32_t index_count) {
    Module *module = inst_module(anchor);
    Inst *note = debug_note_create(module, declare, DEBUG_VALUE, value, indices, index_count);
    // The variable is in scope where it is declared, whichever inlined call assigns it.
    note_take_line(module, note, anchor);
    note_append(anchor, note);
}

const Inst *debug_marker_resolve(Inst *marker) {
    return marker && inst_resolve_operands(marker) ? marker : NULL;
}

bool debug_source_line(Module *module, const Inst *inst, const char **file, uint32_t *line) {
    const Inst *marker = inst->location ? inst->location->line : NULL;
    if (!marker)
        return false;
    const Inst *name = operand(marker, 0);
    if (marker->op == SpvOpLine) {
        *line = literal(marker, 1);
    } else {
        if (marker->operand_count <= DEBUG_LINE_START ||
            !constant_index(operand(marker, DEBUG_LINE_START), line))
            return false;
        const Inst *source = operand(marker, DEBUG_LINE_SOURCE);
        if (!is_debug(source, DEBUG_SOURCE) || source->operand_count <= EXT_FIRST_ARGUMENT)
            return false;
        name = ext_argument(source, 0);
    }
    if (name->op != SpvOpString)
        return false;
    *file = inst_string(module->arena, name, 0, NULL);
    return true;
}

static void strip_list(Block *list) {
    FOR_EACH_INST (inst, list) {
        inst->location = NULL;
        inst->notes = NULL;
        if (inst_has(inst, TRAIT_DEBUG))
            inst_remove(inst);
    }
}

bool debug_info_strip(Module *module) {
    if (!module->has_debug_info)
        return false;
    strip_list(module_globals(module));
    strip_list(&module->sections[SECTION_TRAILER]);
    FOR_EACH_FUNCTION (function, module) {
        function->def->location = NULL;
        FOR_EACH_BLOCK (block, function)
            strip_list(block);
    }
    module->has_debug_info = false;
    return true;
}
