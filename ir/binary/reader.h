// Turns words of either byte order into a module.
#pragma once

#include "ir/core/module.h"

// Fails the context, with the place and the cause, unless:
// - every instruction has the operands that the grammar lists, and every id is defined once;
// - every result type is a type, and types refer only to earlier globals or to forward-declared
//   pointers, no deeper than MAX_TYPE_DEPTH;
// - sections come in order, functions end, and each block has one terminator, last;
// - a merge stands just before a branch, and both name labels of their own function.
// That is enough for function_cfg and for the writer. All else is the verifier's to check.
// The module does not refer to `words` afterwards.
Module *read_module(Context *context, const uint32_t *words, size_t word_count);
