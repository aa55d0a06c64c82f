#include "ir/interpret/feed.h"

#include "ir/core/entry_points.h"

static void find_emitted_vertices(Feed *feed) {
    VECTOR(uint32_t) events = {0};
    FOR_EACH (Granule, granule, &feed->world->granules) {
        Address address = granule->address;
        uint32_t op = (uint32_t)granule->data[SIDE_ORIGINAL];
        if (address.space == SPACE_EVENT && !address.major && !address.offset &&
            granule->written[SIDE_ORIGINAL] &&
            (op == SpvOpEmitVertex || op == SpvOpEmitStreamVertex))
            PUSH(feed->world->arena, &events, address.minor);
    }
    feed->events = events.items;
    feed->vertex_count = events.count;
}

static Value payload_of(const Machine *machine) {
    for (uint32_t i = FIRST_VARIABLE_OBJECT; i < machine->objects.count; i++) {
        const Object *object = &machine->objects.items[i];
        if (object->storage_class == SpvStorageClassTaskPayloadWorkgroupEXT &&
            object->residence == IN_WORKGROUP)
            return (Value){machine->workgroup_cells + object->first_cell, object->shape};
    }
    return (Value){0};
}

void feed_payload(const Machine *machine) {
    Value to = payload_of(machine), from = machine->launch.feed->payloads[machine->is_changed];
    for (uint32_t i = 0;
         to.shape && from.shape && i < to.shape->cell_count && i < from.shape->cell_count; i++)
        to.cells[i] = from.cells[i];
}

bool feed_start(Feed *feed, const Machine machines[2]) {
    const Machine *original = &machines[SIDE_ORIGINAL];
    *feed = (Feed){.world = original->launch.world,
                   .stage = entry_point_stage(original->entry),
                   .vertex_count = QUAD_SIZE,
                   .payloads = {payload_of(original), payload_of(&machines[SIDE_CHANGED])}};
    uint64_t hash = inputs_hash(&feed->world->inputs, SpvBuiltInPrimitiveId);
    if (feed->stage == STAGE_TESSELLATION_CONTROL)
        feed->vertex_count = original->workgroup_size[0];
    if (feed->stage == STAGE_GEOMETRY)
        find_emitted_vertices(feed);
    if (feed->stage == STAGE_MESH) {
        bool counts = original->stage == SpvExecutionModelMeshEXT;
        uint32_t primitives = counts ? (uint16_t)original->mesh_primitive_count : 1;
        feed->vertex_count = !primitives ? 0
                             : counts    ? (uint16_t)original->mesh_vertex_count
                                         : CORNERS;
        feed->primitive = draw(&hash, primitives);
    }
    if (feed->stage == STAGE_GEOMETRY || feed->stage == STAGE_MESH)
        feed->first_vertex = draw(&hash, feed->vertex_count);
    return feed->vertex_count != 0;
}

bool is_fed(const Machine *machine, const Wire *input) {
    bool is_fragment = machine->stage == SpvExecutionModelFragment;
    return machine->launch.feed &&
           is_handed_over(is_fragment ? HANDOVER_TO_RASTERIZER : HANDOVER_TO_STAGE, input->name);
}

static Cell value_at_vertex(const Machine *machine, const Wire *input, uint32_t corner) {
    const Feed *feed = machine->launch.feed;
    uint32_t vertex = (feed->first_vertex + corner) % feed->vertex_count;
    Address address = {.space = SPACE_OUTPUT};
    PortName name = input->name;
    name.vertex = 0;
    if (input->is_per_primitive)
        name.vertex = (uint16_t)feed->primitive;
    else if (feed->stage == STAGE_GEOMETRY)
        address.minor = feed->events[vertex];
    else if (feed->stage != STAGE_TESSELLATION_CONTROL && feed->stage != STAGE_MESH)
        address.major = vertex;
    else if (!name.is_second)
        name.vertex = (uint16_t)vertex;
    address.offset = port_name_pack(name);
    Side side = machine->is_changed ? SIDE_CHANGED : SIDE_ORIGINAL;
    if (!world_granule(feed->world, address)->written[side])
        return UNDEFINED_CELL;
    return world_read(feed->world, side, address, input->leaf);
}

static bool is_interpolated(const Machine *machine, const Wire *input) {
    return machine->stage == SpvExecutionModelFragment && !input->is_per_vertex &&
           !input->is_per_primitive && input->leaf.kind == LEAF_FLOAT && input->leaf.width < 64 &&
           !(input->interpolation & 1U << SpvDecorationFlat);
}

// Equal corners give exactly their value.
Cell fed_value_at(const Machine *machine, const Wire *input, Weights weights) {
    // A fragment on a corner lets a value that the shader compares with come through.
    bool is_on_corner = machine->launch.world->inputs.recipe->seed % 3 == 2;
    Cell value = value_at_vertex(machine, input, input->name.vertex);
    if (is_on_corner || !is_interpolated(machine, input))
        return value;
    uint32_t width = input->leaf.width;
    double start = float_from_bits(value.bits, width), sum = start;
    for (uint32_t corner = 1; corner < CORNERS; corner++) {
        Cell other = value_at_vertex(machine, input, corner);
        if (other.bits != value.bits)
            sum += weights.towards[corner - 1] / 2 * (float_from_bits(other.bits, width) - start);
        value.undefined |= other.undefined;
        value.sources |= other.sources;
    }
    value.bits = float_to_bits(sum, width);
    return value;
}

// The place follows from the fragment and the way of interpolating, and never from the location.
Cell fed_value(const Machine *machine, const Wire *input) {
    uint64_t hash = inputs_hash(&machine->launch.world->inputs,
                                hash_with(machine->invocation->index, input->interpolation));
    return fed_value_at(machine, input,
                        (Weights){{hash_fraction(hash), hash_fraction(hash_with(hash, 1))}});
}
