// Descriptors: where they are bound, and the steps from their variables to what consumes them.
#pragma once

#include "ir/analysis/pointers.h"

typedef struct Slot {
    uint32_t set, binding;
} Slot;

static inline bool slots_equal(Slot a, Slot b) {
    return a.set == b.set && a.binding == b.binding;
}

// By set and then by binding, as qsort wants it.
int compare_slots(const void *left, const void *right);
// In that order, and then by age.
void sort_variables_by_slot(InstVector *variables);

bool variable_has_slot(const Inst *variable);
Slot variable_slot(const Inst *variable);
// A sampler, or an array of them. One may share its slot with an image.
bool variable_is_sampler(const Inst *variable);
// The OpTypeImage of a variable that holds images, arrays of them too; otherwise NULL.
Inst *variable_image_type(const Inst *variable);
// An input attachment is none, though it is declared as one is.
bool variable_is_storage_image(const Inst *variable);
// The dimensions of a variable's array of descriptors.
uint32_t descriptor_depth(const Inst *variable);
// The struct of a uniform or storage buffer, or of an array of them; NULL for anything else.
Inst *buffer_block_type(const Inst *variable);
bool buffer_is_storage(const Inst *variable);

// The steps are access chains, loads of images and samplers, OpSampledImage, OpImage and
// OpImageTexelPointer.
bool is_descriptor_step(const Inst *inst);

// The operands through which instructions consume a descriptor.
static inline UseVector descriptor_consumers(const Inst *variable) {
    return final_uses(variable, is_descriptor_step);
}

// The first consumer through which a descriptor escapes, or NULL.
Inst *descriptor_obstacle(const Inst *variable);
