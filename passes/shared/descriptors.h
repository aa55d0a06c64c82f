// Splits descriptors into several variables. Each new variable has the decorations of the old one,
// and a record that leads back to it. Its binding is the caller's to choose, with resource_move.
//
// Call expose_descriptors first, and leave alone a variable that has a descriptor_obstacle.
#pragma once

#include "ir/host/host_changes.h"
#include "passes/shared/handles.h"

// A combined image sampler, or an array of them.
bool variable_is_combined_sampler(const Inst *variable);
// Leaves the variable as the image, and returns the sampler.
Inst *combined_sampler_split(Inst *variable);

// An array of images, samplers, buffers or acceleration structures.
bool variable_is_descriptor_array(const Inst *variable);

// The most copies of one consumer that a switch is made for.
enum { MAX_SWITCHED_ELEMENTS = 1024 };

// Why the indices into an array cannot all be made constant, to follow "as"; NULL if they can. An
// unsized dimension counts as `assumed_length`, unless that is 0.
const char *descriptor_switch_obstacle(const Inst *variable, uint32_t assumed_length);
// Puts each consumer of an element whose index is not constant into a switch over that index. The
// derivatives that it needs are taken before the switch. Where many consumers would repeat a long
// switch, they call one function instead. Returns whether there was any.
bool descriptor_arrays_switch(Module *module, const InstVector *variables, uint32_t assumed_length);

typedef struct DescriptorElement {
    Inst *variable;
    uint32_t index; // with all dimensions flattened
} DescriptorElement;

typedef VECTOR(DescriptorElement) DescriptorElements;

// Replaces an array whose indices are all constant by a variable for each element that is used.
// They are returned in order.
DescriptorElements descriptor_array_split(Inst *variable, uint32_t assumed_length);
