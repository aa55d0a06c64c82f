// Where the descriptors that passes add are bound. A new binding is the old one plus an offset, so
// it does not depend on what else a module holds, and stages that are rewritten apart still agree.
#pragma once

#include "ir/host/host_changes.h"

// Bindings below 32 and arrays of up to 8 elements never collide, and stay below WebGPU's 1000.
enum {
    ELEMENT_STRIDE = 32,
    ELEMENTS_PER_BAND = 16, // further elements start again at a multiple of ELEMENT_BAND
    ELEMENT_BAND = 1024,
    DEPTH_VIEW_OFFSET = 256,
    SAMPLER_OFFSET = 512,
    DRAW_PARAMETERS_BINDING = 998,
    PUSH_CONSTANTS_BINDING = 999,
};

typedef VECTOR(Slot) SlotSet; // sorted

SlotSet slot_set_of(Module *module, bool (*is_wanted)(const Inst *global));
bool slot_set_has(const SlotSet *set, Slot slot);

void resource_move_by(Inst *variable, uint64_t offset);

// Variables that shared a descriptor in the input may go on doing so.
bool were_together(ResourceOrigin a, ResourceOrigin b);

// Reports an error if a pass has put one resource in the slot of another. `advice`
// ends the message.
void report_slot_collisions(Module *module, const char *advice);
