// A let is a second name for a value or a pointer: a copy, an access chain with no indices, or a
// phi or select with one distinct input.
#pragma once

#include "ir/core/module.h"

// Replaces a let by its source, which takes over its NonUniform.
void let_replace(Inst *let, Inst *source);

// Whether the source may stand wherever the let does.
bool let_is_replaceable(const Inst *let, const Inst *source);

typedef enum LetKinds { ALL_LETS, POINTER_LETS } LetKinds;

// Goes through any depth, and returns whether there were any.
bool module_replace_lets(Module *module, LetKinds kinds);
