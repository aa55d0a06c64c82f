// The values that a trial feeds a shader. Each is a function of the seed and of its place alone.
#pragma once

#include "ir/eval/eval.h"

// What a value that has no parts holds. The first three are the NumberKinds.
typedef enum LeafKind {
    LEAF_BOOL = NUMBER_BOOL,
    LEAF_INT = NUMBER_INT,
    LEAF_FLOAT = NUMBER_FLOAT,
    LEAF_ADDRESS, // a physical pointer
    LEAF_POINTER,
    LEAF_HANDLE, // an image, a sampler or an acceleration structure
    LEAF_OPAQUE,
} LeafKind;

typedef struct Leaf {
    uint8_t kind; // a LeafKind
    uint8_t width;
} Leaf;

#define LEAF_U32 ((Leaf){LEAF_INT, 32})

// What the original module shows of the inputs that would matter to it.
typedef struct Hints {
    VECTOR(uint64_t) ints; // the constants that it compares with
    VECTOR(double) floats;
    bool asks_array_lengths;
    bool has_addresses;
} Hints;

typedef struct Inputs {
    const Hints *hints;
    uint64_t seed;
    bool inexact; // floats may differ a little, so none should sit on a threshold
} Inputs;

// From 0 up to 1.
static inline double hash_fraction(uint64_t hash) {
    return (double)(hash >> 11) * 0x1p-53;
}

Hints hints_gather(Arena *arena, Module *module);

// A seed's low bits are its base. Above them it has up to GENERATION_COUNT fields, and each that is
// not 0 gives new values to some of the places.
enum { BASE_BITS = 24, GENERATION_BITS = 10, GENERATION_COUNT = 4 };

static inline uint64_t seed_base(uint64_t seed) {
    return seed & width_mask(BASE_BITS);
}

// A seed whose inputs are mostly those of `parent`.
uint64_t seed_variant(uint64_t parent, uint32_t choice);

uint64_t inputs_hash(const Inputs *inputs, uint64_t place);

uint64_t inputs_value(const Inputs *inputs, uint64_t place, Leaf leaf);
// How many elements a runtime array has.
uint64_t inputs_array_length(const Inputs *inputs, uint64_t place);
