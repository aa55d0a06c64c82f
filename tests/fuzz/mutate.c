#include "tests/fuzz/mutate.h"

#include "ir/base/vector.h"
#include "ir/grammar/grammar.h"

enum { MAX_INSTRUCTIONS = 1 << 13, ATTEMPTS = 200 };

typedef struct Subject {
    uint32_t *words;
    size_t count, capacity;
    uint64_t *random;
    uint32_t starts[MAX_INSTRUCTIONS];
    uint32_t instruction_count;
    uint32_t at; // the instruction to change
} Subject;

uint32_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

static uint32_t below(const Subject *subject, size_t limit) {
    return random_below(subject->random, limit);
}

#define PICK(subject, array) (array)[below(subject, COUNT_OF(array))]

static uint32_t *instruction(const Subject *subject, uint32_t index) {
    return subject->words + subject->starts[index];
}

static uint32_t length_of(const uint32_t *inst) {
    return inst[0] >> SpvWordCountShift;
}

static uint32_t opcode_of(const uint32_t *inst) {
    return inst[0] & SpvOpCodeMask;
}

static uint32_t first_word(uint32_t opcode, uint32_t length) {
    return length << SpvWordCountShift | opcode;
}

static uint32_t traits_of(const uint32_t *inst) {
    return grammar_opcode(opcode_of(inst))->traits;
}

static uint32_t first_operand_of(const uint32_t *inst) {
    return 1 + !!(traits_of(inst) & TRAIT_HAS_TYPE) + !!(traits_of(inst) & TRAIT_HAS_RESULT);
}

static uint32_t type_of(const uint32_t *inst) {
    return traits_of(inst) & TRAIT_HAS_TYPE ? inst[1] : 0;
}

static uint32_t result_of(const uint32_t *inst) {
    return traits_of(inst) & TRAIT_HAS_RESULT ? inst[first_operand_of(inst) - 1] : 0;
}

static void find_instructions(Subject *subject) {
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

// What is past the operands that the grammar lists is taken for an id.
static GrammarOperand operand_at(const uint32_t *inst, uint32_t word) {
    const GrammarEntry *entry = grammar_opcode(opcode_of(inst));
    for (uint32_t i = 0, at = first_operand_of(inst); i < entry->operand_count; i++, at++) {
        GrammarOperand operand = grammar_operands[entry->first_operand + i];
        if (at == word || operand.quantifier == QUANTIFIER_ANY || operand.form == FORM_STRING)
            return operand;
    }
    return (GrammarOperand){.form = FORM_ID};
}

static bool holds_id(const uint32_t *inst, uint32_t word) {
    OperandForm form = operand_at(inst, word).form;
    return form == FORM_ID || form == FORM_ID_ID_PAIR || (form == FORM_CASE_PAIR && word % 2 == 0);
}

static const uint32_t *definition(const Subject *subject, uint32_t id) {
    for (uint32_t i = 0; i < subject->instruction_count; i++)
        if (result_of(instruction(subject, i)) == id)
            return instruction(subject, i);
    return NULL;
}

// Mostly one that comes shortly before the instruction, and so is likely to be available there.
static const uint32_t *some_definition(const Subject *subject) {
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t index = below(subject, subject->instruction_count);
        if (subject->at && below(subject, 8))
            index = subject->at - 1 - below(subject, 1 + below(subject, subject->at));
        if (result_of(instruction(subject, index)))
            return instruction(subject, index);
    }
    return instruction(subject, 0);
}

// Another id of the same type or, for what has no type, from the same opcode.
static uint32_t id_like(const Subject *subject, uint32_t id) {
    const uint32_t *old = definition(subject, id);
    for (uint32_t attempt = 0; old && attempt < ATTEMPTS; attempt++) {
        const uint32_t *other = some_definition(subject);
        if (other != old &&
            (type_of(old) ? type_of(other) == type_of(old) : opcode_of(other) == opcode_of(old)))
            return result_of(other);
    }
    return result_of(some_definition(subject));
}

static uint32_t edge_value(const Subject *subject) {
    static const uint32_t edges[] = {8,          16,         31,         32,         64,
                                     255,        4096,       0xFFFF,     0x10000,    0x3F800000,
                                     0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    return below(subject, 2) ? below(subject, 6) : PICK(subject, edges);
}

static uint32_t value_for(const Subject *subject, GrammarOperand operand) {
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

// Replaces `removed` words by `count` others, which may be the subject's own if they come earlier.
static bool splice(Subject *subject, size_t at, size_t removed, const uint32_t *words,
                   size_t count) {
    if (subject->count - removed + count > subject->capacity)
        return false;
    memmove(subject->words + at + count, subject->words + at + removed,
            (subject->count - at - removed) * sizeof(uint32_t));
    if (count)
        memmove(subject->words + at, words, count * sizeof(uint32_t));
    subject->count += count - removed;
    return true;
}

static void replace_uses(const Subject *subject, uint32_t id, uint32_t replacement) {
    for (uint32_t i = subject->at + 1; i < subject->instruction_count; i++) {
        uint32_t *inst = instruction(subject, i);
        for (uint32_t word = first_operand_of(inst); word < length_of(inst); word++)
            if (inst[word] == id && holds_id(inst, word))
                inst[word] = replacement;
    }
}

static uint32_t fresh_id(const Subject *subject) {
    return subject->words[HEADER_BOUND]++;
}

// The mutations

static void change_operand(Subject *subject, uint32_t *inst) {
    uint32_t word =
        first_operand_of(inst) + below(subject, length_of(inst) - first_operand_of(inst));
    if (word == length_of(inst))
        return;
    if (!holds_id(inst, word))
        inst[word] = value_for(subject, operand_at(inst, word));
    else
        inst[word] =
            below(subject, 6) ? id_like(subject, inst[word]) : result_of(some_definition(subject));
}

static void change_type(Subject *subject, uint32_t *inst) {
    if (type_of(inst))
        inst[1] = id_like(subject, below(subject, 2) ? inst[1] : type_of(some_definition(subject)));
}

static void change_opcode(Subject *subject, uint32_t *inst) {
    const uint32_t shape = TRAIT_HAS_TYPE | TRAIT_HAS_RESULT | TRAIT_TERMINATOR;
    const GrammarEntry *old = grammar_opcode(opcode_of(inst));
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t opcode = below(subject, 2) ? old->value + below(subject, 25) - 12
                                            : below(subject, GRAMMAR_OPCODE_LIMIT);
        const GrammarEntry *entry = grammar_opcode(opcode);
        if (entry && entry != old && entry->usual.ids == old->usual.ids &&
            (entry->traits & shape) == (old->traits & shape)) {
            inst[0] = first_word(opcode, length_of(inst));
            return;
        }
    }
}

static void change_length(Subject *subject, uint32_t *inst) {
    uint32_t length = length_of(inst);
    size_t end = subject->starts[subject->at] + length;
    uint32_t extra = holds_id(inst, length) ? id_like(subject, inst[length - 1])
                                            : value_for(subject, operand_at(inst, length));
    if (length > 1 && below(subject, 2) && splice(subject, end - 1, 1, NULL, 0))
        inst[0] = first_word(opcode_of(inst), length - 1);
    else if (splice(subject, end, 0, &extra, 1))
        inst[0] = first_word(opcode_of(inst), length + 1);
}

static void remove_instruction(Subject *subject, uint32_t *inst) {
    if (result_of(inst))
        replace_uses(subject, result_of(inst), id_like(subject, result_of(inst)));
    splice(subject, subject->starts[subject->at], length_of(inst), NULL, 0);
}

// Puts a copy of this instruction, or of an earlier one, after it. The copy may take over its uses.
static void copy_instruction(Subject *subject, uint32_t *inst) {
    const uint32_t *original =
        instruction(subject, subject->at - below(subject, 1 + below(subject, subject->at)));
    uint32_t *copy = inst + length_of(inst);
    uint32_t id = fresh_id(subject);
    if (result_of(original) && below(subject, 2))
        replace_uses(subject, result_of(original), id);
    if (splice(subject, (size_t)(copy - subject->words), 0, original, length_of(original)) &&
        result_of(copy))
        copy[first_operand_of(copy) - 1] = id;
}

// Has the later uses of a value go through a new instruction.
static void wrap_result(Subject *subject, uint32_t *inst) {
    static const uint32_t wrappers[][2] = {
        {SpvOpCopyObject, 4},   {SpvOpAccessChain, 4}, {SpvOpBitcast, 4}, {SpvOpUndef, 3},
        {SpvOpConstantNull, 3}, {SpvOpIAdd, 5},        {SpvOpFMul, 5},    {SpvOpSelect, 6}};
    if (!type_of(inst))
        return;
    const uint32_t *wrapper = PICK(subject, wrappers);
    uint32_t words[] = {first_word(wrapper[0], wrapper[1]),
                        type_of(inst),
                        fresh_id(subject),
                        result_of(inst),
                        0,
                        result_of(inst)};
    words[4] = id_like(subject, result_of(inst));
    if (wrapper[0] == SpvOpSelect)
        words[3] = result_of(some_definition(subject));
    replace_uses(subject, result_of(inst), words[2]);
    splice(subject, subject->starts[subject->at] + length_of(inst), 0, words, wrapper[1]);
}

// Ends the block before this instruction, with a branch to the rest or with a way out.
static void split_block(Subject *subject, uint32_t *inst) {
    static const uint32_t exits[] = {SpvOpReturn, SpvOpKill, SpvOpUnreachable};
    uint32_t label = fresh_id(subject);
    uint32_t words[] = {first_word(SpvOpBranch, 2), label, first_word(SpvOpLabel, 2), label};
    size_t skipped = below(subject, 2);
    if (skipped)
        words[1] = first_word(PICK(subject, exits), 1);
    splice(subject, (size_t)(inst - subject->words), 0, words + skipped, COUNT_OF(words) - skipped);
}

static void add_decoration(Subject *subject, uint32_t *inst) {
    uint32_t kind =
        value_for(subject, (GrammarOperand){FORM_VALUE_ENUM, 0, OPERAND_KIND_DECORATION});
    uint32_t words[] = {0, result_of(inst), kind, 0, 0};
    uint32_t length = 3;
    if (opcode_of(inst) == SpvOpTypeStruct && below(subject, 2)) {
        words[2] = below(subject, length_of(inst) - 2);
        words[length++] = kind;
    }
    uint32_t opcode = length == 3 ? SpvOpDecorate : SpvOpMemberDecorate;
    if (grammar_enumerant(OPERAND_KIND_DECORATION, kind)->operand_count)
        words[length++] = edge_value(subject);
    words[0] = first_word(opcode, length);
    uint32_t first_type = 0;
    while (first_type < subject->at && !(traits_of(instruction(subject, first_type)) & TRAIT_TYPE))
        first_type++;
    splice(subject, subject->starts[first_type], 0, words, length);
}

static void change_features(Subject *subject, uint32_t *inst) {
    (void)inst;
    uint32_t words[] = {
        first_word(SpvOpCapability, 2),
        value_for(subject, (GrammarOperand){FORM_VALUE_ENUM, 0, OPERAND_KIND_CAPABILITY})};
    if (below(subject, 2))
        subject->words[HEADER_VERSION] = 1 << 16 | below(subject, 7) << 8;
    else
        splice(subject, HEADER_WORDS, 0, words, COUNT_OF(words));
}

static void damage_bytes(Subject *subject, uint32_t *inst) {
    (void)inst;
    uint32_t at = below(subject, subject->count);
    switch (below(subject, 4)) {
    case 0: subject->count = at; break;
    case 1: subject->words[at] = edge_value(subject); break;
    default: subject->words[at] ^= 1U << below(subject, 32);
    }
}

size_t mutate_module(uint32_t *words, size_t count, size_t capacity, uint64_t *random) {
    static void (*const mutations[])(Subject *, uint32_t *) = {
        change_operand, change_operand,     change_operand,   change_operand,    change_operand,
        change_operand, change_type,        change_opcode,    change_opcode,     change_length,
        wrap_result,    remove_instruction, copy_instruction, copy_instruction,  split_block,
        add_decoration, change_features,    damage_bytes,     remove_instruction};
    Subject subject = {.words = words, .count = count, .capacity = capacity, .random = random};
    find_instructions(&subject);
    if (subject.instruction_count) {
        subject.at = below(&subject, subject.instruction_count);
        PICK(&subject, mutations)(&subject, instruction(&subject, subject.at));
    } else if (count) {
        damage_bytes(&subject, NULL);
    }
    return subject.count;
}
