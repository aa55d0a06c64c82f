// The generated tables that only grammar.c reads.
#pragma once

#include "ir/grammar/grammar.h"

// A run of grammar_entries, sorted by value. Aliases follow the first name of their value.
typedef struct GrammarRange {
    uint16_t first, count;
    uint32_t name;
    uint8_t places[GRAMMAR_INDEXED_VALUES]; // of the small values, from 1; 0 if there is none
} GrammarRange;

extern const GrammarRange grammar_kinds[OPERAND_KIND_COUNT];
extern const GrammarRange grammar_ext_sets[EXT_SET_OTHER + 1];
extern const uint16_t grammar_capabilities[];
extern const uint32_t grammar_extensions[];
extern const char grammar_text[];
