// The values that a trial feeds a shader. Each is a function of the recipe and of its place alone.
#pragma once

#include "ir/eval/eval.h"
#include "ir/interpret/hints.h"
#include "ir/interpret/recipe.h"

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

// One scalar, pointer or handle. Values and variables are runs of these.
typedef struct Cell {
    uint64_t bits; // those past the leaf's width mean nothing
    union {
        uint32_t object;  // that a pointer points into; for a sampled image, a hash of its sampler
        uint32_t sources; // of a number: a bit for each group of Draws that it depends on
    };
    // A pointer's matrix stride. For a boolean, how far its numbers are from the other answer.
    uint32_t detail : 29;
    uint32_t row_major : 1;
    uint32_t is_volatile : 1;
    uint32_t undefined : 1;
} Cell;

enum { MAX_DETAIL = (1 << 29) - 1, FLOAT_DISTANCE_SCALE = 1024 };

// An input that a trial has read.
typedef struct Draw {
    uint64_t bits;
    uint32_t place;
    Leaf leaf;
    uint8_t source; // the bit that stands for it
    bool is_parameter;
} Draw;

// Parameters steer a whole dispatch: push and specialization constants, and how it is launched.
typedef enum Role { ROLE_DATA, ROLE_PARAMETER } Role;

enum { MAX_DRAWS_IN_ROLE = 64 };

typedef struct Draws {
    Draw items[2 * MAX_DRAWS_IN_ROLE];
    uint32_t count, parameter_count;
} Draws;

typedef struct Inputs {
    const Hints *hints;
    const Recipe *recipe;
    Draws *draws; // gets the first that are read; may be NULL
    bool inexact; // floats may differ a little, so none should sit on a threshold
} Inputs;

// From 0 up to 1.
static inline double hash_fraction(uint64_t hash) {
    return (double)(hash >> 11) * 0x1p-53;
}

// Takes a choice among `count` out of a hash.
static inline uint32_t draw(uint64_t *hash, uint32_t count) {
    *hash = hash_with(*hash, count);
    return (uint32_t)((*hash >> 32) * count >> 32);
}

static inline uint64_t inputs_hash(const Inputs *inputs, uint64_t place) {
    return hash_with(hash_with(0, inputs->recipe->seed), place);
}

uint64_t hinted_int(const Hints *hints, uint64_t hash);
uint64_t hinted_size(const Hints *hints, uint64_t hash);

Cell inputs_value(const Inputs *inputs, uint64_t place, Leaf leaf, Role role);
// The same for a place whose value the caller has made up. A pin prevails.
Cell inputs_offer(const Inputs *inputs, uint64_t place, Leaf leaf, Role role, uint64_t bits);
// A value for a specialization constant.
Cell inputs_constant(const Inputs *inputs, uint32_t spec_id, Leaf leaf, uint64_t by_default);
// Spreads a number from 0 to 1 over the range that the trial's textures have.
double inputs_texel(const Inputs *inputs, double unit);
// How many elements a runtime array has.
uint64_t inputs_array_length(const Inputs *inputs, uint64_t place, uint64_t stride);
