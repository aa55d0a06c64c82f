#include "ir/binary/writer.h"

#include "ir/base/limits.h"
#include "ir/core/annotations.h"
#include "ir/core/debug_info.h"
#include "ir/core/operands.h"

// Room after each instruction for a word that it turns out not to have.
enum { SPARE_WORDS = 1 };

typedef struct Writer {
    Module *module;
    uint32_t *words, *next, *end;
    uint32_t highest_id;
    uint32_t next_marker_id;
    const Inst *line, *scope; // in force
} Writer;

static void grow(Writer *writer, size_t needed) {
    size_t count = (size_t)(writer->next - writer->words);
    size_t capacity = 2 * count + needed;
    uint32_t *grown = UNINITIALIZED_ARRAY(writer->module->arena, uint32_t, capacity);
    if (count)
        memcpy(grown, writer->words, count * sizeof(uint32_t));
    writer->words = grown;
    writer->next = grown + count;
    writer->end = grown + capacity;
}

static COLD void make_room(Writer *writer, uint32_t op, uint32_t length) {
    if (length > MAX_INSTRUCTION_WORDS)
        context_fail(writer->module->context, "an %s would pass the limit of %d words",
                     opcode_name(op), MAX_INSTRUCTION_WORDS);
    grow(writer, length + SPARE_WORDS);
}

// Returns where the words after the opcode go.
static inline uint32_t *begin_inst(Writer *writer, uint32_t op, uint32_t length) {
    if (length > MAX_INSTRUCTION_WORDS ||
        (size_t)(writer->end - writer->next) < length + SPARE_WORDS)
        make_room(writer, op, length);
    uint32_t *word = writer->next;
    writer->next += length;
    *word = length << SpvWordCountShift | op;
    return word + 1;
}

// Here and below, a choice of address spares a branch that would often be mispredicted.
static inline void put_operands(uint32_t *word, const Inst *inst) {
    const Operand *end = inst->operands + inst->operand_count;
    for (const Operand *use = inst->operands; use != end; use++)
        *word++ = *(use->def ? &use->def->id : &use->literal);
}

static inline void emit_as(Writer *writer, const Inst *inst, uint32_t id) {
    bool has_type = inst->type != NULL;
    uint32_t *word = begin_inst(writer, inst->op, 1 + has_type + (id != 0) + inst->operand_count);
    *word = (has_type ? inst->type : inst)->id;
    word += has_type;
    *word = id;
    put_operands(word + (id != 0), inst);
    writer->highest_id = id > writer->highest_id ? id : writer->highest_id;
}

static void emit(Writer *writer, const Inst *inst) {
    emit_as(writer, inst, inst->id);
}

static void emit_original_markers(Writer *writer, const Location *location) {
    for (const Inst *marker = location ? location->markers : NULL; marker; marker = marker->next)
        emit(writer, marker);
}

static void emit_marker_end(Writer *writer, const Inst *marker, uint32_t number) {
    if (marker->op == SpvOpLine) {
        begin_inst(writer, SpvOpNoLine, 1);
        return;
    }
    uint32_t *word = begin_inst(writer, SpvOpExtInst, 5);
    word[0] = marker->type->id;
    word[1] = writer->highest_id = writer->next_marker_id++;
    word[2] = operand(marker, EXT_SET)->id;
    word[3] = number;
}

static void change_marker(Writer *writer, const Inst **in_force, const Inst *wanted,
                          uint32_t end_number) {
    if (wanted == *in_force || (wanted && *in_force && inst_equal(wanted, *in_force)))
        return;
    if (wanted)
        emit_as(writer, wanted, wanted->id ? writer->next_marker_id++ : 0);
    else
        emit_marker_end(writer, *in_force, end_number);
    *in_force = wanted;
}

// Extended instructions can stand only in the body of a block, OpLine nearly anywhere.
static void emit_location(Writer *writer, const Location *location, bool in_body) {
    if (!writer->module->edited) {
        emit_original_markers(writer, location);
        return;
    }
    const Inst *line = location ? debug_marker_resolve(location->line) : NULL;
    if (in_body)
        change_marker(writer, &writer->scope,
                      location ? debug_marker_resolve(location->scope) : NULL, DEBUG_NO_SCOPE);
    if (in_body || !line || line->op == SpvOpLine)
        change_marker(writer, &writer->line, line, DEBUG_NO_LINE);
}

static void emit_located(Writer *writer, const Inst *inst, bool in_body) {
    if (writer->module->has_debug_info)
        emit_location(writer, inst->location, in_body);
    emit(writer, inst);
}

// For what has no source line of its own.
static void emit_unlocated(Writer *writer, const Inst *inst) {
    if (!writer->module->edited)
        emit_original_markers(writer, inst->location);
    emit(writer, inst);
}

static void emit_list(Writer *writer, const Block *list) {
    for (const Inst *inst = list->first; inst; inst = inst->next)
        emit_located(writer, inst, false);
}

static void emit_plain_block(Writer *writer, const Block *block) {
    emit(writer, block->label);
    for (const Inst *inst = block->first; inst != block->last; inst = inst->next) {
        inst_prefetch(inst, PREFETCH_DISTANCE);
        emit_as(writer, inst, inst->id);
    }
    if (block->merge)
        emit(writer, block->merge);
    emit(writer, block->last);
}

static void emit_block_with_debug_info(Writer *writer, const Block *block) {
    emit_unlocated(writer, block->label);
    const Inst *body = block_body(block);
    bool in_body = false;
    for (const Inst *inst = block->first; inst; inst = inst->next) {
        in_body |= inst == body;
        for (const Inst *note = note_first(inst); note; note = note_next(inst, note))
            emit_located(writer, note, true);
        if (inst != block->last || !block->merge) {
            emit_located(writer, inst, in_body);
            continue;
        }
        // Nothing may come between a merge and its branch.
        emit_location(writer, writer->module->edited ? inst->location : block->merge->location,
                      true);
        emit(writer, block->merge);
        emit_unlocated(writer, inst);
    }
    writer->line = writer->scope = NULL;
}

static void emit_function(Writer *writer, const Function *function) {
    if (function->preamble)
        emit_list(writer, function->preamble);
    emit_located(writer, function->def, false);
    FOR_EACH_PARAMETER (parameter, function)
        emit_unlocated(writer, parameter);
    FOR_EACH_BLOCK (block, function) {
        if (writer->module->has_debug_info)
            emit_block_with_debug_info(writer, block);
        else
            emit_plain_block(writer, block);
    }
    emit_unlocated(writer, function->end);
}

static bool is_written(const Module *module, const Annotation *annotation) {
    if (!annotation->target || !module->edited)
        return annotation->target != NULL;
    return !inst_is_removed(annotation->target) &&
           (!annotation->ids || inst_resolve_operands(annotation->ids));
}

static void emit_annotations(Writer *writer, const AnnotationList *list) {
    for (const Annotation *each = list->first; each; each = each->next_written) {
        if (!is_written(writer->module, each))
            continue;
        bool has_member = each->member != NO_MEMBER;
        bool has_kind = each->kind != ANNOTATION_NAME && each->kind != SpvDecorationMax;
        uint32_t *word =
            begin_inst(writer, each->op, 2U + has_member + has_kind + each->word_count);
        *word++ = each->target->id;
        *word = each->member;
        word += has_member;
        *word = each->kind;
        word += has_kind;
        if (each->ids)
            put_operands(word, each->ids);
        else
            for (uint32_t i = 0; i < each->word_count; i++)
                word[i] = each->words[i];
    }
}

Binary write_module(Module *module) {
    enum { USUAL_WORDS_PER_INST = 6 };
    Writer writer = {.module = module, .next_marker_id = module->next_id};
    grow(&writer, HEADER_WORDS + (size_t)module->inst_count * USUAL_WORDS_PER_INST);
    writer.next += HEADER_WORDS;

    for (int section = 0; section <= SECTION_SOURCES; section++)
        emit_list(&writer, &module->sections[section]);
    emit_annotations(&writer, &module->names);
    emit_list(&writer, &module->sections[SECTION_PROCESSED]);
    emit_list(&writer, &module->sections[SECTION_ALIAS_SCOPES]);
    emit_annotations(&writer, &module->decorations);
    emit_list(&writer, module_globals(module));
    FOR_EACH_FUNCTION (function, module)
        emit_function(&writer, function);
    emit_list(&writer, &module->sections[SECTION_TRAILER]);
    if (!module->edited)
        emit_original_markers(&writer, module->final_location);

    uint32_t bound = module->edited ? writer.highest_id + 1 : module->next_id;
    uint32_t header[] = {SpvMagicNumber, module->version, module->generator, bound, module->schema};
    memcpy(writer.words, header, sizeof header);
    return (Binary){writer.words, (size_t)(writer.next - writer.words)};
}
