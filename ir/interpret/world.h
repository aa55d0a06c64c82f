// All that lies outside a shader, for one trial: buffers, images, and whatever it puts out. Places
// are named as the host names them, never by id or type.
//
// Memory is sparse. A place gets its first value when it is first read, and suited to the type of
// that read. The original runs first, so a module that reads the same bytes as words still sees
// well-scaled floats. Each side has its own view of what was written.
#pragma once

#include "ir/interpret/inputs.h"
#include "ir/interpret/run.h"

typedef enum Side { SIDE_ORIGINAL, SIDE_CHANGED } Side;

typedef enum Space {
    // Memory, in which a place that is not written keeps its first value.
    SPACE_BUFFER, // major: set, minor: binding
    SPACE_IMAGE,  // the same
    SPACE_PUSH_CONSTANTS,
    SPACE_PHYSICAL,
    SPACE_OTHER, // major: storage class, minor: location
    // Records of what an invocation did. major: the invocation, minor: how many events came before.
    SPACE_OUTPUT,
    SPACE_EVENT,
    SPACE_ENDING,
    // Never compared.
    SPACE_WORKGROUP, // major: the workgroup
    SPACE_BUFFER_SIZE,
    SPACE_INPUT,
    SPACE_FACTS, // what the original did that the changed module is held to
} Space;

// In a buffer or an image, an offset's high bits hold the index into an array of descriptors.
enum { ELEMENT_SHIFT = 44 };
#define OFFSET_MASK (((uint64_t)1 << ELEMENT_SHIFT) - 1)

// In SPACE_OUTPUT, this marks a copy of an output that is handed over, as transform feedback
// captures it. The rest of the offset is its buffer and its place in that.
#define CAPTURED_OUTPUT ((uint64_t)1 << 61)

// Offsets in SPACE_ENDING.
enum {
    ENDING_OPCODE = 0,
    ENDING_EVENT_COUNT = 8,
    ENDING_PER_SAMPLE = 16,
    ENDING_WORKGROUP_SIZE = 24
};

// Where each part of a texel's place lies in its offset. Coordinates wrap.
enum { TEXEL_CHANNEL = 3, TEXEL_X = 5, TEXEL_Y = 19, TEXEL_Z = 31, TEXEL_LEVEL = 39 };

typedef struct Address {
    Space space;
    uint32_t major, minor;
    uint64_t offset; // in bytes
} Address;

// One scalar of a stage's interface. It packs into an offset in SPACE_OUTPUT.
typedef struct PortName {
    uint32_t number; // the location or the built-in
    uint16_t component, vertex;
    bool is_built_in;
    bool is_second; // per patch, or the second source of a blend
} PortName;

uint64_t port_name_pack(PortName name);
PortName port_name_unpack(uint64_t offset);

// Where a stage's outputs go. Those that are handed over are not compared, but fed to the next.
typedef enum Handover {
    HANDOVER_NONE,
    HANDOVER_TO_RASTERIZER,
    HANDOVER_TO_STAGE,
    HANDOVER_PAYLOAD
} Handover;

bool is_handed_over(Handover handover, PortName name);

// Who has used a word since the last barrier, each as an invocation's index plus 1.
typedef struct Touch {
    uint32_t epoch;
    uint16_t writer, reader, atomic_writer;
} Touch;

// Eight aligned bytes. The masks have a bit for each bit.
typedef struct Granule {
    Address address;
    uint64_t initial, known;
    uint64_t data[2], written[2], undefined[2];
    uint8_t float_width[4]; // of the float that the original wrote at each even byte, or 0
    uint32_t sources[2];    // of each word, in the original
    Touch touches[2];
    uint8_t habits; // volatiles.c's
} Granule;

typedef struct World {
    Arena *arena;
    Inputs inputs;
    Handover handover;
    const HostBuffer *buffers; // NULL where all memory is made up
    uint32_t buffer_count;
    VECTOR(Granule *) granules; // in order of first use
    uint32_t runs;
    Granule *latest;
    Granule **table;
    uint32_t table_size;
} World;

Granule *world_granule(World *world, Address address);
Cell world_read(World *world, Side side, Address address, Leaf leaf);
void world_write(World *world, Side side, Address address, Leaf leaf, Cell value);
// Gives a place its first value, unless it has one.
void world_preset(World *world, Address address, Leaf leaf, uint64_t bits);
void world_forget_writes(World *world, Side side);
// A set of hashes, which the original fills.
void world_note_fact(World *world, uint64_t fact);
bool world_has_fact(World *world, uint64_t fact);

// What a granule holds for a side, in at least the bytes that either side wrote.
uint64_t world_final_bits(World *world, Granule *granule, Side side);

const HostBuffer *world_host_buffer(const World *world, Address address);
// The size of the buffer that has a runtime array at `array`. The first to ask decides it.
uint64_t world_buffer_size(World *world, Side side, Address array, uint64_t stride);

// Whether the original left results, beyond how it ended, and at least half of those in memory
// are defined.
bool world_has_results(const World *world);
// Describes the first place where the sides differ; NULL if there is none.
const char *world_difference(World *world, double tolerance);

// For a second run of the original, on the changed side: what differs counts as undefined.
void world_doubt_differences(World *world, double tolerance);
