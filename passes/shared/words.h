// Reads and writes numbers of any width in a buffer that is seen as plain 32-bit words.
#pragma once

#include "passes/shared/accesses.h"

enum { WORD_BYTES = 4, WORD_VECTOR_BYTES = 16 };

// A buffer, or an array of them, whose struct has one member: an array of words, or of 4-vectors
// of them.
typedef struct WordBuffer {
    Inst *variable;
    Inst *const *descriptor; // the indices that pick one buffer of an array
    uint32_t descriptor_count;
    bool non_uniform;
    uint32_t element_bytes; // WORD_BYTES or WORD_VECTOR_BYTES
    MemoryOperands operands;
} WordBuffer;

// The offset `dynamic * unit + bytes`. The unit is a power of two, kept as large as the strides
// allow, so that most addresses need no shift. A zeroed one is the start of the buffer.
typedef struct Address {
    Inst *dynamic; // a 32-bit unsigned value, or NULL
    uint32_t unit;
    uint32_t bytes;
} Address;

static inline Address address_plus(Address address, uint32_t bytes) {
    address.bytes += bytes;
    return address;
}

Address build_address_step(Builder *builder, const WordBuffer *buffer, Address address, Inst *index,
                           uint32_t stride);

// The address divided by a power of two.
Inst *build_address_quotient(Builder *builder, Address address, uint32_t divisor);

// The indices start at the buffer's struct.
Inst *build_buffer_pointer(Builder *builder, const WordBuffer *buffer, Inst *const *indices,
                           uint32_t count);
// To the word that holds the byte.
Inst *build_word_pointer(Builder *builder, const WordBuffer *buffer, Address address);

// `type` is a scalar, a vector whose components lie `stride` bytes apart, or a physical pointer.
Inst *build_words_load(Builder *builder, const WordBuffer *buffer, Address address, Inst *type,
                       uint32_t stride);
// Changes no byte but the value's own. For part of a word, that takes atomics.
void build_words_store(Builder *builder, const WordBuffer *buffer, Address address, Inst *value,
                       uint32_t stride);

// Between a physical pointer and a vector of two words, the low one first.
bool module_can_split_pointers(const Module *module);
Inst *build_pointer_from_words(Builder *builder, Inst *type, Inst *words);
