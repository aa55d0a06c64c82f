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

// Each takes NULL for `text`, and returns what follows the number or SET:BINDING; NULL if it is
// not there.
const char *parse_number(const char *text, uint32_t *number);
const char *parse_slot(const char *text, Slot *slot);
// The same for one character.
const char *parse_character(const char *text, char expected);

// An ArgumentCheck for each.
const char *check_positive_number(const char *argument);
const char *check_slot(const char *argument);

// What a flag's checked argument says, or `absent` for NULL.
uint32_t number_argument(const char *argument, uint32_t absent);
Slot slot_argument(const char *argument, Slot absent);

static inline bool slots_equal(Slot a, Slot b) {
    return a.set == b.set && a.binding == b.binding;
}

typedef VECTOR(Slot) SlotSet; // sorted

SlotSet slot_set_of(Module *module, bool (*is_wanted)(const Inst *global));
bool slot_set_has(const SlotSet *set, Slot slot);

void resource_move_by(Inst *variable, uint64_t offset);

// Reports an error if a pass has put one resource in the slot of another. `advice`
// ends the message.
void report_slot_collisions(Module *module, const char *advice);
