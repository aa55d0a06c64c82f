// Reads operands of any form.

#include "ir/binary/reading.h"
#include "ir/core/annotations.h"
#include "ir/core/entry_points.h"
#include "ir/core/operands.h"
#include "ir/grammar/cursor.h"

static inline uint32_t read_literal(Reader *reader) {
    uint32_t word = take_word(reader);
    if (reader->inst)
        reader->inst->operands[reader->next_word - 1 - reader->first_operand].literal = word;
    return word;
}

static void read_id(Reader *reader) {
    Inst *def = reader_lookup(reader, take_word(reader));
    uint32_t index = (uint32_t)(reader->next_word - 1 - reader->first_operand);
    reader->saw_id = true;
    if (!reader->inst)
        return;
    if (index < reader->first_weak_operand)
        operand_link(&reader->inst->operands[index], def);
    else
        reader->inst->operands[index].def = def;
}

static void read_string(Reader *reader) {
    do {
        if (at_end(reader))
            reader_fail(reader, "a string has no end");
    } while (!word_ends_string(read_literal(reader)));
}

static void read_number(Reader *reader, const Inst *type) {
    if (!type || (type->op != SpvOpTypeInt && type->op != SpvOpTypeFloat))
        reader_fail(reader, "a literal number needs an integer or floating-point type");
    for (uint64_t bits = 0; bits < literal(type, 0); bits += 32)
        read_literal(reader);
}

static bool can_be_embedded(const GrammarEntry *entry) {
    return (entry->traits & (TRAIT_HAS_TYPE | TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT)) ==
               TRAIT_HAS_TYPE &&
           entry->value != SpvOpExtInst && entry->value != SpvOpExtInstWithForwardRefsKHR;
}

// A word that names enumerants or an opcode.
static void read_naming(Reader *reader, GrammarCursor *cursor, const GrammarOperand *expected) {
    const GrammarEntry *named[MAX_NAMED_ENTRIES];
    bool is_opcode = expected->form == FORM_EMBEDDED_OPCODE;
    uint32_t word = read_literal(reader);
    for (uint32_t i = grammar_cursor_follow(cursor, expected, word, named); i-- > 0;
         word &= word - 1)
        if (!named[i])
            reader_fail_too_new(reader, is_opcode ? "opcode" : grammar_kind_name(expected->kind),
                                expected->form == FORM_BIT_ENUM ? word & (0 - word) : word);
        else if (is_opcode && !can_be_embedded(named[i]))
            reader_fail(reader, "%s cannot make a specialization constant", grammar_name(named[i]));
}

static void read_extended(Reader *reader, GrammarCursor *cursor) {
    Inst *inst = reader->inst;
    const Inst *import =
        inst && reader->next_word > reader->first_operand ? operand(inst, EXT_SET) : NULL;
    if (!import || import->op != SpvOpExtInstImport || !import->block)
        reader_fail(reader, "the instruction set is not an earlier OpExtInstImport");
    uint32_t number = read_literal(reader);
    inst_refresh_traits(inst);
    if (inst_has(inst, TRAIT_DEBUG)) {
        inst_set_weak_operand(inst, EXT_SET, operand(inst, EXT_SET));
        reader->first_weak_operand = 0;
    }
    if (!ext_set_has_grammar(inst->ext_set)) {
        while (!at_end(reader))
            read_id(reader);
        return;
    }
    const GrammarEntry *entry = grammar_ext_inst(inst->ext_set, number);
    if (!entry)
        reader_fail_too_new(reader, "extended instruction", number);
    if (!inst_has(inst, TRAIT_DEBUG) && rest_is_usual(reader, entry)) {
        read_usual_operands(reader, inst, EXT_FIRST_ARGUMENT, entry->usual.ids, reader->next_word);
        reader->next_word = reader->inst_end;
        return;
    }
    cursor->depth = 0; // its operands stand in for the list of ids
    grammar_cursor_enter(cursor, entry, 0);
}

static void read_case(Reader *reader) {
    const Inst *type = operand(reader->inst, SWITCH_SELECTOR)->type;
    if (!type || type->op != SpvOpTypeInt || type_width(type) > 64)
        reader_fail(reader, "the selector is not an integer that was defined earlier");
    read_number(reader, type);
    read_id(reader);
}

static void read_one(Reader *reader, GrammarCursor *cursor, const GrammarOperand *expected) {
    switch ((OperandForm)expected->form) {
    case FORM_ID: read_id(reader); break;
    case FORM_WORD: read_literal(reader); break;
    case FORM_STRING: read_string(reader); break;
    case FORM_NUMBER: read_number(reader, reader->inst ? reader->inst->type : NULL); break;
    case FORM_VALUE_ENUM:
    case FORM_BIT_ENUM:
    case FORM_EMBEDDED_OPCODE: read_naming(reader, cursor, expected); break;
    case FORM_EXT_NUMBER: read_extended(reader, cursor); break;
    case FORM_CASE_PAIR: read_case(reader); break;
    case FORM_ID_ID_PAIR:
        read_id(reader);
        read_id(reader);
        break;
    case FORM_ID_WORD_PAIR:
        read_id(reader);
        read_literal(reader);
        break;
    }
}

static void read_listed(Reader *reader, const GrammarEntry *entry, uint32_t first) {
    GrammarCursor cursor;
    cursor.depth = 0;
    grammar_cursor_enter(&cursor, entry, first);
    for (const GrammarOperand *expected;
         (expected = grammar_cursor_next(&cursor, !at_end(reader)));)
        read_one(reader, &cursor, expected);
}

static void expect_end(const Reader *reader) {
    if (!at_end(reader))
        reader_fail(reader, "the instruction has too many operands");
}

static uint32_t first_weak_operand(const Inst *inst) {
    if (inst->op == SpvOpEntryPoint)
        return ENTRY_POINT_NAME;
    return inst->op == SpvOpLine ? 0 : UINT32_MAX;
}

void read_operands(Reader *reader, Inst *inst, const GrammarEntry *entry) {
    reader->inst = inst;
    reader->inst_end = reader->start + (*reader->start >> SpvWordCountShift);
    reader->next_word = reader->first_operand = reader->inst_end - inst->operand_count;
    reader->first_weak_operand = first_weak_operand(inst);
    inst_zero_operands(inst, 0);
    if (inst->op == SpvOpConstant)
        read_number(reader, inst->type);
    else
        read_listed(reader, entry, 0);
    expect_end(reader);
    if (image_mask_index(inst->op))
        inst_refresh_traits(inst);
}

// The parameters of a name or a decoration, or the targets of a group.
static void read_parameters(Reader *reader, const Annotation *annotation) {
    reader->next_word = reader->first_operand;
    if (annotation->kind == ANNOTATION_NAME) {
        read_string(reader);
    } else if (annotation->kind == SpvDecorationMax) {
        read_listed(reader, grammar_opcode(annotation->op), 1);
    } else {
        const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_DECORATION, annotation->kind);
        if (!entry)
            reader_fail_too_new(reader, "Decoration", annotation->kind);
        read_listed(reader, entry, 0);
    }
    expect_end(reader);
}

void read_annotation_parameters(Reader *reader, Annotation *annotation) {
    reader->first_operand = reader->next_word;
    reader->inst = NULL;
    reader->saw_id = false;
    read_parameters(reader, annotation);
    if (reader->saw_id) {
        annotation->ids = inst_create(reader->module, SpvOpNop, NULL, annotation->word_count);
        reader->inst = annotation->ids;
        reader->first_weak_operand = 0;
        read_parameters(reader, annotation);
    }
}
