#include "ir/edit/debug_values.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/core/debug_info.h"
#include "ir/core/inst_map.h"
#include "ir/core/ir.h"
#include "ir/core/word_map.h"
#include "ir/edit/debug_places.h"

// These bound the work for one note, and the notes that come of it.
enum { MAX_STEPS = 512, MAX_READERS = 4 };

// The extracts and loads that compute one place.
typedef struct Readers {
    Inst *insts[MAX_READERS];
    uint32_t count;
} Readers;

// A note that gives a variable a value.
typedef struct Assignment {
    const Inst *anchor;
    const Inst *superseded_at; // the anchor of the variable's next note in the block, if any
    bool is_only;              // the variable has no other
} Assignment;

typedef struct Recovery {
    Module *module;
    bool is_final;
    WordMap readers;     // by place
    InstMap assignments; // by note
    // Of the note in hand:
    Inst *note, *anchor;
    uint32_t path[MAX_PLACE_DEPTH], depth; // of the part in hand
    uint32_t steps_left;
} Recovery;

// Each inlined call has variables of its own.
static void **variable_entry(Module *module, WordMap *map, const Inst *note) {
    return word_map_at(module, map,
                       WORDS(ID(operand(note, NOTE_VARIABLE)), ID(debug_inlined_at(note))));
}

static Inst *subject_of(const Inst *note) {
    return inst_last_stand_in(operand(note, NOTE_SUBJECT));
}

static bool needs_recovery(const Recovery *recovery, const Inst *note) {
    if (!note_is_about_variable(note) || !has_value(subject_of(note)))
        return false;
    const Inst *subject = subject_of(note);
    if (is_debug(note, DEBUG_VALUE))
        return inst_is_removed(subject) && !type_is_pointer(subject->type) && note_is_plain(note);
    if (subject->op == SpvOpVariable || subject->op == SpvOpFunctionParameter)
        return false;
    return !type_is_pointer(subject->type) || (recovery->is_final && !inst_is_removed(subject));
}

static bool any_needs_recovery(const Recovery *recovery, Function *function) {
    FOR_EACH_FUNCTION_INST (inst, function)
        FOR_EACH_NOTE (note, inst)
            if (needs_recovery(recovery, note))
                return true;
    return false;
}

// Surveying

static void add_reader(Recovery *recovery, Inst *inst) {
    Place place = place_origin(inst);
    void **entry = word_map_at(recovery->module, &recovery->readers, place.words, 1 + place.depth);
    Readers *readers = *entry = *entry ? *entry : NEW(recovery->module->scratch, Readers);
    if (readers->count < MAX_READERS)
        readers->insts[readers->count++] = inst;
}

static void add_assignment(Recovery *recovery, WordMap *latest, Inst *anchor, Inst *note) {
    void **entry = variable_entry(recovery->module, latest, note);
    Assignment *previous = *entry;
    Assignment *assignment = *entry = NEW(recovery->module->scratch, Assignment);
    *assignment = (Assignment){.anchor = anchor, .is_only = !previous};
    inst_map_set(&recovery->assignments, note, assignment);
    if (!previous)
        return;
    previous->is_only = false;
    if (previous->anchor->block == anchor->block)
        previous->superseded_at = anchor;
}

static void survey(Recovery *recovery, Function *function) {
    WordMap latest = {0};
    function_cfg(function);
    function_number_insts(function);
    FOR_EACH_FUNCTION_INST (inst, function) {
        if (inst->op == SpvOpCompositeExtract || is_read_only_load(inst))
            add_reader(recovery, inst);
        FOR_EACH_NOTE (note, inst)
            if (needs_recovery(recovery, note) ||
                (note_is_about_variable(note) && is_debug(note, DEBUG_VALUE)))
                add_assignment(recovery, &latest, inst, note);
    }
}

// Noting the part in hand

static Inst *note_of_part(const Recovery *recovery, Inst *value) {
    Inst *indices[MAX_PLACE_DEPTH];
    for (uint32_t i = 0; i < recovery->depth; i++)
        indices[i] = constant_u32(recovery->module, recovery->path[i]);
    return debug_note_create(recovery->module, recovery->note, DEBUG_VALUE, value, indices,
                             recovery->depth);
}

static bool note_here(const Recovery *recovery, Inst *value) {
    if (!value_is_available(value, recovery->anchor))
        return false;
    note_append(recovery->anchor, note_of_part(recovery, value));
    return true;
}

// For a value that is computed only after the assignment, which must still hold by then.
static bool note_later(const Recovery *recovery, Inst *value) {
    const Assignment *assignment = inst_map_get(&recovery->assignments, recovery->note);
    const Block *block = recovery->anchor->block;
    if (value->block == block
            ? assignment->superseded_at && !value_is_available(value, assignment->superseded_at)
            : !assignment->is_only || !block_dominates(block, value->block))
        return false;
    Inst ahead = {0};
    note_append(&ahead, note_of_part(recovery, value));
    note_take_line(recovery->module, ahead.notes, value);
    notes_move(&ahead, value->next);
    return true;
}

static bool note_readers(Recovery *recovery, const Place *place) {
    const Readers *readers =
        *word_map_at(recovery->module, &recovery->readers, place->words, 1 + place->depth);
    for (uint32_t i = 0; readers && i < readers->count; i++)
        if (note_here(recovery, readers->insts[i]))
            return true;
    bool is_noted = false;
    for (uint32_t i = 0; readers && i < readers->count; i++)
        is_noted |= note_later(recovery, readers->insts[i]);
    return is_noted;
}

static bool is_whole_value(const Place *place) {
    const Inst *base = place_base(place);
    return !place->depth && !inst_is_removed(base) && !type_is_pointer(base->type);
}

// It recurses on the type.
static void recover_part(Recovery *recovery, Place place, const Inst *type) {
    if (type_is_pointer(type))
        return;
    do {
        if (!recovery->steps_left || is_undef(place_base(&place)))
            return;
        recovery->steps_left--;
        if (is_whole_value(&place) && note_here(recovery, place_base(&place)))
            return;
    } while (place_step_back(&place));
    if (note_readers(recovery, &place) || !type_is_composite(type) ||
        place.depth == MAX_PLACE_DEPTH || recovery->depth == MAX_PLACE_DEPTH)
        return;
    place.depth++;
    recovery->depth++;
    for (uint32_t i = 0; i < type_element_count(type) && recovery->steps_left; i++) {
        place.words[place.depth] = LITERAL(i);
        recovery->path[recovery->depth - 1] = i;
        recovery->steps_left--;
        recover_part(recovery, place, type_element(type, i));
    }
    recovery->depth--;
}

static void recover_note(Recovery *recovery) {
    Inst *subject = subject_of(recovery->note);
    if (!type_is_pointer(subject->type)) {
        recovery->steps_left = MAX_STEPS;
        recover_part(recovery, place_of(subject), subject->type);
    } else if (note_is_plain(recovery->note)) {
        note_dereference(recovery->module, recovery->note);
        if (!note_here(recovery, subject))
            note_later(recovery, subject);
    }
}

static void recover_notes(Recovery *recovery, Inst *anchor) {
    InstVector notes = notes_take(recovery->module->scratch, anchor);
    recovery->anchor = anchor;
    FOR_EACH (Inst, note, &notes) {
        recovery->note = note;
        if (needs_recovery(recovery, note))
            recover_note(recovery);
        else
            note_append(anchor, note);
    }
}

static void recover(Function *function, bool is_final) {
    Module *module = function->module;
    Recovery recovery = {module, is_final, .assignments = inst_map_create(module)};
    if (!module->has_debug_info || !any_needs_recovery(&recovery, function))
        return;
    ArenaMark mark = arena_mark(module->scratch);
    survey(&recovery, function);
    FOR_EACH_FUNCTION_INST (inst, function)
        if (inst->notes)
            recover_notes(&recovery, inst);
    arena_release(module->scratch, mark);
}

void debug_values_recover(Function *function) {
    recover(function, false);
}

void debug_values_settle(Function *function) {
    recover(function, true);
}

// Hoisting

void debug_values_hoist(Block *first, const Block *last, Inst *anchor) {
    Module *module = first->module;
    if (!module->has_debug_info)
        return;
    InstVector notes = {0};
    for (Block *block = first; block;
         block = block == last ? NULL : operand_block(block->last, 0)) {
        FOR_EACH_INST (inst, block) {
            FOR_EACH_NOTE (note, inst)
                if (note_is_about_variable(note))
                    PUSH(module->scratch, &notes, note);
            inst->notes = NULL;
        }
    }
    WordMap declared = {0};
    FOR_EACH (Inst, note, &notes)
        if (is_debug(note, DEBUG_DECLARE))
            *variable_entry(module, &declared, note) = note;
    FOR_EACH (Inst, note, &notes)
        if (*variable_entry(module, &declared, note))
            note_append(anchor, note);
}
