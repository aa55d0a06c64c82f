// What passes have changed that the host program must follow. Reflection reports it, and the
// comparison of two modules goes by it. However many passes move a thing, its record leads back to
// the input.
#pragma once

#include "ir/analysis/resources.h"
#include "ir/eval/constant_values.h"
#include "ir/host/assumptions.h"

#define NOT_AN_ELEMENT UINT32_MAX

typedef enum ResourceSource {
    SOURCE_DESCRIPTOR,
    SOURCE_PUSH_CONSTANTS,  // a uniform buffer with the same bytes
    SOURCE_DRAW_PARAMETERS, // a uniform buffer with a 32-bit word for each DrawParameter
} ResourceSource;

typedef enum DrawParameter {
    DRAW_BASE_VERTEX,
    DRAW_BASE_INSTANCE,
    DRAW_INDEX,
    DRAW_VIEW_INDEX,
    DRAW_PARAMETER_COUNT,
} DrawParameter;

// How a resource differs from the descriptor that it stands for.
enum {
    VIEW_OF_COMBINED = 1 << 0,        // the image or the sampler of a combined image sampler
    VIEW_FOR_COMPARING = 1 << 1,      // a second binding, for depth comparisons
    VIEW_FOR_SAMPLING = 1 << 2,       // a second binding, for all but depth comparisons
    VIEW_OF_ATTACHMENT = 1 << 3,      // an input attachment as a texture
    VIEW_OF_CUBE = 1 << 4,            // a storage cube as a 2D array
    VIEW_OF_STORAGE = 1 << 5,         // a storage image as a texture
    VIEW_WITH_MORE_CHANNELS = 1 << 6, // a storage image in a wider format
};

// A member of a buffer that a pass has added, as the host must fill it.
typedef struct AddedMember {
    const char *name; // may be NULL
    uint32_t offset, size;
    uint32_t array_stride, matrix_stride; // 0 where there is none
    bool row_major;
} AddedMember;

typedef struct ResourceOrigin {
    Inst *variable; // its decorations say where it is now; it may have been removed since
    ResourceSource source;
    Slot slot;        // in the input, for SOURCE_DESCRIPTOR
    uint32_t element; // of the input's array, with its dimensions flattened; or NOT_AN_ELEMENT
    uint32_t assumed_length;   // what the user gave for an unsized array; otherwise 0
    uint32_t attachment_index; // with VIEW_OF_ATTACHMENT
    uint32_t channel_count;    // in the input, with VIEW_WITH_MORE_CHANNELS
    unsigned views;
    bool is_set_apart; // a sampler that --split-samplers has placed, and must not move again
    VECTOR(AddedMember) members; // unless it is a SOURCE_DESCRIPTOR
} ResourceOrigin;

typedef struct LocationMove {
    bool is_output;
    uint32_t old_location, location;
} LocationMove;

enum { LOCATION_COMPONENTS = 4 };

// Clip distances that pass between stages as ordinary values, filling locations from this one on.
typedef struct ClipVaryings {
    uint32_t count, location;
} ClipVaryings;

static inline uint32_t clip_location_count(ClipVaryings clip) {
    return (clip.count + LOCATION_COMPONENTS - 1) / LOCATION_COMPONENTS;
}

typedef struct RenamedEntry {
    SpvExecutionModel model;
    const char *old_name, *name;
} RenamedEntry;

typedef struct FrozenConstant {
    uint32_t spec_id;
    const char *name; // may be NULL
    const Inst *type;
    uint64_t bits;
} FrozenConstant;

struct HostChanges {
    VECTOR(ResourceOrigin *) resources;
    VECTOR(ResourceOrigin *) by_variable; // by Inst.index
    VECTOR(LocationMove) locations;
    VECTOR(RenamedEntry) entry_points;
    ClipVaryings clip_varyings;
    VECTOR(FrozenConstant) frozen;
    VECTOR(PinnedConstant) defaults; // new ones, of constants that stay open
    bool is_for_webgpu;              // --check-target=webgpu has found no obstacle
    bool lowers_precision;
    bool kills_demote;     // the consumer is relied on to keep a killed fragment as a helper
    uint32_t assumptions;  // the ASSUME_* bits that a rewrite has relied on
    unsigned assumed_zero; // a bit for each DrawParameter
};

// Made on first use.
HostChanges *module_host_changes(Module *module);

// NULL for a resource that no pass has touched.
ResourceOrigin *resource_origin_find(const Inst *variable);
// A copy of the record, or what it would start as.
ResourceOrigin resource_origin(const Inst *variable);
// The record, which is started from where the variable is now if there is none.
ResourceOrigin *resource_origin_of(Inst *variable);
// Starts the record of a new variable that stands for part or all of `whole`.
ResourceOrigin *resource_origin_inherit(Inst *part, Inst *whole);
// Every change to a set or a binding goes through this.
void resource_move(Inst *variable, Slot slot);

// Records a uniform buffer that the host must now supply, with the members that it has so far.
void resource_note_added(Inst *variable, ResourceSource source);

// For the output read back as another module. `changes` may be NULL, and so may the result.
const ResourceOrigin *host_changes_at(const HostChanges *changes, Slot slot, bool is_sampler);
// Of an entry point of the input or the output, the name that it has in the input.
const char *host_changes_old_name(const HostChanges *changes, const Inst *entry);
uint32_t host_changes_old_location(const HostChanges *changes, bool is_output, uint32_t location);

// Comes just before a scalar specialization constant is fixed at the value that it has.
void host_changes_note_frozen(const Inst *constant);
// Comes after one that has a SpecId got a new default.
void host_changes_note_default(const Inst *constant);

SpvBuiltIn draw_parameter_built_in(DrawParameter parameter);
// DRAW_PARAMETER_COUNT for any other built-in.
DrawParameter draw_parameter_of(SpvBuiltIn built_in);
// Such as "base_vertex".
const char *draw_parameter_name(DrawParameter parameter);
