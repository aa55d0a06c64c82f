// The inputs or the outputs of an entry point, taken apart into scalars and vectors, with the lanes
// of each that are read and written. Results are in the scratch arena.
#pragma once

#include "ir/analysis/stages.h"

enum { MAX_VARYING_LANES = 4, MAX_VARYING_LOCATION = 1 << 16 };

typedef struct InterfaceVariable InterfaceVariable;

// A variable without its per-vertex array, or a member, element or column of that. A leaf is a
// scalar, a vector, or a built-in of any type.
typedef struct Varying {
    Port port;
    InterfaceVariable *owner;
    struct Varying *parts;
    uint32_t part_count;
    uint32_t first_leaf, leaf_count; // among those of the interface
    uint32_t read, written;          // of a leaf: a bit for each lane
} Varying;

// A load, a store or an InterpolateAt, or in an irregular variable whatever else takes a pointer.
typedef struct VaryingAccess {
    Inst *inst;
    Varying *part; // the innermost that constant indices lead to
    Inst *vertex;  // the index into the per-vertex array; NULL for all of it, or if there is none
    uint32_t lane; // of a leaf, or ALL_LANES
} VaryingAccess;

#define ALL_LANES UINT32_MAX

struct InterfaceVariable {
    Inst *variable;
    uint32_t index; // in the interface
    Varying whole;
    VECTOR(VaryingAccess) accesses;
    bool is_per_vertex;
    bool is_indexed;   // by a value that is not constant, other than for the vertex
    bool is_shared;    // with another entry point
    bool is_irregular; // it is shared, or has another use than those three
};

typedef struct Interface {
    Inst *entry;
    VECTOR(InterfaceVariable *) variables;
    VECTOR(Varying *) leaves;
    bool has_open_length; // a specialization constant sizes an array, and its default was taken
    const char *obstacle; // NULL, or why the locations cannot be told. Nothing else then counts.
} Interface;

Interface interface_of(Inst *entry, SpvStorageClass storage_class);

static inline bool varying_is_built_in(const Varying *varying) {
    return varying->port.built_in != SpvBuiltInMax;
}

static inline uint32_t varying_lane_count(const Varying *leaf) {
    return type_lane_count(leaf->port.type);
}

static inline uint32_t varying_all_lanes(const Varying *leaf) {
    return (1U << varying_lane_count(leaf)) - 1;
}

static inline bool varying_has(const Varying *varying, SpvDecoration kind) {
    return port_decoration(&varying->port, kind) != NULL;
}

static inline bool access_has_all_vertices(const VaryingAccess *access) {
    return access->part->owner->is_per_vertex && !access->vertex;
}

// As the source would name it, such as "lights[1].colour". NULL if it has no name.
const char *varying_name(const Varying *varying);

#define FOR_EACH_LEAF(leaf, interface, varying)                                                    \
    for (Varying **leaf##_at = (interface)->leaves.items + (varying)->first_leaf,                  \
                 **leaf##_end = leaf##_at + (varying)->leaf_count, *leaf = NULL;                   \
         leaf##_at != leaf##_end && (leaf = *leaf##_at, true); leaf##_at++)
