// The lists of what the validator knows. A feature joins one only with all of its rules.
// Opcodes are listed in rules/operations.def, and decorations in details.h.
#pragma once

#include "ir/validate/words/checker.h"

// Bits of FPFastMathMode that older headers name otherwise, or lack.
enum { ALLOW_CONTRACT = 0x10000, ALLOW_REASSOCIATION = 0x20000, ALLOW_TRANSFORM = 0x40000 };

bool extension_is_covered(const char *name);
bool enumerant_is_covered(OperandKind kind, const GrammarEntry *entry);

// The stages that may have an execution mode; 0 if it is not covered.
Stages stages_of_mode(uint32_t mode);

// Where a set's name ends in a number, `version` gets that.
InstructionSet instruction_set_named(const char *name, uint32_t *version);

static inline bool lacks_what_transform_implies(uint32_t mask) {
    return mask & ALLOW_TRANSFORM && (~mask & (ALLOW_CONTRACT | ALLOW_REASSOCIATION));
}

#define TRANSFORM_BREACH "fast-math-transform: AllowTransform needs AllowContract and AllowReassoc"
