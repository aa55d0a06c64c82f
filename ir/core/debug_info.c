#include "ir/core/debug_info.h"

#include "ir/core/constants.h"
#include "ir/core/operands.h"

enum { DEBUG_LINE_SOURCE = 2, DEBUG_LINE_START };

void note_append(Inst *anchor, Inst *note) {
    Inst *last = anchor->notes;
    note->next = last ? last->next : note;
    if (last)
        last->next = note;
    anchor->notes = note;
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

void debug_note_value(Inst *anchor, const Inst *declare, Inst *value, Inst *const *indices,
                      uint32_t index_count) {
    Module *module = inst_module(anchor);
    uint32_t first_index = declare->operand_count;
    Inst *note = debug_inst_create(module, declare, DEBUG_VALUE, first_index + index_count);
    for (uint32_t i = NOTE_VARIABLE; i < first_index; i++)
        inst_set_weak_operand(note, i, i == NOTE_SUBJECT ? value : operand(declare, i));
    for (uint32_t i = 0; i < index_count; i++)
        inst_set_weak_operand(note, first_index + i, indices[i]);

    // The variable is in scope where it is declared, whichever inlined call assigns it.
    note->location = anchor->location;
    const Location *declared = declare->location;
    if (declared && (!anchor->location || anchor->location->scope != declared->scope)) {
        Location location = {anchor->location ? anchor->location->line : declared->line,
                             declared->scope, NULL};
        note->location = arena_copy(module->arena, &location, sizeof location);
    }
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
