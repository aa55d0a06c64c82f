// The values of built-in inputs. Those that number invocations agree with one another; the rest
// are made up, within their ranges.
#include "ir/host/host_changes.h"
#include "ir/interpret/machine.h"

static uint64_t local_id(const Machine *machine, uint32_t axis) {
    const uint32_t *size = machine->workgroup_size;
    uint32_t index = machine->invocation->index;
    if (!size[0])
        return 0;
    for (uint32_t i = 0; i < axis; i++)
        index /= size[i];
    return index % size[axis];
}

static uint64_t subgroup_mask(const Machine *machine, SpvBuiltIn built_in) {
    uint32_t size = subgroup_size(machine);
    uint64_t own = (uint64_t)1 << machine->invocation->index % size;
    switch (built_in) {
    case SpvBuiltInSubgroupEqMask: return own;
    case SpvBuiltInSubgroupLtMask: return own - 1;
    case SpvBuiltInSubgroupLeMask: return own | (own - 1);
    case SpvBuiltInSubgroupGeMask: return ~(own - 1) & width_mask(size);
    default: return ~(own | (own - 1)) & width_mask(size);
    }
}

// In some trials the picture is as large as devices allow.
static uint64_t fragment_coordinate(const Inputs *inputs, uint64_t place, uint32_t component,
                                    uint32_t width) {
    uint64_t hash = inputs_hash(inputs, place);
    uint64_t extent = inputs_hash(inputs, SpvBuiltInFragCoord) % 3 ? 32 : 16384;
    return float_to_bits(component < 2 ? (double)(hash % extent) + 0.5 : hash_fraction(hash),
                         width);
}

static bool built_in_is_assumed_zero(const Machine *machine, SpvBuiltIn built_in) {
    if (built_in == SpvBuiltInShadingRateKHR)
        return is_assumed(machine, ASSUME_FULL_SHADING_RATE);
    return machine->host_changes &&
           machine->host_changes->assumed_zero >> draw_parameter_of(built_in) & 1;
}

static Cell made_up_value(const Machine *machine, SpvBuiltIn built_in, uint32_t component,
                          Leaf leaf) {
    const Inputs *inputs = &machine->launch.world->inputs;
    if (built_in_is_assumed_zero(machine, built_in))
        return (Cell){0};
    bool is_shared =
        machine->workgroup_size[0] || draw_parameter_of(built_in) != DRAW_PARAMETER_COUNT;
    uint64_t place = hash_with(hash_with(built_in, is_shared ? 0 : machine->invocation->index),
                               (uint64_t)component << 32);
    if (built_in == SpvBuiltInFragCoord && leaf.kind == LEAF_FLOAT)
        return (Cell){.bits = fragment_coordinate(inputs, place, component, leaf.width)};
    Cell cell = inputs_value(inputs, place, leaf, ROLE_DATA);
    // A fragment with a negative distance was clipped.
    bool is_distance = built_in == SpvBuiltInClipDistance && clips_in_fragments(machine);
    cell.bits &= leaf.kind == LEAF_INT || is_distance ? INT32_MAX : UINT64_MAX;
    return cell;
}

static uint64_t subgroup_value(const Machine *machine, SpvBuiltIn built_in, uint32_t first_bit) {
    const uint32_t *size = machine->workgroup_size;
    uint32_t lanes = subgroup_size(machine);
    switch (built_in) {
    case SpvBuiltInSubgroupSize: return lanes;
    case SpvBuiltInSubgroupId: return machine->invocation->index / lanes;
    case SpvBuiltInSubgroupLocalInvocationId: return machine->invocation->index % lanes;
    case SpvBuiltInNumSubgroups:
        return round_up((uint64_t)size[0] * size[1] * size[2], lanes) / lanes;
    default: return first_bit < 64 ? subgroup_mask(machine, built_in) >> first_bit : 0;
    }
}

Cell built_in_value(const Machine *machine, SpvBuiltIn built_in, uint32_t component, Leaf leaf) {
    uint32_t axis = component % 3;
    Cell workgroup = machine->launch.workgroup[axis];
    switch (built_in) {
    case SpvBuiltInLocalInvocationId: return (Cell){.bits = local_id(machine, axis)};
    case SpvBuiltInLocalInvocationIndex: return (Cell){.bits = machine->invocation->index};
    case SpvBuiltInGlobalInvocationId:
        workgroup.bits = workgroup.bits * machine->workgroup_size[axis] + local_id(machine, axis);
        return workgroup;
    case SpvBuiltInWorkgroupId: return workgroup;
    case SpvBuiltInNumWorkgroups: return machine->launch.workgroup_count[axis];
    case SpvBuiltInWorkgroupSize: return (Cell){.bits = machine->workgroup_size[axis]};
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupId:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return (Cell){.bits = subgroup_value(machine, built_in, component * leaf.width),
                      .sources = machine->subgroup_size.sources};
    case SpvBuiltInHelperInvocation: return (Cell){.bits = machine->invocation->is_helper};
    case SpvBuiltInInvocationId:
        if (machine->workgroup_size[0])
            return (Cell){.bits = machine->invocation->index};
        return made_up_value(machine, built_in, component, leaf);
    default: return made_up_value(machine, built_in, component, leaf);
    }
}

void draw_parameters_fill(Machine *machine) {
    Address address = DRAW_PARAMETERS_ADDRESS;
    for (DrawParameter i = 0; machine->is_changed && i < DRAW_PARAMETER_COUNT; i++) {
        world_preset(machine->launch.world, address, LEAF_U32,
                     built_in_value(machine, draw_parameter_built_in(i), 0, LEAF_U32).bits);
        address.offset += sizeof(uint32_t);
    }
}
