// Lines, scopes, notes and debug instructions, as far as ir/core/debug_info.h looks into them.
#include "ir/core/debug_info.h"
#include "ir/validate/structure/verify_rules.h"

enum { LINE_FILE };
enum { DEBUG_LINE_SOURCE = EXT_FIRST_ARGUMENT, DEBUG_LINE_NUMBER };
enum { DEBUG_SOURCE_FILE = EXT_FIRST_ARGUMENT };
enum { DEFINITION_DESCRIPTION = EXT_FIRST_ARGUMENT, DEFINITION_FUNCTION };

// NULL where the instruction is too short, or has a literal.
static const Inst *id_at(const Inst *inst, uint32_t index) {
    return index < inst->operand_count ? operand(inst, index) : NULL;
}

static bool names_op(const Inst *inst, uint32_t index, SpvOp op) {
    return id_at(inst, index) && id_at(inst, index)->op == op;
}

static bool names_debug(const Inst *inst, uint32_t index, uint32_t number) {
    return id_at(inst, index) && is_debug(id_at(inst, index), number);
}

static bool names_any_debug(const Inst *inst, uint32_t index) {
    return id_at(inst, index) && inst_has(id_at(inst, index), TRAIT_DEBUG);
}

static Problem check_variable_note(const Inst *note) {
    if (!names_any_debug(note, NOTE_VARIABLE) || !names_any_debug(note, NOTE_EXPRESSION))
        return "its variable or its expression is not a debug instruction";
    const Inst *subject = id_at(note, NOTE_SUBJECT);
    if (!subject || !(is_value(subject) || inst_has(subject, TRAIT_DEBUG)))
        return "what it describes is not a value";
    return NULL;
}

Problem check_debug_instruction(const Verifier *verifier, const Inst *inst) {
    if (inst->op == SpvOpNoLine)
        return NULL;
    if (inst->op == SpvOpLine)
        return names_op(inst, LINE_FILE, SpvOpString) ? NULL : "its file is not a string";
    if (!is_defined(verifier, inst->type) || inst->type->op != SpvOpTypeVoid)
        return "a debug instruction's result must be void";
    switch (literal(inst, EXT_NUMBER)) {
    case DEBUG_SOURCE:
        return names_op(inst, DEBUG_SOURCE_FILE, SpvOpString) ? NULL : "its file is not a string";
    case DEBUG_LINE:
        return names_debug(inst, DEBUG_LINE_SOURCE, DEBUG_SOURCE) &&
                       id_at(inst, DEBUG_LINE_NUMBER) && is_value(id_at(inst, DEBUG_LINE_NUMBER))
                   ? NULL
                   : "it does not name a source and a line";
    case DEBUG_SCOPE:
        return names_any_debug(inst, SCOPE_LEXICAL) &&
                       (!id_at(inst, SCOPE_INLINED_AT) ||
                        names_debug(inst, SCOPE_INLINED_AT, DEBUG_INLINED_AT))
                   ? NULL
                   : "it does not name a scope, and where that was inlined";
    case DEBUG_DECLARE:
    case DEBUG_VALUE: return check_variable_note(inst);
    case DEBUG_FUNCTION_DEFINITION:
        return names_any_debug(inst, DEFINITION_DESCRIPTION) &&
                       names_op(inst, DEFINITION_FUNCTION, SpvOpFunction)
                   ? NULL
                   : "it does not name a function and its description";
    default: return NULL;
    }
}

static Problem check_note(const Verifier *verifier, const Inst *note, const Inst *anchor) {
    FOR_EACH_ID_OPERAND (use, note) {
        const Block *home = use->def->block;
        if (home && home->function && home->function != inst_function(anchor) &&
            use->def->op != SpvOpFunction)
            return operand_problem(verifier, use->def, "belongs to another function");
    }
    return check_debug_instruction(verifier, note);
}

static void verify_marker(const Verifier *verifier, const Inst *marker) {
    if (marker)
        verify_that(verifier, marker, check_debug_instruction(verifier, marker));
}

void verify_attached_debug_info(Verifier *verifier, const Inst *anchor) {
    for (const Inst *note = note_first(anchor); note; note = note_next(anchor, note)) {
        verify_that(verifier, note, check_note(verifier, note, anchor));
        if (note->location) {
            verify_marker(verifier, note->location->line);
            verify_marker(verifier, note->location->scope);
        }
    }
    if (!anchor->location || anchor->location == verifier->last_place)
        return;
    verifier->last_place = anchor->location;
    verify_marker(verifier, anchor->location->line);
    verify_marker(verifier, anchor->location->scope);
}
