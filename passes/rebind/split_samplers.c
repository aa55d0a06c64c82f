// Gives images and samplers separate variables and separate bindings.
//
// A combined image sampler leaves its binding to the image. Every sampler moves up by the offset,
// as HLSL's may share a binding with a texture that only another stage declares. One that is that
// high already stays, unless it shares its binding here.

#include "passes/rebind/passes.h"
#include "passes/shared/descriptors.h"
#include "passes/shared/slots.h"

static bool is_bound_sampler(const Inst *inst) {
    return variable_has_slot(inst) && variable_is_sampler(inst);
}

static bool is_bound_but_no_sampler(const Inst *inst) {
    return variable_has_slot(inst) && !variable_is_sampler(inst);
}

bool split_samplers(Module *module, const NumberArgument *argument) {
    InstVector combined = globals_where(module, variable_is_combined_sampler);
    bool changed = expose_descriptors(module, &combined);
    FOR_EACH (Inst, variable, &combined) {
        if (descriptor_can_be_rewritten(variable)) {
            combined_sampler_split(variable);
            changed = true;
        }
    }

    uint32_t offset = argument->number ? argument->number : SAMPLER_OFFSET;
    InstVector samplers = globals_where(module, is_bound_sampler);
    SlotSet taken = slot_set_of(module, is_bound_but_no_sampler);
    FOR_EACH (Inst, sampler, &samplers) {
        Slot slot = variable_slot(sampler);
        ResourceOrigin *origin = resource_origin_of(sampler);
        if (slot_set_has(&taken, slot) || (slot.binding < offset && !origin->is_set_apart)) {
            resource_move_by(sampler, offset);
            changed = true;
        }
        origin->is_set_apart = true;
    }
    if (changed)
        report_slot_collisions(module, "--split-samplers=OFFSET sets how far samplers move");
    return changed;
}
