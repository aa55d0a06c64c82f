// Debug information, kept where no pass meets it, so that it cannot change the code.
//
// Lines and scopes are an instruction's Location. DebugDeclare, DebugValue and
// DebugFunctionDefinition are notes, which hang off the instruction that they stand before and
// pass to the next when it goes. Other debug instructions are globals with weak operands.
#pragma once

#include "ir/core/module.h"

// Immutable, and shared between instructions.
struct Location {
    Inst *line;    // the OpLine or DebugLine in force, or NULL
    Inst *scope;   // the DebugScope in force, or NULL
    Inst *markers; // exactly the lines and scopes that stood before the instruction when read
};

// Numbers that both debug instruction sets share, then those of NonSemantic.Shader alone.
enum {
    DEBUG_INFO_NONE = 0,
    DEBUG_TYPE_ARRAY = 5,
    DEBUG_GLOBAL_VARIABLE = 18,
    DEBUG_SCOPE = 23,
    DEBUG_NO_SCOPE = 24,
    DEBUG_INLINED_AT = 25,
    DEBUG_LOCAL_VARIABLE = 26,
    DEBUG_DECLARE = 28,
    DEBUG_VALUE = 29,
    DEBUG_OPERATION = 30,
    DEBUG_EXPRESSION = 31,
    DEBUG_SOURCE = 35,
    DEBUG_FUNCTION_DEFINITION = 101,
    DEBUG_LINE = 103,
    DEBUG_NO_LINE = 104,
};

// Operands of DebugDeclare and DebugValue, and of DebugScope.
enum { NOTE_VARIABLE = 2, NOTE_SUBJECT, NOTE_EXPRESSION, NOTE_FIRST_INDEX };
enum { SCOPE_LEXICAL = 2, SCOPE_INLINED_AT };

static inline bool is_debug(const Inst *inst, uint32_t number) {
    return inst_has(inst, TRAIT_DEBUG) && inst->op != SpvOpLine && inst->op != SpvOpNoLine &&
           literal(inst, 1) == number;
}

// Notes form a ring, of which Inst.notes is the last, so that joining two takes constant time.
static inline Inst *note_first(const Inst *anchor) {
    return anchor->notes ? anchor->notes->next : NULL;
}

static inline Inst *note_next(const Inst *anchor, const Inst *note) {
    return note == anchor->notes ? NULL : note->next;
}

#define FOR_EACH_NOTE(note, anchor)                                                                \
    for (Inst *note = note_first(anchor); note; note = note_next(anchor, note))

void note_append(Inst *anchor, Inst *note);
// Leaves the anchor with none.
InstVector notes_take(Arena *arena, Inst *anchor);

// Whether it is a DebugDeclare or a DebugValue. The rest of this group takes only those.
static inline bool note_is_about_variable(const Inst *note) {
    return (is_debug(note, DEBUG_DECLARE) || is_debug(note, DEBUG_VALUE)) &&
           note->operand_count >= NOTE_FIRST_INDEX;
}

// Whether its expression is empty, and whether that is a single Deref.
bool note_is_plain(const Inst *note);
bool note_only_dereferences(const Inst *note);
// Gives it an expression that is a single Deref.
void note_dereference(Module *module, Inst *note);
// Gives it the line of `inst`. It keeps its scope.
void note_take_line(Module *module, Inst *note, const Inst *inst);

// A note like `model`, but with another subject, and with `indices` after those that it has.
Inst *debug_note_create(Module *module, const Inst *model, uint32_t number, Inst *subject,
                        Inst *const *indices, uint32_t index_count);
// A global of the same set as `sibling`, with one operation, or none if that is NULL.
Inst *debug_expression_create(Module *module, const Inst *sibling, Inst *operation);

// The DebugInlinedAt of the call that an instruction or a note came from, or NULL.
static inline Inst *debug_inlined_at(const Inst *inst) {
    const Inst *scope = inst->location ? inst->location->scope : NULL;
    return scope && scope->operand_count > SCOPE_INLINED_AT ? operand(scope, SCOPE_INLINED_AT)
                                                            : NULL;
}

// Like inst_move, but its notes go with it.
void inst_move_with_notes(Block *block, Inst *before, Inst *inst);

// Notes that the variable of a DebugDeclare, or the part at `indices`, has `value` from `anchor`
// on.
void debug_note_value(Inst *anchor, const Inst *declare, Inst *value, Inst *const *indices,
                      uint32_t index_count);

// An instruction of the same set as `sibling`, in no list yet. Its operands must be set weakly.
Inst *debug_inst_create(Module *module, const Inst *sibling, uint32_t number,
                        uint32_t operand_count);

// A line or a scope, ready to write; NULL if it is NULL or something that it names is gone.
const Inst *debug_marker_resolve(Inst *marker);

// The source line of an instruction. False if it has none.
bool debug_source_line(Module *module, const Inst *inst, const char **file, uint32_t *line);

// Removes every line, scope, note and debug instruction of the extended sets.
bool debug_info_strip(Module *module);
