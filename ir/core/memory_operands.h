// The memory operands of a load or a store: a mask and its parameters.
#pragma once

#include "ir/core/builder.h"

typedef struct MemoryOperands {
    uint32_t mask;
    uint32_t alignment;
    Inst *scope; // to make the pointer available or visible in
} MemoryOperands;

MemoryOperands memory_operands(const Inst *access);
// These leave out what only the other kind of access may have.
Inst *set_memory_operands(Inst *access, MemoryOperands operands);
Inst *build_load_with(Builder *builder, Inst *pointer, MemoryOperands operands);
Inst *build_store_with(Builder *builder, Inst *pointer, Inst *value, MemoryOperands operands);

enum { COPY_TARGET, COPY_SOURCE };

static inline bool is_copy_of_memory(const Inst *inst) {
    return inst->op == SpvOpCopyMemory || inst->op == SpvOpCopyMemorySized;
}

static inline bool can_split_copy(const Inst *copy) {
    return copy->op == SpvOpCopyMemory && pointer_pointee(operand(copy, COPY_SOURCE));
}

// Of an OpCopyMemory or an OpCopyMemorySized.
void copy_operands(const Inst *copy, MemoryOperands *for_target, MemoryOperands *for_source);
// Gives such a copy one set of operands, which is as strict as both.
void set_copy_operands(Inst *copy, MemoryOperands for_target, MemoryOperands for_source);
// Replaces an OpCopyMemory from a typed pointer by a load and a store, and returns the store.
Inst *split_copy(Inst *copy);
