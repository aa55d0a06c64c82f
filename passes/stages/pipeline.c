#include "passes/stages/pipeline.h"

#include "ir/analysis/resources.h"

const Stage *pipeline_stage(const Pipeline *pipeline, StageKind kind) {
    FOR_EACH_STAGE (stage, pipeline)
        if (stage->kind == kind)
            return stage;
    return NULL;
}

const Stage *pipeline_next_stage(const Pipeline *pipeline, const Stage *stage) {
    return stage + 1 == pipeline->stages + pipeline->stage_count ? NULL : stage + 1;
}

Inst *stage_payload(const Stage *stage) {
    InstVector used = entry_point_used_variables(stage->entry);
    FOR_EACH (Inst, variable, &used)
        if (is_variable_in(variable, SpvStorageClassTaskPayloadWorkgroupEXT))
            return variable;
    return NULL;
}

static bool add_stages(Stage *by_kind, Module *module, uint32_t module_index) {
    bool has_stage = false;
    FOR_EACH_ENTRY_POINT (entry, module) {
        StageKind kind = entry_point_stage(entry);
        if (kind == STAGE_KIND_COUNT)
            continue;
        if (by_kind[kind].entry) {
            module_error(module, NULL, "'%s' is a second %s stage, and a pipeline has one",
                         entry_point_name(entry), stage_kind_name(kind));
            return false;
        }
        by_kind[kind] = (Stage){kind, module, module_index, entry};
        has_stage = true;
    }
    if (!has_stage)
        module_error(module, NULL, "the module has no stage of a graphics pipeline");
    return has_stage;
}

// NULL if the stages around this one are right.
static const char *misfit(const Stage *by_kind, StageKind kind) {
    bool has_vertex = by_kind[STAGE_VERTEX].entry, has_mesh = by_kind[STAGE_MESH].entry;
    if (kind == STAGE_FRAGMENT)
        return has_vertex || has_mesh ? NULL : "needs a vertex or a mesh stage";
    if (kind == STAGE_TASK)
        return has_mesh ? NULL : "needs a mesh stage";
    if (kind == STAGE_MESH)
        return has_vertex ? "does not go with a vertex stage" : NULL;
    if (!has_vertex)
        return "needs a vertex stage";
    if (kind == STAGE_TESSELLATION_CONTROL && !by_kind[STAGE_TESSELLATION_EVALUATION].entry)
        return "needs a tessellation evaluation stage";
    if (kind == STAGE_TESSELLATION_EVALUATION && !by_kind[STAGE_TESSELLATION_CONTROL].entry)
        return "needs a tessellation control stage";
    return NULL;
}

bool pipeline_find_stages(Pipeline *pipeline) {
    Stage by_kind[STAGE_KIND_COUNT] = {0};
    bool is_sound = true;
    for (uint32_t index = 0; index < pipeline->module_count; index++)
        is_sound &= add_stages(by_kind, pipeline->modules[index], index);
    pipeline->stage_count = 0;
    for (StageKind kind = 0; kind < STAGE_KIND_COUNT && is_sound; kind++) {
        if (!by_kind[kind].entry)
            continue;
        pipeline->stages[pipeline->stage_count++] = by_kind[kind];
        const char *problem = misfit(by_kind, kind);
        if (problem)
            module_error(by_kind[kind].module, NULL, "a %s stage %s", stage_kind_name(kind),
                         problem);
        is_sound = !problem;
    }
    return is_sound;
}

static int compare_places(const Inst *a, const Inst *b) {
    if (!variable_has_slot(a) || !variable_has_slot(b))
        return variable_has_slot(b) - variable_has_slot(a);
    Slot first = variable_slot(a), second = variable_slot(b);
    return compare_slots(&first, &second);
}

static int compare_resources(const void *left, const void *right) {
    const StageResource *a = left, *b = right;
    int order = compare_places(a->variable, b->variable);
    order = order ? order : (int)a->stage->kind - (int)b->stage->kind;
    return order ? order
                 : (a->variable->index > b->variable->index) -
                       (a->variable->index < b->variable->index);
}

StageResources pipeline_resources(const Pipeline *pipeline) {
    StageResources resources = {0};
    FOR_EACH_STAGE (stage, pipeline) {
        InstVector used = entry_point_used_variables(stage->entry);
        FOR_EACH (Inst, variable, &used)
            if (variable_has_slot(variable) ||
                pointer_storage_class(variable) == SpvStorageClassPushConstant)
                PUSH(pipeline->stages->module->scratch, &resources,
                     (StageResource){stage, variable});
    }
    SORT(&resources, compare_resources);
    return resources;
}

uint32_t resources_at_one_slot(const StageResources *resources, uint32_t first) {
    uint32_t end = first + 1;
    while (end < resources->count &&
           !compare_places(resources->items[first].variable, resources->items[end].variable))
        end++;
    return end - first;
}
