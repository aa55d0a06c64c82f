// What the grammar asks of a module that uses an opcode or an enumerant: a capability, and a
// version or an extension.
#pragma once

#include "ir/validate/words/checker.h"

// Takes in the capabilities and extensions that the module begins with.
void declare_features(Checker *checker);

static inline bool needs_nothing(const Checker *checker, const GrammarEntry *entry) {
    return !(entry->capability_count | entry->removed_in) && entry->version <= checker->version;
}

Breach require_opcode(Checker *checker, const Instruction *inst, const GrammarEntry *entry);
Breach require_enumerant(Checker *checker, const Instruction *inst, OperandKind kind,
                         const GrammarEntry *entry);

// Whether the module declares an extension that brings it.
bool has_extension_for(const Checker *checker, const GrammarEntry *entry);
// Whether 16-bit numbers are allowed in any storage class.
bool enables_16_bit_storage(const Checker *checker);
