// Whether words are a valid module. It judges the words alone, and shares no code with the reader.
#pragma once

#include "ir/base/context.h"
#include "ir/base/vector.h"
#include "ir/validate/rules.h"

typedef enum Validity {
    VALIDITY_VALID,
    VALIDITY_INVALID,
    VALIDITY_UNDECIDED, // the module has something whose rules are not all known
} Validity;

typedef struct Finding {
    uint32_t ordinal; // of the instruction, counted from 1; 0 for the module as a whole
    const char *message;
    const char *rule; // the name of the rule that is broken; NULL for an undecided module
} Finding;

enum { MAX_FINDINGS = 20 };

typedef struct Judgement {
    Validity validity;
    bool is_decoded;          // every instruction fits the grammar
    VECTOR(Finding) findings; // in the module's order; for an undecided one, the first reason
} Judgement;

// Takes any words, in the host's byte order. The findings are in the context's lasting arena.
Judgement judge_words(Context *context, const ValidatorRules *rules, const uint32_t *words,
                      size_t word_count);
