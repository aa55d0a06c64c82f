// Follows the record of what passes have moved, back to the places that the original names, and
// holds both modules to what the user allowed those passes to assume.
#include "ir/interpret/machine.h"

#include "ir/host/host_changes.h"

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
        return DRAW_PARAMETERS_ADDRESS;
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

uint32_t resource_narrow_channels(const Machine *machine, Address address) {
    if (is_assumed(machine, ASSUME_WIDER_FORMATS) && !machine->is_changed)
        FOR_EACH (ResourceOrigin, origin, &machine->host_changes->resources)
            if (stands_for(origin, address) && origin->channel_count)
                return origin->channel_count;
    return 0;
}

bool clips_in_fragments(const Machine *machine) {
    return machine->host_changes && machine->host_changes->clip_varyings.count;
}

bool is_assumed(const Machine *machine, uint32_t assumption) {
    return machine->host_changes && machine->host_changes->assumptions & assumption;
}

PortName port_origin(const Machine *machine, PortName name, bool is_output) {
    if (name.is_built_in || !moves(machine))
        return name;
    if (!(is_output ? machine->links_outputs : machine->links_inputs))
        name.number = host_changes_old_location(moves(machine), is_output, name.number);
    ClipVaryings clip = moves(machine)->clip_varyings;
    uint64_t distance =
        (uint64_t)(name.number - clip.location) * LOCATION_COMPONENTS + name.component;
    if (distance < clip.count &&
        machine->stage == (is_output ? SpvExecutionModelVertex : SpvExecutionModelFragment))
        return (PortName){
            .number = SpvBuiltInClipDistance, .component = (uint16_t)distance, .is_built_in = true};
    return name;
}
