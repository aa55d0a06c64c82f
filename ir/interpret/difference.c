// Finds and words the first difference between what the two sides left in the world.
#include "ir/base/bits.h"
#include "ir/base/exact.h"
#include "ir/interpret/world.h"

#include <inttypes.h>
#include <math.h>

static bool floats_agree(double original, double changed, double tolerance) {
    if (tolerance == 0)
        return isnan(original) && isnan(changed);
    // Whatever allows a tolerance also allows assuming that results are finite.
    return !isfinite(original) || fabs(original - changed) <= tolerance * fmax(fabs(original), 1);
}

static bool is_record(Space space) {
    return space == SPACE_OUTPUT || space == SPACE_EVENT || space == SPACE_ENDING;
}

static bool is_new_output(const Granule *granule) {
    return granule->address.space == SPACE_OUTPUT && !granule->written[SIDE_ORIGINAL] &&
           !granule->undefined[SIDE_ORIGINAL] &&
           granule->written[SIDE_CHANGED] & ~granule->undefined[SIDE_CHANGED];
}

// It does not where it only spells out what a missing output means, or pads a location.
static bool new_output_matters(World *world, const Granule *granule) {
    Address address = granule->address;
    PortName name = port_name_unpack(address.offset);
    double value = float_from_bits(granule->data[SIDE_CHANGED], 32);
    if (!name.is_built_in) {
        for (name.component = 0; name.component < 4; name.component++) {
            address.offset = port_name_pack(name);
            if (world_granule(world, address)->written[SIDE_ORIGINAL])
                return false;
        }
        return true;
    }
    switch (name.number) {
    case SpvBuiltInPosition: return false;
    case SpvBuiltInPointSize: return value != 1;
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance: return value < 0;
    default: return true;
    }
}

static uint64_t differing_bits(World *world, Granule *granule, double tolerance) {
    uint64_t original = world_final_bits(world, granule, SIDE_ORIGINAL);
    uint64_t changed = world_final_bits(world, granule, SIDE_CHANGED);
    uint64_t differing = (original ^ changed) & ~granule->undefined[SIDE_ORIGINAL];
    if (is_new_output(granule))
        return new_output_matters(world, granule) ? granule->written[SIDE_CHANGED] : 0;
    if (is_record(granule->address.space))
        differing &= granule->written[SIDE_ORIGINAL];
    for (uint32_t shift = 0; differing && shift < 64; shift += 16) {
        uint32_t width = granule->float_width[shift / 16];
        if (width && floats_agree(float_from_bits(original >> shift, width),
                                  float_from_bits(changed >> shift, width), tolerance))
            differing &= ~(width_mask(width) << shift);
    }
    return differing;
}

static const char *describe_output(Arena *arena, Address address) {
    if (address.offset & CAPTURED_OUTPUT)
        return "a value that transform feedback captures";
    PortName name = port_name_unpack(address.offset);
    const char *text =
        name.is_built_in
            ? arena_format(arena, "output %s", enumerant_name(OPERAND_KIND_BUILT_IN, name.number))
            : arena_format(arena, "output location %u", name.number);
    text = arena_format(arena, "%s, component %u", text, name.component);
    if (name.vertex)
        text = arena_format(arena, "%s of vertex %u", text, name.vertex);
    return address.minor ? arena_format(arena, "%s, at event %u", text, address.minor) : text;
}

static const char *describe_descriptor(Arena *arena, Address address) {
    const char *text = arena_format(arena, "set %u, binding %u", address.major, address.minor);
    uint64_t element = address.offset >> ELEMENT_SHIFT;
    return element ? arena_format(arena, "%s, element %" PRIu64, text, element) : text;
}

static unsigned texel_field(uint64_t offset, uint32_t first, uint32_t end) {
    return (unsigned)(offset >> first & width_mask(end - first));
}

static const char *describe_place(Arena *arena, Address address) {
    uint64_t offset = address.offset;
    switch (address.space) {
    case SPACE_BUFFER:
        return arena_format(arena, "byte %" PRIu64 " of the buffer at %s", offset & OFFSET_MASK,
                            describe_descriptor(arena, address));
    case SPACE_IMAGE:
        return arena_format(
            arena, "channel %u of texel (%u, %u, %u) of the image at %s",
            texel_field(offset, TEXEL_CHANNEL, TEXEL_X), texel_field(offset, TEXEL_X, TEXEL_Y),
            texel_field(offset, TEXEL_Y, TEXEL_Z), texel_field(offset, TEXEL_Z, TEXEL_LEVEL),
            describe_descriptor(arena, address));
    case SPACE_OTHER:
        return arena_format(arena, "offset %" PRIu64 " of %s", offset,
                            enumerant_name(OPERAND_KIND_STORAGE_CLASS, address.major));
    case SPACE_OUTPUT: return describe_output(arena, address);
    case SPACE_EVENT:
        return offset
                   ? arena_format(arena, "value %" PRIu64 " of event %u", offset / 8, address.minor)
                   : arena_format(arena, "event %u", address.minor);
    case SPACE_ENDING:
        return offset == ENDING_OPCODE        ? "the invocation's end"
               : offset == ENDING_EVENT_COUNT ? "the number of events"
               : offset == ENDING_PER_SAMPLE  ? "running for each sample"
                                              : "the workgroup's size";
    default: return arena_format(arena, "address 0x%" PRIx64, offset);
    }
}

static const char *describe_value(World *world, Granule *granule, Side side, uint32_t shift) {
    Space space = granule->address.space;
    if (is_record(space) && !granule->written[side])
        return "missing";
    if (granule->undefined[side] >> shift & 1)
        return "undefined";
    uint64_t bits = world_final_bits(world, granule, side) >> shift;
    uint32_t width = granule->float_width[shift / 16];
    if (width)
        return float_to_text(NEW_ARRAY(world->arena, char, FLOAT_TEXT_BYTES),
                             float_from_bits(bits, width), width == 64 ? 17 : 9);
    if (is_record(space) && space != SPACE_OUTPUT && granule->address.offset == 0)
        return opcode_name((uint16_t)bits);
    if (!(granule->written[side] >> shift & UINT32_MAX))
        return "not written";
    bits &= (granule->written[side] | granule->written[!side]) >> shift & UINT32_MAX;
    return arena_format(world->arena, bits < 0x10000 ? "%" PRIu64 : "0x%08" PRIx64, bits);
}

// Where the float, or else the word, that holds a bit begins.
static uint32_t value_start(const Granule *granule, uint32_t bit) {
    for (uint32_t shift = 0; shift <= bit; shift += 16)
        if (bit < shift + granule->float_width[shift / 16])
            return shift;
    return granule->float_width[bit / 32 * 2] ? bit / 16 * 16 : bit / 32 * 32;
}

bool world_has_results(const World *world) {
    uint64_t written = 0, defined = 0;
    FOR_EACH (Granule, granule, &world->granules) {
        uint64_t bits = granule->address.space < SPACE_ENDING ? granule->written[SIDE_ORIGINAL] : 0;
        if (!is_record(granule->address.space))
            written += count_set_bits(bits);
        defined += count_set_bits(bits & ~granule->undefined[SIDE_ORIGINAL]);
    }
    return defined && 2 * defined >= written;
}

static bool is_compared(const World *world, Address address) {
    if (address.space != SPACE_OUTPUT || address.offset & CAPTURED_OUTPUT)
        return address.space < SPACE_WORKGROUP;
    return !is_handed_over(world->handover, port_name_unpack(address.offset));
}

const char *world_difference(World *world, double tolerance) {
    FOR_EACH (Granule, granule, &world->granules) {
        if (!is_compared(world, granule->address))
            continue;
        uint64_t differing = differing_bits(world, granule, tolerance);
        if (!differing)
            continue;
        uint32_t shift = value_start(granule, lowest_set_bit(differing));
        Address address = granule->address;
        if (!is_record(address.space))
            address.offset += shift / 8;
        const char *original = describe_value(world, granule, SIDE_ORIGINAL, shift);
        const char *changed = describe_value(world, granule, SIDE_CHANGED, shift);
        return arena_format(world->arena, "%s was %s, and is now %s",
                            describe_place(world->arena, address), original, changed);
    }
    return NULL;
}

void world_doubt_differences(World *world, double tolerance) {
    FOR_EACH (Granule, granule, &world->granules) {
        if (granule->address.space >= SPACE_WORKGROUP)
            continue;
        uint64_t differing =
            differing_bits(world, granule, tolerance) | granule->undefined[SIDE_CHANGED];
        // A float of 64 bits goes as a whole, and anything else by words.
        if (differing & UINT32_MAX || (differing && granule->float_width[0] == 64))
            granule->undefined[SIDE_ORIGINAL] |= UINT32_MAX;
        if (differing >> 32 || (differing && granule->float_width[0] == 64))
            granule->undefined[SIDE_ORIGINAL] |= ~(uint64_t)UINT32_MAX;
    }
}
