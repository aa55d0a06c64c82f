// Splits descriptors into several variables, with all their accesses. Each new variable has the
// decorations of the old one and a record that leads back to it. Its binding is the caller's to
// choose, with resource_move.
#pragma once

#include "ir/host_changes.h"

enum { MAX_SPLIT_ELEMENTS = 1024 };

// Has every load of these variables stand in the function that consumes the image or sampler, and
// name the variable directly: lets go, and callees are specialized on the handles and the pointers
// that they are passed. The functions below need that. Returns whether anything changed.
bool expose_descriptors(Module *module, const InstVector *variables);

// A combined image sampler, or an array of them.
bool variable_is_combined_sampler(const Inst *variable);
// The first instruction that keeps a descriptor from being split, or NULL.
Inst *descriptor_obstacle(const Inst *variable);
// Leaves the variable as the image, and returns the sampler.
Inst *combined_sampler_split(Inst *variable);

// An array of images, samplers, buffers or acceleration structures.
bool variable_is_descriptor_array(const Inst *variable);
// The descriptors in it, all dimensions together; 0 if that is not fixed, or is above
// MAX_SPLIT_ELEMENTS. An unsized dimension counts as `assumed_length`.
uint32_t descriptor_array_length(const Inst *variable, uint32_t assumed_length);
// Replaces the array by a variable for each element, which are returned in order. What uses an
// element with an index that is not constant goes into a switch, and the derivatives that it needs
// are taken before that.
InstVector descriptor_array_split(Inst *variable, uint32_t assumed_length);
