// Follows the record of what passes have moved, back to the places that the original names, and
// holds both modules to what the user allowed those passes to assume.
#include "ir/interpret/machine.h"

#include "ir/host/host_changes.h"

// The draw parameters' buffer is no binding of the original.
static const Address draw_parameters = {SPACE_OTHER, SpvStorageClassInput, 0, 0};

static const HostChanges *moves(const Machine *machine) {
    return machine->is_changed ? machine->host_changes : NULL;
}

Address resource_address(const Machine *machine, Space space, const Inst *variable) {
    Slot slot = variable_slot(variable);
    const ResourceOrigin *origin =
        host_changes_at(moves(machine), slot, variable_is_sampler(variable));
    if (!origin)
        return (Address){space, slot.set, slot.binding, 0};
    if (origin->source == SOURCE_PUSH_CONSTANTS)
        return (Address){.space = SPACE_PUSH_CONSTANTS};
    if (origin->source == SOURCE_DRAW_PARAMETERS)
        return draw_parameters;
    uint64_t element = origin->element == NOT_AN_ELEMENT ? 0 : origin->element;
    return (Address){space, origin->slot.set, origin->slot.binding, element << ELEMENT_SHIFT};
}

static bool stands_for(const ResourceOrigin *origin, Address address) {
    return origin->source == SOURCE_DESCRIPTOR && origin->slot.set == address.major &&
           origin->slot.binding == address.minor;
}

uint32_t resource_assumed_length(const Machine *machine, Address address) {
    if (machine->host_changes)
        FOR_EACH (ResourceOrigin, origin, &machine->host_changes->resources)
            if (stands_for(origin, address) && origin->assumed_length)
                return origin->assumed_length;
    return 0;
}

bool resource_is_view_of_cube(const Machine *machine, Address address) {
    if (moves(machine))
        FOR_EACH (ResourceOrigin, origin, &moves(machine)->resources)
            if (stands_for(origin, address) && origin->views & VIEW_OF_CUBE)
                return true;
    return false;
}

bool is_assumed(const Machine *machine, uint32_t assumption) {
    return machine->host_changes && machine->host_changes->assumptions & assumption;
}

bool built_in_is_assumed_zero(const Machine *machine, SpvBuiltIn built_in) {
    if (built_in == SpvBuiltInShadingRateKHR)
        return is_assumed(machine, ASSUME_FULL_SHADING_RATE);
    for (DrawParameter i = 0; machine->host_changes && i < DRAW_PARAMETER_COUNT; i++)
        if (draw_parameter_built_in(i) == built_in)
            return machine->host_changes->assumed_zero >> i & 1;
    return false;
}

void draw_parameters_fill(Machine *machine) {
    Address address = draw_parameters;
    for (DrawParameter i = 0; moves(machine) && i < DRAW_PARAMETER_COUNT; i++) {
        world_preset(machine->launch.world, address, LEAF_U32,
                     built_in_value(machine, draw_parameter_built_in(i), 0, LEAF_U32));
        address.offset += sizeof(uint32_t);
    }
}

PortName port_origin(const Machine *machine, PortName name, bool is_output) {
    if (!name.is_built_in)
        name.number = host_changes_old_location(moves(machine), is_output, name.number);
    return name;
}
