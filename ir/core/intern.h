// The table that makes equal types and constants one instruction.
#pragma once

#include "ir/core/module.h"

// The undecorated global with this operation, type and operands, which is added if it is missing.
Inst *intern(Module *module, SpvOp op, Inst *type, const Word *words, uint32_t count);

// The same where all operands are ids: `first`, unless it is NULL, then the rest.
Inst *intern_with_ids(Module *module, SpvOp op, Inst *type, Inst *first, Inst *const *rest,
                      uint32_t rest_count);

// The instruction that `intern` gives for an existing global: itself, or an equal one.
Inst *intern_existing(Inst *global);

// Empties the table of constants. The caller must pass each to intern_existing, in order.
void intern_constants_anew(Module *module);

// Must follow edits to the operands or types of existing types and constants.
void intern_forget_all(Module *module);

// Whether each entry still lies where its operands say.
bool intern_tables_are_current(const Module *module);
