// Reports stages that disagree on the primitives that pass between them, or on a task's payload.

#include "passes/stages/passes.h"

// Either tessellation stage may declare one mode of each of these groups.
typedef struct ModeGroup {
    const char *name;
    bool is_required;
    uint32_t count;
    SpvExecutionMode modes[3];
} ModeGroup;

static const ModeGroup subdivision = {
    "kind of subdivision",
    true,
    3,
    {SpvExecutionModeTriangles, SpvExecutionModeQuads, SpvExecutionModeIsolines}};
static const ModeGroup patch_size = {"patch size", true, 1, {SpvExecutionModeOutputVertices}};
static const ModeGroup spacing = {"spacing",
                                  false,
                                  3,
                                  {SpvExecutionModeSpacingEqual,
                                   SpvExecutionModeSpacingFractionalEven,
                                   SpvExecutionModeSpacingFractionalOdd}};
static const ModeGroup vertex_order = {
    "vertex order", false, 2, {SpvExecutionModeVertexOrderCw, SpvExecutionModeVertexOrderCcw}};

static const Inst *mode_in(const Stage *stage, const ModeGroup *group) {
    const Inst *mode = NULL;
    for (uint32_t at = 0; at < group->count && !mode; at++)
        mode = entry_point_mode(stage->entry, group->modes[at]);
    return mode;
}

static const char *describe_mode(const Inst *mode) {
    const char *name = enumerant_name(OPERAND_KIND_EXECUTION_MODE, literal(mode, MODE_KIND));
    return mode->operand_count > MODE_FIRST_PARAMETER
               ? arena_format(inst_module(mode)->scratch, "%s %u", name,
                              literal(mode, MODE_FIRST_PARAMETER))
               : name;
}

static void check_group(const Stage *control, const Stage *evaluation, const ModeGroup *group) {
    const Inst *first = mode_in(control, group), *second = mode_in(evaluation, group);
    if (!first && !second && group->is_required)
        module_error(evaluation->module, NULL, "neither tessellation stage gives the %s",
                     group->name);
    if (first && second && strcmp(describe_mode(first), describe_mode(second)) != 0)
        module_error(evaluation->module, NULL,
                     "the tessellation stages disagree on the %s: %s, and then %s", group->name,
                     describe_mode(first), describe_mode(second));
}

static bool either_has(const Stage *control, const Stage *evaluation, SpvExecutionMode mode) {
    return entry_point_mode(control->entry, mode) || entry_point_mode(evaluation->entry, mode);
}

static void check_geometry(const Stage *control, const Stage *evaluation, const Stage *geometry) {
    SpvExecutionMode made = SpvExecutionModeTriangles;
    if (either_has(control, evaluation, SpvExecutionModePointMode))
        made = SpvExecutionModeInputPoints;
    else if (either_has(control, evaluation, SpvExecutionModeIsolines))
        made = SpvExecutionModeInputLines;
    if (!entry_point_mode(geometry->entry, made))
        module_error(geometry->module, NULL,
                     "the geometry stage needs the mode %s, for what tessellation makes",
                     enumerant_name(OPERAND_KIND_EXECUTION_MODE, made));
}

// 0 for a stage that uses none.
static uint64_t payload_size(const Stage *stage) {
    Layouts layouts = layouts_create(stage->module);
    const Inst *payload = stage_payload(stage);
    return payload ? packed_layout(&layouts, RULES_SCALAR, variable_store_type(payload), false).size
                   : 0;
}

static void check_payload(const Stage *task, const Stage *mesh) {
    if (task && (entry_point_model(task->entry) == SpvExecutionModelTaskNV) !=
                    (entry_point_model(mesh->entry) == SpvExecutionModelMeshNV)) {
        module_error(mesh->module, NULL, "the task and mesh stages are of different extensions");
        return;
    }
    unsigned long long given = task ? payload_size(task) : 0, taken = payload_size(mesh);
    if (taken && !given)
        module_error(mesh->module, NULL,
                     "the mesh stage reads a payload that no task stage writes");
    else if (taken && taken != given)
        module_error(mesh->module, NULL,
                     "the mesh stage's payload has %llu bytes, and the task stage's has %llu",
                     taken, given);
}

void check_primitives(const Pipeline *pipeline) {
    const Stage *control = pipeline_stage(pipeline, STAGE_TESSELLATION_CONTROL);
    const Stage *geometry = pipeline_stage(pipeline, STAGE_GEOMETRY);
    const Stage *mesh = pipeline_stage(pipeline, STAGE_MESH);
    if (mesh)
        check_payload(pipeline_stage(pipeline, STAGE_TASK), mesh);
    if (!control)
        return;
    const Stage *evaluation = pipeline_next_stage(pipeline, control);
    const ModeGroup *const groups[] = {&subdivision, &patch_size, &spacing, &vertex_order};
    for (size_t at = 0; at < COUNT_OF(groups); at++)
        check_group(control, evaluation, groups[at]);
    if (geometry)
        check_geometry(control, evaluation, geometry);
}
