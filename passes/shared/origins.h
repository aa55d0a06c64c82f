// Ties loaded values to the places that they came from.
#pragma once

#include "ir/analysis/pointers.h"
#include "ir/core/builder.h"

// The place that a value was loaded from, through extracts and copies. No root if it was not.
PointerPath value_origin(Inst *value);

// Has each extract from a load, and from those in turn, be a load of its own at the same place.
// Loads that this leaves unused go. They must have no memory operands.
void load_split_by_extracts(Inst *load);

// A pointer along a path, marked NonUniform if the path is.
Inst *build_path(Builder *builder, PointerPath path);

// The indices of `tail` after those of `head`.
PointerPath path_append(PointerPath head, PointerPath tail);

// Removes the chains from a variable that nothing uses.
void remove_unused_chains(Inst *variable);
