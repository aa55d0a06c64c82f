// Gives each output the type and the interpolation of the input that it feeds. Vulkan lets an
// output be the longer vector and goes by the fragment stage's interpolation alone, but the targets
// do not.

#include "passes/stages/passes.h"
#include "passes/stages/rewiring.h"

static bool narrow_outputs(const Pipeline *pipeline, const Stage *producer) {
    Rewiring rewiring;
    if (!rewiring_start(&rewiring, pipeline, producer))
        return false;
    FOR_EACH (Varying, output, &rewiring.link.outputs.leaves) {
        Wire *wire = wire_of(&rewiring, output);
        if (wire->reader)
            wire->passed = varying_all_lanes(wire->reader);
        else
            wire->retained = varying_all_lanes(output);
    }
    return rewiring_apply(&rewiring);
}

// Interpolation is declared on a member of a block, or else on the whole variable.
static const Port *interpolated_port(const Varying *leaf) {
    for (const Port *port = &leaf->port; port->outer; port = port->outer)
        if (has_decoration(port->holder, SpvDecorationBlock))
            return port;
    return &leaf->owner->whole.port;
}

static void set_interpolation(const Port *port, uint32_t interpolation) {
    Inst *holder = (Inst *)port->holder;
    for (uint32_t left = interpolation | port_interpolation(port); left; left &= left - 1) {
        SpvDecoration kind = (SpvDecoration)lowest_set_bit(left);
        if (interpolation >> kind & 1)
            decorate_member(holder, port->member, kind);
        else
            undecorate_member(holder, port->member, kind);
    }
    if (interpolation >> SpvDecorationSample & 1)
        module_add_capability(inst_module(holder), SpvCapabilitySampleRateShading);
}

static bool copy_interpolation(const Pipeline *pipeline, const Stage *producer) {
    Link link = link_after(pipeline, producer);
    if (link.obstacle || !link.consumer || link.consumer->kind != STAGE_FRAGMENT)
        return false;
    bool changed = false;
    FOR_EACH (Varying, output, &link.outputs.leaves) {
        const Varying *input = varying_is_built_in(output) ? NULL : link_reader(&link, output);
        if (input && !output->owner->is_irregular &&
            port_interpolation(&input->port) != port_interpolation(&output->port)) {
            set_interpolation(interpolated_port(output), port_interpolation(&input->port));
            changed = true;
        }
    }
    return changed;
}

bool match_varyings(const Pipeline *pipeline, const Stage *producer, const PassOptions *options) {
    (void)options;
    bool changed = narrow_outputs(pipeline, producer);
    return copy_interpolation(pipeline, producer) || changed;
}
