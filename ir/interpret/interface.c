// Names each scalar of a stage's inputs and outputs by location and component, or by built-in, so
// that it does not matter how they are grouped into variables.
#include "ir/interpret/machine.h"

#include "ir/core/annotations.h"

// Those that have no location are numbered from here.
enum { FIRST_UNPLACED_LOCATION = 1 << 20, MAX_PORTS = 1 << 18 };

typedef struct Walk {
    Machine *machine;
    uint32_t object;
    bool is_output;
    uint32_t cell;
    PortName name; // of the next scalar
    uint32_t interpolation;
    bool is_per_primitive;
} Walk;

static void add_port(Walk *walk, PortName name, Leaf leaf) {
    Machine *machine = walk->machine;
    PortVector *ports = walk->is_output ? &machine->outputs : &machine->inputs;
    if (ports->count == MAX_PORTS)
        machine_stop(machine, OUTCOME_UNSUPPORTED, "its interface is too large");
    Port port = {port_origin(machine, name, walk->is_output),
                 leaf,
                 walk->object,
                 walk->cell++,
                 walk->interpolation,
                 walk->is_per_primitive};
    PUSH(machine->arena, ports, port);
}

static void walk_vector(Walk *walk, const Shape *shape) {
    PortName name = walk->name;
    uint32_t step = shape->leaf.width == 64 && !name.is_built_in ? 2 : 1;
    for (uint32_t lane = 0; lane < shape->cell_count; lane++, name.component += step) {
        if (name.component >= 4 && !name.is_built_in) {
            name.number++;
            name.component = 0;
        }
        add_port(walk, name, shape->leaf);
    }
    if (name.is_built_in)
        walk->name.component = name.component;
    else
        walk->name.number = name.number + 1;
}

static void apply_decorations(Walk *walk, const Inst *target, uint32_t member) {
    PortName *name = &walk->name;
    FOR_EACH_ANNOTATION (annotation, target) {
        if (annotation->member != member)
            continue;
        uint32_t value = annotation->word_count ? annotation->words[0] : 0;
        switch (annotation->kind) {
        case SpvDecorationBuiltIn:
            name->is_built_in = true;
            name->number = value;
            walk->is_per_primitive |= value >= SpvBuiltInPrimitivePointIndicesEXT &&
                                      value <= SpvBuiltInPrimitiveTriangleIndicesEXT;
            break;
        case SpvDecorationPerPrimitiveEXT: walk->is_per_primitive = true; break;
        case SpvDecorationLocation:
            if (!name->is_built_in)
                name->number = value;
            break;
        case SpvDecorationComponent: name->component = (uint16_t)value; break;
        case SpvDecorationIndex: name->is_second = value != 0; break;
        case SpvDecorationFlat:
        case SpvDecorationNoPerspective:
        case SpvDecorationCentroid:
        case SpvDecorationSample: walk->interpolation |= 1U << annotation->kind; break;
        case SpvDecorationPatch: name->is_second = true; break;
        default: break;
        }
    }
}

static void walk_shape(Walk *walk, const Shape *shape) {
    if (shape->is_leaf || shape->type->op == SpvOpTypeVector) {
        walk_vector(walk, shape);
        return;
    }
    PortName outer = walk->name;
    uint32_t interpolation = walk->interpolation;
    for (uint32_t i = 0; i < shape->length && shape->cell_count; i++) {
        if (shape->members && !outer.is_built_in) {
            walk->name.component = 0;
            walk->name.is_built_in = false;
            walk->interpolation = interpolation;
            apply_decorations(walk, shape->type, i);
        }
        PortName first = walk->name;
        walk_shape(walk, shape_part(shape, i));
        // A built-in among the members takes up no location.
        if (first.is_built_in && !outer.is_built_in)
            walk->name.number = outer.number;
        outer.number = walk->name.number;
    }
}

// Whether the outermost array has an element for each vertex or primitive.
static bool is_per_vertex(const Walk *walk, const Object *object) {
    const Shape *shape = object->shape;
    if (!type_is_array(shape->type) || walk->name.is_second ||
        any_member_has_decoration(shape->element->type, SpvDecorationPatch))
        return false;
    switch (walk->machine->stage) {
    case SpvExecutionModelTessellationControl: return true;
    case SpvExecutionModelTessellationEvaluation:
    case SpvExecutionModelGeometry: return !walk->is_output;
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelMeshNV: return walk->is_output;
    default: return has_decoration(object->variable, SpvDecorationPerVertexKHR);
    }
}

// A kernel's parameters and the outputs of some old shaders are told apart only by their order.
static uint32_t default_location(const Object *object, bool is_output) {
    const Inst *variable = object->variable;
    const Inst *type = object->shape->type;
    while (type_is_array(type))
        type = type_element(type, 0);
    uint32_t location = FIRST_UNPLACED_LOCATION;
    if (has_decoration(variable, SpvDecorationLocation) ||
        has_decoration(variable, SpvDecorationBuiltIn) ||
        any_member_has_decoration(type, SpvDecorationLocation) ||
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
    Walk walk = {machine, index, is_output,
                 .name = {.number = default_location(object, is_output)}};
    apply_decorations(&walk, object->variable, NO_MEMBER);
    if (!is_per_vertex(&walk, object)) {
        walk_shape(&walk, object->shape);
        return;
    }
    PortName first = walk.name;
    for (uint32_t vertex = 0; vertex < object->shape->length && object->shape->cell_count;
         vertex++) {
        walk.name = first;
        walk.name.vertex = (uint16_t)vertex;
        walk_shape(&walk, object->shape->element);
    }
}

static uint64_t input_value(const Machine *machine, const Port *port) {
    PortName name = port->name;
    if (name.is_built_in && !name.vertex)
        return built_in_value(machine, (SpvBuiltIn)name.number, name.component, port->leaf);
    // Invocations that form a workgroup share their inputs.
    uint32_t owner = machine->workgroup_size[0] ? 0 : machine->invocation->index;
    uint64_t place = hash_with(owner, port_name_pack(name));
    // Flat overrules the other decorations, and is implied for all but narrow floats.
    if (machine->stage == SpvExecutionModelFragment && port->leaf.kind == LEAF_FLOAT &&
        port->leaf.width < 64 && !(port->interpolation & 1U << SpvDecorationFlat))
        place = hash_with(place, port->interpolation);
    return inputs_value(&machine->launch.world->inputs, place, port->leaf);
}

static Cell *port_cell(Machine *machine, const Port *port) {
    return &object_value(machine, &machine->objects.items[port->object]).cells[port->cell];
}

void interface_fill_inputs(Machine *machine) {
    machine_spend(machine, machine->inputs.count);
    for (uint32_t i = 0; i < machine->inputs.count; i++) {
        const Port *port = &machine->inputs.items[i];
        *port_cell(machine, port) = (Cell){.bits = input_value(machine, port)};
    }
}

static bool is_consumed(const Machine *machine, const Port *port) {
    PortName name = port->name;
    if (name.is_built_in && name.number == SpvBuiltInPointSize &&
        is_assumed(machine, ASSUME_UNIT_POINT_SIZE))
        return false;
    if (machine->stage == SpvExecutionModelMeshEXT)
        return name.vertex < (port->is_per_primitive ? machine->mesh_primitive_count
                                                     : machine->mesh_vertex_count);
    return machine->stage != SpvExecutionModelTessellationControl || !name.is_built_in ||
           (name.number != SpvBuiltInLayer && name.number != SpvBuiltInViewportIndex);
}

void interface_record_outputs(Machine *machine, Residence residence, uint32_t event) {
    for (uint32_t i = 0; i < machine->outputs.count; i++) {
        const Port *port = &machine->outputs.items[i];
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
        world_write(machine->launch.world, machine->side, address, port->leaf, *cell);
        // Emitting a vertex leaves the outputs undefined.
        cell->undefined = true;
    }
}
