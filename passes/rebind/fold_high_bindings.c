// Brings the bindings that splitting has put at WebGPU's limit or above back under it.
//
// Think of bindings as rows of ELEMENT_STRIDE, in which an array has a column. Each further band of
// its elements gets a column of its own, as far from those before it as can be. The new binding
// depends on the old one alone, so stages that are ported apart agree. A resource whose new binding
// is taken stays where it is.

#include "passes/rebind/passes.h"
#include "passes/shared/slots.h"
#include "passes/target/webgpu_limits.h"

// The last row is too short. This leads to the row before it, in a column that few bands use.
enum { STEP_BACK = ELEMENT_STRIDE - 3 };

// 0, 16, 8, 24, 4 and so on.
static uint32_t column_shift(uint32_t band) {
    uint32_t shift = 0;
    for (uint32_t half = ELEMENT_STRIDE / 2; half; half /= 2, band /= 2)
        shift += band % 2 * half;
    return shift;
}

static uint32_t folded(uint32_t binding) {
    uint32_t row = binding % ELEMENT_BAND / ELEMENT_STRIDE;
    uint32_t column = (binding + column_shift(binding / ELEMENT_BAND)) % ELEMENT_STRIDE;
    uint32_t place = row * ELEMENT_STRIDE + column;
    return place < DRAW_PARAMETERS_BINDING ? place : place - STEP_BACK;
}

// A high binding that the source gave is the user's choice.
static bool was_split_too_high(const Inst *inst) {
    const ResourceOrigin *origin = variable_has_slot(inst) ? resource_origin_find(inst) : NULL;
    uint64_t limit = webgpu_limits[WEBGPU_BINDINGS].by_default;
    return origin && (origin->element != NOT_AN_ELEMENT || origin->views || origin->is_set_apart) &&
           origin->slot.binding < limit && variable_slot(inst).binding >= limit;
}

bool fold_high_bindings(Module *module) {
    InstVector high = globals_where(module, was_split_too_high);
    sort_variables_by_slot(&high);
    SlotSet taken = slot_set_of(module, variable_has_slot);
    bool is_filled[ELEMENT_BAND] = {0}; // by this pass, in `set`
    uint32_t set = 0;
    bool changed = false;
    FOR_EACH (Inst, variable, &high) {
        Slot slot = variable_slot(variable);
        if (slot.set != set)
            memset(is_filled, 0, sizeof is_filled);
        set = slot.set;
        slot.binding = folded(slot.binding);
        if (is_filled[slot.binding] || slot_set_has(&taken, slot))
            continue;
        resource_move(variable, slot);
        changed = is_filled[slot.binding] = true;
    }
    return changed;
}
