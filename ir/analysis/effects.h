// What may be done with an instruction. Passes ask here, and never list opcodes for the purpose.
#pragma once

#include "ir/core/annotations.h"
#include "ir/core/operands.h"

// Whether a load or a store must happen exactly as written: it is Volatile, or takes part in the
// memory model, or its variable or block is Volatile or Coherent.
bool access_is_volatile(const Inst *access);

// The same for all that is done through a pointer.
bool pointer_is_volatile(const Inst *pointer);

// Whether nothing but a store may use it, as for a conversion with a rounding mode in a shader.
static inline bool value_is_store_only(const Inst *value) {
    return value->decorated & DECORATED_OTHER && has_decoration(value, SpvDecorationFPRoundingMode);
}

// Whether it can go when nothing uses its result.
bool inst_is_removable(const Inst *inst);

// Whether its result depends on its operands alone, so that an equal instruction that dominates
// it can stand in for it.
static inline bool inst_is_pure(const Inst *inst) {
    return inst->type && !inst_has(inst, TRAIT_READS | TRAIT_WRITES | TRAIT_OBSERVABLE |
                                             TRAIT_CONVERGENT | TRAIT_BLOCK_BOUND);
}

// Whether it is harmless to run where the program would not have.
bool inst_is_speculatable(const Inst *inst);
// The same for a load, which then also gives the same value anywhere.
bool is_speculatable_load(const Inst *inst);

// Whether it is a built-in that, in some stage, changes while the invocation runs.
bool input_may_change(const Inst *variable);

// Whether nothing can change the memory behind a pointer while the invocation runs.
bool pointer_is_read_only(const Inst *pointer);

// The SpvMemorySemanticsMask bit that orders accesses to a global variable: that of workgroup
// memory, of buffers or of images. 0 for a variable that is not written and shared in those ways.
uint32_t shared_memory_kind(const Inst *variable);

// A load of such memory, which no Volatile forbids to move.
static inline bool is_read_only_load(const Inst *inst) {
    return inst->op == SpvOpLoad && pointer_is_read_only(access_pointer(inst)) &&
           !access_is_volatile(inst);
}
