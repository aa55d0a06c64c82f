// Turns words into instructions, with the rules of the encoding and of the grammar.
#pragma once

#include "ir/validate/words/checker.h"

// Where each id is defined. If ids are sparse it is a hash table, so that its size follows the
// module's and not the bound's.
typedef struct Definitions {
    Instruction **slots;
    uint32_t dense_bound, sparse_mask;
} Definitions;

// Checks the header, and makes the instructions, without their types and operands.
void split_words(Checker *checker, size_t word_count, Definitions *definitions);

static inline Instruction **slot_of(const Definitions *definitions, uint32_t id) {
    if (definitions->dense_bound)
        return &definitions->slots[id < definitions->dense_bound ? id : 0];
    uint32_t at = hash_mix(0, id) & definitions->sparse_mask;
    while (definitions->slots[at] && definitions->slots[at]->id != id)
        at = (at + 1) & definitions->sparse_mask;
    return &definitions->slots[at];
}

// Finds the definitions of an instruction's type and operands. Those before it must be decoded.
Breach decode_instruction(Checker *checker, const Definitions *definitions, Instruction *inst);
