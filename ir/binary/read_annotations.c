// Names and decorations come before what they describe, so they are read last.

#include "ir/binary/reading.h"
#include "ir/core/annotations.h"

static bool has_member(uint32_t op) {
    return op == SpvOpMemberName || op == SpvOpMemberDecorate || op == SpvOpMemberDecorateString ||
           op == SpvOpMemberDecorateIdEXT;
}

static bool is_whole_string(const uint32_t *words, uint32_t count) {
    uint32_t length = 0;
    while (length < count && !word_ends_string(words[length]))
        length++;
    return length + 1 == count;
}

static bool has_plain_parameters(const Reader *reader, const Annotation *annotation) {
    if (annotation->kind == ANNOTATION_NAME)
        return is_whole_string(annotation->words, annotation->word_count);
    const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_DECORATION, annotation->kind);
    return entry && !entry->usual.ids && rest_is_usual(reader, entry);
}

static SpvDecoration read_kind(Reader *reader, uint32_t op, const Inst *target) {
    if (op == SpvOpName || op == SpvOpMemberName)
        return ANNOTATION_NAME;
    if (op == SpvOpDecorationGroup || op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate) {
        if (target->op != SpvOpDecorationGroup)
            reader_fail(reader, "%%%u is not a decoration group", target->id);
        reader->module->has_decoration_groups = true;
        return SpvDecorationMax;
    }
    SpvDecoration kind = (SpvDecoration)take_word(reader);
    if (kind == ANNOTATION_NAME || kind == SpvDecorationMax)
        reader_fail_too_new(reader, "Decoration", kind);
    return kind;
}

// `copy` is a lasting copy of the words from first_annotation on.
static void read_annotation(Reader *reader, uint32_t op, const uint32_t *copy) {
    reader->next_word = reader->start + 1;
    Inst *target = reader_lookup(reader, take_word(reader));
    uint32_t member = NO_MEMBER;
    if (has_member(op) && (member = take_word(reader)) == NO_MEMBER)
        reader_fail(reader, "the member number is out of range");
    SpvDecoration kind = read_kind(reader, op, target);
    Annotation *annotation = arena_alloc_uninitialized(reader->module->arena, sizeof(Annotation));
    *annotation = (Annotation){
        .target = target,
        .kind = kind,
        .member = member,
        .op = (uint16_t)op,
        .word_count = (uint16_t)(reader->inst_end - reader->next_word),
        .words = copy + (reader->next_word - reader->first_annotation),
    };
    if (!has_plain_parameters(reader, annotation))
        read_annotation_parameters(reader, annotation);
    annotation_attach(reader->module, annotation);
}

void read_annotations(Reader *reader) {
    const uint32_t *first = reader->first_annotation;
    if (!first)
        return;
    const uint32_t *copy = arena_copy(reader->module->arena, first,
                                      (size_t)(reader->annotations_end - first) * sizeof *first);
    for (reader->start = first; reader->start != reader->annotations_end;
         reader->start = reader->inst_end) {
        uint32_t op = *reader->start & SpvOpCodeMask;
        reader->inst_end = reader->start + (*reader->start >> SpvWordCountShift);
        if (grammar_opcode(op)->traits & TRAIT_ANNOTATION)
            read_annotation(reader, op, copy);
    }
}
