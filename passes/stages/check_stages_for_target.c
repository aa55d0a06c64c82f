// Reports what Vulkan allows between stages and a target does not.

#include "passes/stages/link.h"
#include "passes/stages/passes.h"
#include "passes/stages/webgpu_entries.h"

// Metal, Direct3D and OpenGL 4.3 go by the fragment stage's interpolation, as Vulkan does.
static bool needs_equal_interpolation(Target target) {
    return target == TARGET_WEBGPU || target == TARGET_ESSL;
}

// Flat overrules the rest. ESSL 3.1 lets the sampling differ.
static uint32_t effective_interpolation(const Varying *leaf, Target target) {
    uint32_t flat = 1U << SpvDecorationFlat, bits = port_interpolation(&leaf->port);
    if (bits & flat)
        return flat;
    return target == TARGET_ESSL ? bits & 1U << SpvDecorationNoPerspective : bits;
}

// NULL if the target links the two.
static const char *difference(const Link *link, const Varying *output, const Varying *input,
                              Target target) {
    if (!output)
        return "an output for";
    if (varying_mismatch(output, input) || varying_lane_count(output) != varying_lane_count(input))
        return "an output of exactly the type of";
    if (link->consumer->kind == STAGE_FRAGMENT && needs_equal_interpolation(target) &&
        effective_interpolation(output, target) != effective_interpolation(input, target))
        return "an output with the same interpolation as";
    return NULL;
}

static void check_link(Link *link, Target target) {
    const InterfaceVariable *reported = NULL;
    FOR_EACH (Varying, input, &link->inputs.leaves) {
        const char *need = varying_is_built_in(input) || input->owner == reported
                               ? NULL
                               : difference(link, link_source(link, input), input, target);
        if (!need)
            continue;
        module_error(link->consumer->module, varying_place(input),
                     "%s needs the %s stage to have %s the %s stage's input %s",
                     target_language(target), stage_kind_name(link->producer->kind), need,
                     stage_kind_name(link->consumer->kind), describe_varying(input));
        reported = input->owner;
    }
}

static void check_webgpu_bindings(const Pipeline *pipeline) {
    StageResources resources = pipeline_resources(pipeline);
    for (uint32_t at = 1; at < resources.count; at++) {
        StageResource a = resources.items[at - 1], b = resources.items[at];
        Slot slot = variable_slot(b.variable);
        if (a.stage != b.stage && variable_has_slot(b.variable) &&
            slots_equal(variable_slot(a.variable), slot) &&
            !webgpu_entries_agree(a.variable, b.variable))
            module_error(b.stage->module, NULL,
                         "WebGPU has no one layout for set %u, binding %u, as %s in the %s stage "
                         "and %s in the %s stage",
                         slot.set, slot.binding, inst_describe(b.stage->module, a.variable),
                         stage_kind_name(a.stage->kind), inst_describe(b.stage->module, b.variable),
                         stage_kind_name(b.stage->kind));
    }
}

void check_stages_for_target(const Pipeline *pipeline, Target target) {
    FOR_EACH_STAGE (stage, pipeline) {
        Link link = stage_has_link(stage) ? link_after(pipeline, stage) : (Link){0};
        if (link.consumer && !link.obstacle)
            check_link(&link, target);
    }
    if (target == TARGET_WEBGPU)
        check_webgpu_bindings(pipeline);
}
