#include "tests/fuzz/subject.h"

uint32_t below(const Subject *subject, size_t limit) {
    return random_below(subject->random, limit);
}

uint32_t *instruction(const Subject *subject, uint32_t index) {
    return subject->words + subject->starts[index];
}

uint32_t length_of(const uint32_t *inst) {
    return inst[0] >> SpvWordCountShift;
}

uint32_t opcode_of(const uint32_t *inst) {
    return inst[0] & SpvOpCodeMask;
}

uint32_t first_word(uint32_t opcode, uint32_t length) {
    return length << SpvWordCountShift | opcode;
}

uint32_t traits_of(const uint32_t *inst) {
    return grammar_opcode(opcode_of(inst))->traits;
}

uint32_t first_operand_of(const uint32_t *inst) {
    return words_before_operands(traits_of(inst));
}

uint32_t type_of(const uint32_t *inst) {
    return traits_of(inst) & TRAIT_HAS_TYPE ? inst[1] : 0;
}

uint32_t result_of(const uint32_t *inst) {
    return traits_of(inst) & TRAIT_HAS_RESULT ? inst[first_operand_of(inst) - 1] : 0;
}

void find_instructions(Subject *subject) {
    size_t at = HEADER_WORDS;
    while (at < subject->count && subject->instruction_count < MAX_INSTRUCTIONS) {
        const uint32_t *inst = subject->words + at;
        if (!grammar_opcode(opcode_of(inst)) || length_of(inst) < first_operand_of(inst) ||
            length_of(inst) > subject->count - at)
            return;
        subject->starts[subject->instruction_count++] = (uint32_t)at;
        at += length_of(inst);
    }
}

GrammarOperand operand_at(const uint32_t *inst, uint32_t word) {
    const GrammarEntry *entry = grammar_opcode(opcode_of(inst));
    for (uint32_t i = 0, at = first_operand_of(inst); i < entry->operand_count; i++, at++) {
        GrammarOperand operand = grammar_operands[entry->first_operand + i];
        if (at == word || operand.quantifier == QUANTIFIER_ANY || operand.form == FORM_STRING)
            return operand;
    }
    return (GrammarOperand){.form = FORM_ID};
}

bool holds_id(const uint32_t *inst, uint32_t word) {
    OperandForm form = operand_at(inst, word).form;
    return form == FORM_ID || form == FORM_ID_ID_PAIR || (form == FORM_CASE_PAIR && word % 2 == 0);
}

const uint32_t *definition(const Subject *subject, uint32_t id) {
    for (uint32_t i = 0; i < subject->instruction_count; i++)
        if (result_of(instruction(subject, i)) == id)
            return instruction(subject, i);
    return NULL;
}

const uint32_t *some_definition(const Subject *subject) {
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t index = below(subject, subject->instruction_count);
        if (subject->at && below(subject, 8))
            index = subject->at - 1 - below(subject, 1 + below(subject, subject->at));
        if (result_of(instruction(subject, index)))
            return instruction(subject, index);
    }
    return instruction(subject, 0);
}

uint32_t id_like(const Subject *subject, uint32_t id) {
    const uint32_t *old = definition(subject, id);
    for (uint32_t attempt = 0; old && attempt < ATTEMPTS; attempt++) {
        const uint32_t *other = some_definition(subject);
        if (other != old &&
            (type_of(old) ? type_of(other) == type_of(old) : opcode_of(other) == opcode_of(old)))
            return result_of(other);
    }
    return result_of(some_definition(subject));
}

uint32_t edge_value(const Subject *subject) {
    static const uint32_t edges[] = {8,          16,         31,         32,         64,
                                     255,        4096,       0xFFFF,     0x10000,    0x3F800000,
                                     0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    return below(subject, 2) ? below(subject, 6) : PICK(subject, edges);
}

uint32_t value_for(const Subject *subject, GrammarOperand operand) {
    if (operand.form == FORM_EXT_NUMBER || operand.form == FORM_EMBEDDED_OPCODE)
        return below(subject, operand.form == FORM_EXT_NUMBER ? 108 : SpvOpBitCount);
    if (operand.form == FORM_BIT_ENUM)
        return below(subject, 2) << below(subject, 8);
    if (operand.form != FORM_VALUE_ENUM)
        return edge_value(subject);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t value = below(subject, attempt % 4 == 1 ? 6200 : 72);
        if (grammar_enumerant(operand.kind, value))
            return value;
    }
    return 0;
}

bool splice(Subject *subject, size_t at, size_t removed, const uint32_t *words, size_t count) {
    if (subject->count - removed + count > subject->capacity)
        return false;
    memmove(subject->words + at + count, subject->words + at + removed,
            (subject->count - at - removed) * sizeof(uint32_t));
    if (count)
        memmove(subject->words + at, words, count * sizeof(uint32_t));
    subject->count += count - removed;
    return true;
}

void replace_uses(const Subject *subject, uint32_t id, uint32_t replacement) {
    for (uint32_t i = subject->at + 1; i < subject->instruction_count; i++) {
        uint32_t *inst = instruction(subject, i);
        for (uint32_t word = first_operand_of(inst); word < length_of(inst); word++)
            if (inst[word] == id && holds_id(inst, word))
                inst[word] = replacement;
    }
}

uint32_t fresh_id(const Subject *subject) {
    return subject->words[HEADER_BOUND]++;
}
