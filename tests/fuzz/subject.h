// A module's words as a mutation sees them, and random choices among its parts.
#pragma once

#include "ir/base/vector.h"
#include "ir/grammar/grammar.h"
#include "tests/fuzz/mutate.h"

enum { MAX_INSTRUCTIONS = 1 << 13, ATTEMPTS = 200 };

typedef struct Subject {
    uint32_t *words;
    size_t count, capacity;
    uint64_t *random;
    uint32_t starts[MAX_INSTRUCTIONS];
    uint32_t instruction_count;
    uint32_t at; // the instruction to change
} Subject;

#define PICK(subject, array) (array)[below(subject, COUNT_OF(array))]

uint32_t below(const Subject *subject, size_t limit);
uint32_t *instruction(const Subject *subject, uint32_t index);
uint32_t length_of(const uint32_t *inst);
uint32_t opcode_of(const uint32_t *inst);
uint32_t first_word(uint32_t opcode, uint32_t length);
uint32_t traits_of(const uint32_t *inst);
uint32_t first_operand_of(const uint32_t *inst);
uint32_t type_of(const uint32_t *inst);
uint32_t result_of(const uint32_t *inst);
void find_instructions(Subject *subject);
// What is past the operands that the grammar lists is taken for an id.
GrammarOperand operand_at(const uint32_t *inst, uint32_t word);
bool holds_id(const uint32_t *inst, uint32_t word);
const uint32_t *definition(const Subject *subject, uint32_t id);
// Mostly one that comes shortly before the instruction, and so is likely to be available there.
const uint32_t *some_definition(const Subject *subject);
// Another id of the same type or, for what has no type, from the same opcode.
uint32_t id_like(const Subject *subject, uint32_t id);
uint32_t edge_value(const Subject *subject);
uint32_t value_for(const Subject *subject, GrammarOperand operand);
// Replaces `removed` words by `count` others, which may be the subject's own if they come earlier.
bool splice(Subject *subject, size_t at, size_t removed, const uint32_t *words, size_t count);
void replace_uses(const Subject *subject, uint32_t id, uint32_t replacement);
uint32_t fresh_id(const Subject *subject);

// mutate.c: one change at or near the instruction `at`.
void mutate_at_random(Subject *subject);
