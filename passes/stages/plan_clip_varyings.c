// Works out what --move-clip-distances must be told when stages are ported apart: how many
// distances there are, and the first locations that are free for them.

#include "passes/stages/link.h"
#include "passes/stages/passes.h"

static uint32_t distance_count(const Interface *side) {
    FOR_EACH (Varying, leaf, &side->leaves)
        if (leaf->port.built_in == SpvBuiltInClipDistance && (leaf->read || leaf->written))
            return type_element_count(leaf->port.type);
    return 0;
}

static bool is_free(const Interface *side, uint32_t first, uint32_t count) {
    FOR_EACH (Varying, leaf, &side->leaves)
        if (!varying_is_built_in(leaf) && leaf->port.location - first < count)
            return false;
    return true;
}

ClipVaryings plan_clip_varyings(const Pipeline *pipeline) {
    const Stage *vertex = pipeline_stage(pipeline, STAGE_VERTEX);
    Link link = vertex ? link_after(pipeline, vertex) : (Link){0};
    if (link.obstacle || !link.consumer || link.consumer->kind != STAGE_FRAGMENT)
        return (ClipVaryings){0};
    ClipVaryings clip = {.count = distance_count(&link.outputs)};
    uint32_t needed = clip_location_count(clip);
    while (!is_free(&link.outputs, clip.location, needed) ||
           !is_free(&link.inputs, clip.location, needed))
        clip.location++;
    return clip;
}
