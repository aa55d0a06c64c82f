// Carries values in local variables.
#pragma once

#include "passes/shared/retype.h"

typedef struct Spiller {
    Retyper retyper;
    InstMap variables; // by the value that each carries
    Inst *start;       // of the body of the function last spilled in
} Spiller;

Spiller spiller_create(Module *module);

// A variable for values of a type, which must be a plain value. It may lack the type's layout, so
// it is written and read through the next two.
Inst *spill_variable_create(Spiller *spiller, Function *function, Inst *type);
void build_spill_store(Spiller *spiller, Builder *builder, Inst *variable, Inst *value);
Inst *build_spill_load(Spiller *spiller, Builder *builder, Inst *variable, Inst *type);

// Loads a value from a variable of its own, which gets it where it is computed. A parameter or a
// constant is stored when the function starts.
Inst *build_reload(Spiller *spiller, Builder *builder, Inst *value);
