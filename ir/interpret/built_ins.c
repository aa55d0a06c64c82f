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
    uint32_t size = machine->launch.subgroup_size;
    uint64_t own = (uint64_t)1 << machine->invocation->index % size;
    switch (built_in) {
    case SpvBuiltInSubgroupEqMask: return own;
    case SpvBuiltInSubgroupLtMask: return own - 1;
    case SpvBuiltInSubgroupLeMask: return own | (own - 1);
    case SpvBuiltInSubgroupGeMask: return ~(own - 1) & width_mask(size);
    default: return ~(own | (own - 1)) & width_mask(size);
    }
}

static uint64_t fragment_coordinate(uint64_t hash, uint32_t component, uint32_t width) {
    return float_to_bits(component < 2 ? (double)(hash % 32) + 0.5 : hash_fraction(hash), width);
}

static bool built_in_is_assumed_zero(const Machine *machine, SpvBuiltIn built_in) {
    if (built_in == SpvBuiltInShadingRateKHR)
        return is_assumed(machine, ASSUME_FULL_SHADING_RATE);
    return machine->host_changes &&
           machine->host_changes->assumed_zero >> draw_parameter_of(built_in) & 1;
}

static uint64_t made_up_value(const Machine *machine, SpvBuiltIn built_in, uint32_t component,
                              Leaf leaf) {
    const Inputs *inputs = &machine->launch.world->inputs;
    if (built_in_is_assumed_zero(machine, built_in))
        return 0;
    bool is_shared =
        machine->workgroup_size[0] || draw_parameter_of(built_in) != DRAW_PARAMETER_COUNT;
    uint64_t place = hash_with(hash_with(built_in, is_shared ? 0 : machine->invocation->index),
                               (uint64_t)component << 32);
    if (built_in == SpvBuiltInFragCoord && leaf.kind == LEAF_FLOAT)
        return fragment_coordinate(inputs_hash(inputs, place), component, leaf.width);
    uint64_t bits = inputs_value(inputs, place, leaf);
    return leaf.kind == LEAF_INT ? bits & INT32_MAX : bits;
}

uint64_t built_in_value(const Machine *machine, SpvBuiltIn built_in, uint32_t component,
                        Leaf leaf) {
    const Launch *launch = &machine->launch;
    const uint32_t *size = machine->workgroup_size;
    uint32_t axis = component % 3;
    switch (built_in) {
    case SpvBuiltInLocalInvocationId: return local_id(machine, axis);
    case SpvBuiltInLocalInvocationIndex: return machine->invocation->index;
    case SpvBuiltInGlobalInvocationId:
        return (uint64_t)launch->workgroup[axis] * size[axis] + local_id(machine, axis);
    case SpvBuiltInWorkgroupId: return launch->workgroup[axis];
    case SpvBuiltInNumWorkgroups: return launch->workgroup_count[axis];
    case SpvBuiltInWorkgroupSize: return size[axis];
    case SpvBuiltInSubgroupSize: return launch->subgroup_size;
    case SpvBuiltInSubgroupId: return machine->invocation->index / launch->subgroup_size;
    case SpvBuiltInSubgroupLocalInvocationId:
        return machine->invocation->index % launch->subgroup_size;
    case SpvBuiltInNumSubgroups:
        return ((uint64_t)size[0] * size[1] * size[2] + launch->subgroup_size - 1) /
               launch->subgroup_size;
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return component * leaf.width < 64
                   ? subgroup_mask(machine, built_in) >> component * leaf.width
                   : 0;
    case SpvBuiltInHelperInvocation: return false;
    case SpvBuiltInInvocationId:
        return size[0] ? machine->invocation->index
                       : made_up_value(machine, built_in, component, leaf);
    default: return made_up_value(machine, built_in, component, leaf);
    }
}

void draw_parameters_fill(Machine *machine) {
    Address address = DRAW_PARAMETERS_ADDRESS;
    for (DrawParameter i = 0; machine->is_changed && i < DRAW_PARAMETER_COUNT; i++) {
        world_preset(machine->launch.world, address, LEAF_U32,
                     built_in_value(machine, draw_parameter_built_in(i), 0, LEAF_U32));
        address.offset += sizeof(uint32_t);
    }
}
