// Names each scalar of a stage's inputs and outputs by location and component, or by built-in, so
// that it does not matter how they are grouped into variables.
#include "ir/interpret/machine.h"

#include "ir/core/annotations.h"
#include "ir/core/constants.h"
#include "ir/interpret/feed.h"

// Those that have no location are numbered from here.
enum { FIRST_UNPLACED_LOCATION = 1 << 20, MAX_PORTS = 1 << 18 };

typedef struct Walk {
    Machine *machine;
    uint32_t object;
    bool is_output, is_per_vertex;
    uint16_t vertex;
    uint32_t cell;
    PortName last; // of the scalar before
} Walk;

static uint64_t capture_of(const Walk *walk, const Port *port) {
    if (!walk->is_output || !walk->machine->links_outputs || !port_is_captured(port))
        return 0;
    const Annotation *buffer = port_decoration(port, SpvDecorationXfbBuffer);
    uint64_t place = (buffer ? buffer->words[0] % 256 << 16 : 0) |
                     (uint16_t)port_decoration(port, SpvDecorationOffset)->words[0];
    return CAPTURED_OUTPUT | (place * MAX_PORTS + walk->cell) * sizeof(uint64_t);
}

static void walk_vector(Walk *walk, const Port *port, const Shape *shape) {
    Machine *machine = walk->machine;
    WireVector *wires = walk->is_output ? &machine->outputs : &machine->inputs;
    const Annotation *index = port_decoration(port, SpvDecorationIndex);
    bool is_built_in = port->built_in != SpvBuiltInMax;
    PortName name = {is_built_in ? (uint32_t)port->built_in : port->location,
                     (uint16_t)port->component, walk->vertex, is_built_in,
                     (index && index->words[0]) || port_decoration(port, SpvDecorationPatch)};
    // The elements of a built-in array are its components.
    if (is_built_in && walk->last.is_built_in && walk->last.number == name.number)
        name.component = walk->last.component + 1;
    bool is_per_primitive = port_decoration(port, SpvDecorationPerPrimitiveEXT) ||
                            (port->built_in >= SpvBuiltInPrimitivePointIndicesEXT &&
                             port->built_in <= SpvBuiltInPrimitiveTriangleIndicesEXT);
    uint32_t step = shape->leaf.width == 64 && !is_built_in ? 2 : 1;
    for (uint32_t lane = 0; lane < shape->cell_count; lane++, name.component += step) {
        if (name.component >= 4 && !is_built_in) {
            name.number++;
            name.component = 0;
        }
        if (wires->count == MAX_PORTS)
            machine_stop(machine, OUTCOME_UNSUPPORTED, "its interface is too large");
        walk->last = name;
        PUSH(machine->arena, wires,
             (Wire){port_origin(machine, name, walk->is_output), shape->leaf, walk->object,
                    walk->cell, port_interpolation(port), is_per_primitive, walk->is_per_vertex,
                    capture_of(walk, port)});
        walk->cell++;
    }
}

// Front ends declare these two in every vertex block. A module has them only if it names them.
static bool is_unnamed_distance(const Walk *walk, const Port *port) {
    if (!walk->is_output || port->member == NO_MEMBER || port->holder->op != SpvOpTypeStruct ||
        (port->built_in != SpvBuiltInClipDistance && port->built_in != SpvBuiltInCullDistance))
        return false;
    const Inst *variable = walk->machine->objects.items[walk->object].variable;
    if (variable->op != SpvOpVariable || variable_initializer(variable))
        return false;
    uint32_t depth = variable_is_per_vertex(walk->machine->stage, variable);
    FOR_EACH_USE (use, variable) {
        uint32_t member = 0;
        if (!is_access_chain(use->user) || chain_index_count(use->user) <= depth ||
            !constant_index(chain_index(use->user, depth), &member) || member == port->member)
            return false;
    }
    return true;
}

static void walk_port(Walk *walk, const Port *port, const Shape *shape) {
    if (is_unnamed_distance(walk, port)) {
        walk->cell += shape->cell_count;
        return;
    }
    if (shape->is_leaf || shape->type->op == SpvOpTypeVector) {
        walk_vector(walk, port, shape);
        return;
    }
    Port part;
    for (uint32_t i = 0; i < shape->length && shape->cell_count; i++) {
        part = port_part(&walk->machine->layouts, port, i ? &part : NULL, i);
        walk_port(walk, &part, shape_part(shape, i));
    }
}

// A kernel's parameters and the outputs of some old shaders are told apart only by their order.
static uint32_t default_location(const Object *object, bool is_output) {
    const Inst *variable = object->variable;
    const Inst *type = type_without_arrays(object->shape->type);
    uint32_t location = FIRST_UNPLACED_LOCATION;
    if (any_member_has_decoration(type, SpvDecorationLocation) ||
        any_member_has_decoration(type, SpvDecorationBuiltIn))
        return location;
    for (const Inst *other = variable->block->first; other && other != variable;
         other = other->next)
        if (other->op == SpvOpFunctionParameter ||
            (is_output && is_variable_in(other, SpvStorageClassOutput)))
            location += 1 << 12;
    return location;
}

void interface_add(Machine *machine, uint32_t index, bool is_output) {
    const Object *object = &machine->objects.items[index];
    bool is_per_vertex = variable_is_per_vertex(machine->stage, object->variable);
    const Shape *shape = is_per_vertex ? object->shape->element : object->shape;
    Port port = port_of(object->variable, (Inst *)shape->type);
    if (port.location == NO_LOCATION && port.built_in == SpvBuiltInMax)
        port.location = default_location(object, is_output);
    Walk walk = {.machine = machine,
                 .object = index,
                 .is_output = is_output,
                 .is_per_vertex = is_per_vertex};
    for (uint32_t vertex = 0;
         vertex < (is_per_vertex ? object->shape->length : 1) && shape->cell_count; vertex++) {
        walk.vertex = (uint16_t)vertex;
        walk.last = (PortName){0};
        walk_port(&walk, &port, shape);
    }
}

static Cell input_value(const Machine *machine, const Wire *port) {
    PortName name = port->name;
    if (is_fed(machine, port))
        return fed_value(machine, port);
    if (name.is_built_in && !name.vertex)
        return built_in_value(machine, (SpvBuiltIn)name.number, name.component, port->leaf);
    // Invocations that form a workgroup share their inputs.
    uint32_t owner = machine->workgroup_size[0] ? 0 : machine->invocation->index;
    uint64_t place = hash_with(owner, port_name_pack(name));
    // Flat overrules the other decorations, and is implied for all but narrow floats.
    if (machine->stage == SpvExecutionModelFragment && port->leaf.kind == LEAF_FLOAT &&
        port->leaf.width < 64 && !(port->interpolation & 1U << SpvDecorationFlat))
        place = hash_with(place, port->interpolation);
    // Through the world, so that a module that takes the bits as another type gets the same ones.
    Address address = {
        .space = SPACE_INPUT, .minor = port->leaf.width, .offset = place * sizeof(uint64_t)};
    return world_read(machine->launch.world, SIDE_ORIGINAL, address, port->leaf);
}

static Cell *port_cell(Machine *machine, const Wire *port) {
    return &object_value(machine, &machine->objects.items[port->object]).cells[port->cell];
}

void interface_fill_inputs(Machine *machine) {
    machine_spend(machine, 8 * (uint64_t)machine->inputs.count);
    for (uint32_t i = 0; i < machine->inputs.count; i++) {
        const Wire *port = &machine->inputs.items[i];
        *port_cell(machine, port) = input_value(machine, port);
    }
}

static bool is_consumed(const Machine *machine, const Wire *port) {
    PortName name = port->name;
    if (name.is_built_in && name.number == SpvBuiltInPointSize &&
        is_assumed(machine, ASSUME_UNIT_POINT_SIZE))
        return false;
    if (name.is_built_in && name.number == SpvBuiltInClipDistance &&
        is_assumed(machine, ASSUME_NO_CLIPPING))
        return false;
    if (machine->stage == SpvExecutionModelMeshEXT)
        return name.vertex < (port->is_per_primitive ? machine->mesh_primitive_count
                                                     : machine->mesh_vertex_count);
    return machine->stage != SpvExecutionModelTessellationControl || !name.is_built_in ||
           (name.number != SpvBuiltInLayer && name.number != SpvBuiltInViewportIndex);
}

void interface_record_outputs(Machine *machine, Residence residence, uint32_t event) {
    for (uint32_t i = 0; i < machine->outputs.count; i++) {
        const Wire *port = &machine->outputs.items[i];
        if (machine->objects.items[port->object].residence != residence ||
            !is_consumed(machine, port))
            continue;
        Cell *cell = port_cell(machine, port);
        Address address = {SPACE_OUTPUT, machine->invocation->index, event,
                           port_name_pack(port->name)};
        machine_spend(machine, 1);
        // A module that has no PointSize draws points of size 1.
        if (port->name.is_built_in && port->name.number == SpvBuiltInPointSize)
            world_preset(machine->launch.world, address, port->leaf, float_to_bits(1, 32));
        if (port->name.is_built_in && port->name.number == SpvBuiltInClipDistance &&
            clips_in_fragments(machine))
            world_preset(machine->launch.world, address, port->leaf, 0);
        world_write(machine->launch.world, machine->side, address, port->leaf, *cell);
        address.offset = port->capture;
        if (port->capture)
            world_write(machine->launch.world, machine->side, address, port->leaf, *cell);
        // Emitting a vertex leaves the outputs undefined.
        cell->undefined = true;
    }
}
