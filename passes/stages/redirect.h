// The part of rewiring that makes the new variables, and the accesses to them.
#pragma once

#include "passes/stages/rewiring.h"

// What its variable's initializer gives a leaf, at every vertex. NULL if that is no plain constant.
Inst *initial_value(const Varying *leaf);

void create_wire_variables(Rewiring *rewiring, const Varying *output);
// Stores the lanes that are kept to the new outputs, before the old store.
void repeat_store(Rewiring *rewiring, const VaryingAccess *access);
// Replaces a load or an InterpolateAt.
void redirect_read(Rewiring *rewiring, const VaryingAccess *access);
