// Carries values in local variables.
#pragma once

#include "passes/shared/retype.h"

typedef struct Spiller {
    Retyper retyper;
    InstMap variables; // by the value that each carries
    Inst *start;       // of the body of the function last spilled in
} Spiller;

Spiller spiller_create(Module *module);

bool can_spill(const Inst *value);

// Loads a value from a variable of its own, which gets it where it is computed. A parameter or a
// constant is stored when the function starts.
Inst *build_reload(Spiller *spiller, Builder *builder, Inst *value);

// Replaces each phi that can be spilled by a variable, which the predecessors store to.
// Returns whether there were any.
bool spill_block_phis(Spiller *spiller, Block *block);
