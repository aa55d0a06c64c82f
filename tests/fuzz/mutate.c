#include "tests/fuzz/subject.h"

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

void mutate_at_random(Subject *subject) {
    static void (*const mutations[])(Subject *, uint32_t *) = {
        change_operand, change_operand,     change_operand,   change_operand,    change_operand,
        change_operand, change_type,        change_opcode,    change_opcode,     change_length,
        wrap_result,    remove_instruction, copy_instruction, copy_instruction,  split_block,
        add_decoration, change_features,    damage_bytes,     remove_instruction};
    PICK(subject, mutations)(subject, instruction(subject, subject->at));
}

size_t mutate_module(uint32_t *words, size_t count, size_t capacity, uint64_t *random) {
    Subject subject = {.words = words, .count = count, .capacity = capacity, .random = random};
    find_instructions(&subject);
    if (subject.instruction_count) {
        subject.at = below(&subject, subject.instruction_count);
        mutate_at_random(&subject);
    } else if (count) {
        damage_bytes(&subject, NULL);
    }
    return subject.count;
}
