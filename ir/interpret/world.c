#include "ir/interpret/world.h"

enum { GRANULE_BYTES = 8 };

uint64_t port_name_pack(PortName name) {
    return (uint64_t)name.is_built_in << 60 | (uint64_t)name.is_second << 59 |
           (uint64_t)(name.number & 0xFFFFFF) << 35 | (uint64_t)name.vertex << 19 |
           (uint64_t)name.component << 3;
}

PortName port_name_unpack(uint64_t offset) {
    return (PortName){.number = offset >> 35 & 0xFFFFFF,
                      .component = (uint16_t)(offset >> 3),
                      .vertex = (uint16_t)(offset >> 19),
                      .is_built_in = offset >> 60 & 1,
                      .is_second = offset >> 59 & 1};
}

bool is_handed_over(Handover handover, PortName name) {
    if (!name.is_built_in)
        return handover != HANDOVER_NONE;
    return handover == HANDOVER_TO_STAGE &&
           (name.number == SpvBuiltInPosition || name.number == SpvBuiltInPointSize ||
            name.number == SpvBuiltInClipDistance || name.number == SpvBuiltInCullDistance);
}

static uint64_t address_hash(Address address) {
    uint64_t space = ((uint64_t)address.major << 32 | address.minor) * 0x2545F4914F6CDD1D;
    return hash_with(space + ((uint64_t)address.space << 56), address.offset);
}

static bool is_same_address(const Address *a, Address b) {
    return a->offset == b.offset && a->space == b.space && a->major == b.major &&
           a->minor == b.minor;
}

static Granule **table_entry(const World *world, Address address) {
    for (uint64_t at = address_hash(address);; at++) {
        Granule **entry = &world->table[at & (world->table_size - 1)];
        if (!*entry || is_same_address(&(*entry)->address, address))
            return entry;
    }
}

Granule *world_granule(World *world, Address address) {
    address.offset -= address.offset % GRANULE_BYTES;
    if (world->latest && is_same_address(&world->latest->address, address))
        return world->latest;
    if (2 * world->granules.count >= world->table_size) {
        world->table_size = world->table_size ? 4 * world->table_size : 256;
        world->table = NEW_ARRAY(world->arena, Granule *, world->table_size);
        FOR_EACH (Granule, granule, &world->granules)
            *table_entry(world, granule->address) = granule;
    }
    Granule **entry = table_entry(world, address);
    if (!*entry) {
        *entry = NEW(world->arena, Granule);
        (*entry)->address = address;
        PUSH(world->arena, &world->granules, *entry);
    }
    return world->latest = *entry;
}

static uint32_t leaf_bytes(Leaf leaf) {
    return (leaf.width + 7U) / 8;
}

static bool straddles(Address address, Leaf leaf) {
    return address.offset % GRANULE_BYTES + leaf_bytes(leaf) > GRANULE_BYTES;
}

static uint32_t shift_of(Address address) {
    return (uint32_t)(address.offset % GRANULE_BYTES) * 8;
}

static uint64_t mask_of(Address address, Leaf leaf) {
    return width_mask(8 * leaf_bytes(leaf)) << shift_of(address);
}

static uint64_t blend(uint64_t base, uint64_t over, uint64_t mask) {
    return (base & ~mask) | (over & mask);
}

const HostBuffer *world_host_buffer(const World *world, Address address) {
    for (uint32_t i = 0; i < world->buffer_count; i++) {
        const HostBuffer *buffer = &world->buffers[i];
        if (buffer->is_push_constants
                ? address.space == SPACE_PUSH_CONSTANTS
                : address.space == SPACE_BUFFER && buffer->set == address.major &&
                      buffer->binding == address.minor)
            return buffer;
    }
    return NULL;
}

static Cell first_value(const World *world, Address address, Leaf leaf) {
    const HostBuffer *buffer = world_host_buffer(world, address);
    if (!buffer)
        return inputs_value(&world->inputs, address_hash(address), leaf,
                            address.space == SPACE_PUSH_CONSTANTS ? ROLE_PARAMETER : ROLE_DATA);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < leaf_bytes(leaf) && address.offset + i < buffer->size; i++)
        bits |= (uint64_t)((const uint8_t *)buffer->data)[address.offset + i] << 8 * i;
    return (Cell){.bits = bits};
}

static void granule_preset(Granule *granule, Address address, Leaf leaf, uint64_t bits) {
    uint64_t missing = mask_of(address, leaf) & ~granule->known;
    granule->initial |= bits << shift_of(address) & missing;
    granule->known |= missing;
}

void world_preset(World *world, Address address, Leaf leaf, uint64_t bits) {
    granule_preset(world_granule(world, address), address, leaf, bits);
}

static Cell read_bytewise(World *world, Side side, Address address, Leaf leaf) {
    Cell value = {0};
    for (uint32_t i = 0; i < leaf_bytes(leaf); i++, address.offset++) {
        Cell byte = world_read(world, side, address, (Leaf){LEAF_INT, 8});
        value.bits |= byte.bits << 8 * i;
        value.undefined |= byte.undefined;
    }
    return value;
}

Cell world_read(World *world, Side side, Address address, Leaf leaf) {
    if (straddles(address, leaf))
        return read_bytewise(world, side, address, leaf);
    Granule *granule = world_granule(world, address);
    uint64_t mask = mask_of(address, leaf);
    uint64_t unwritten = mask & ~granule->written[side];
    uint32_t *sources = &granule->sources[shift_of(address) / 32];
    if (unwritten & ~granule->known) {
        Cell first = first_value(world, address, leaf);
        granule_preset(granule, address, leaf, first.bits);
        *sources |= first.sources;
    }
    uint64_t bits = blend(granule->data[side], granule->initial, unwritten);
    return (Cell){.bits = (bits & mask) >> shift_of(address),
                  .sources = *sources,
                  .undefined = (granule->undefined[side] & mask) ||
                               (unwritten && address.space == SPACE_WORKGROUP)};
}

void world_write(World *world, Side side, Address address, Leaf leaf, Cell value) {
    value.bits &= width_mask(leaf.width);
    if (straddles(address, leaf)) {
        for (uint32_t i = 0; i < leaf_bytes(leaf); i++, address.offset++, value.bits >>= 8)
            world_write(world, side, address, (Leaf){LEAF_INT, 8}, value);
        return;
    }
    Granule *granule = world_granule(world, address);
    uint64_t mask = mask_of(address, leaf);
    uint32_t shift = shift_of(address);
    granule->data[side] = blend(granule->data[side], value.bits << shift, mask);
    granule->undefined[side] = blend(granule->undefined[side], value.undefined ? mask : 0, mask);
    granule->written[side] |= mask;
    if (side == SIDE_CHANGED)
        return;
    granule->float_width[shift / 16] = leaf.kind == LEAF_FLOAT && shift % 16 == 0 ? leaf.width : 0;
    granule->sources[shift / 32] = value.sources;
}

void world_forget_writes(World *world, Side side) {
    FOR_EACH (Granule, granule, &world->granules)
        granule->written[side] = granule->undefined[side] = 0;
}

static Granule *fact_granule(World *world, uint64_t fact) {
    return world_granule(world, (Address){.space = SPACE_FACTS, .offset = fact * GRANULE_BYTES});
}

void world_note_fact(World *world, uint64_t fact) {
    fact_granule(world, fact)->known = UINT64_MAX;
}

bool world_has_fact(World *world, uint64_t fact) {
    return fact_granule(world, fact)->known;
}

uint64_t world_final_bits(World *world, Granule *granule, Side side) {
    uint64_t written_by_other = granule->written[!side] & ~granule->written[side];
    if (written_by_other & ~granule->known)
        granule_preset(granule, granule->address, (Leaf){LEAF_INT, 64},
                       inputs_hash(&world->inputs, address_hash(granule->address)));
    return blend(granule->initial, granule->data[side], granule->written[side]);
}

uint64_t world_buffer_size(World *world, Side side, Address array, uint64_t stride) {
    const HostBuffer *buffer = world_host_buffer(world, array);
    if (buffer)
        return buffer->size;
    Address key = {SPACE_BUFFER_SIZE, array.major, array.minor, array.offset & ~OFFSET_MASK};
    Granule *granule = world_granule(world, key);
    if (!granule->known) {
        uint64_t length = inputs_array_length(&world->inputs, address_hash(key), stride);
        uint64_t size = ((array.offset & OFFSET_MASK) + length * stride + 3) & ~(uint64_t)3;
        // If the original never asked, the size must not stand in the way of what it did.
        granule->initial = side == SIDE_ORIGINAL && size < OFFSET_MASK ? size : UINT32_MAX - 3;
        granule->known = UINT64_MAX;
    }
    return granule->initial;
}
