// Counts as the WebGPU specification's validation of layouts and pipelines does.

#include "passes/target/webgpu_needs.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/stages.h"
#include "ir/host/host_changes.h"
#include "passes/target/layouts.h"
#include "passes/target/obstacles.h"
#include "passes/target/target_options.h"
#include "passes/target/webgpu_bindings.h"

enum { WORKGROUP_VARIABLE_UNIT = 16, CLIP_DISTANCES_PER_LOCATION = 4 };

typedef struct Tally {
    WebgpuNeeds needs;
    Layouts *layouts;
    TargetLayouts target_layouts;
} Tally;

static void need(Tally *tally, WebgpuLimit limit, uint64_t amount, const Inst *cause) {
    if (amount > tally->needs.limits[limit].amount)
        tally->needs.limits[limit] = (LimitNeed){amount, cause};
}

// Resources

static void count_buffer(Tally *tally, const Inst *variable) {
    uint64_t bytes = webgpu_binding_size(&tally->target_layouts, buffer_block_type(variable));
    need(tally, buffer_is_storage(variable) ? WEBGPU_STORAGE_BYTES : WEBGPU_UNIFORM_BYTES, bytes,
         variable);
    need(tally, WEBGPU_BUFFER_BYTES, bytes, variable);
}

static void count_resources(Tally *tally, const Inst *entry) {
    static const WebgpuLimit limit_of_kind[] = {
        [BINDING_UNIFORM_BUFFER] = WEBGPU_UNIFORM_BUFFERS,
        [BINDING_STORAGE_BUFFER] = WEBGPU_STORAGE_BUFFERS,
        [BINDING_SAMPLER] = WEBGPU_SAMPLERS,
        [BINDING_TEXTURE] = WEBGPU_TEXTURES,
        [BINDING_STORAGE_TEXTURE] = WEBGPU_STORAGE_TEXTURES,
    };
    uint32_t counts[BINDING_KIND_COUNT] = {0};
    InstVector bound = entry_point_bindings(entry);
    FOR_EACH (Inst, variable, &bound) {
        BindingKind kind = webgpu_binding_kind(variable);
        Slot slot = variable_slot(variable);
        need(tally, limit_of_kind[kind], ++counts[kind], entry);
        need(tally, WEBGPU_BIND_GROUPS, (uint64_t)slot.set + 1, variable);
        need(tally, WEBGPU_BINDINGS, (uint64_t)slot.binding + 1, variable);
        if (buffer_block_type(variable))
            count_buffer(tally, variable);
        if (kind == BINDING_STORAGE_TEXTURE && webgpu_storage_tier(variable) == TIER_2)
            tally->needs.features |= FEATURE_TEXTURE_FORMATS_TIER2;
    }
}

// Inputs and outputs

static bool is_inter_stage_built_in(SpvBuiltIn built_in) {
    static const uint32_t counted[] = {
        SpvBuiltInFrontFacing, SpvBuiltInSampleId,     SpvBuiltInSampleMask,
        SpvBuiltInPrimitiveId, SpvBuiltInSubgroupSize, SpvBuiltInSubgroupLocalInvocationId,
    };
    return IS_AMONG(built_in, counted);
}

// Clip distances take the highest locations of a vertex stage. A fragment stage's built-ins take
// any that are free.
static void count_interface(Tally *tally, const Inst *entry) {
    bool is_vertex = entry_point_model(entry) == SpvExecutionModelVertex;
    SpvStorageClass between_stages = is_vertex ? SpvStorageClassOutput : SpvStorageClassInput;
    uint64_t end = 0, varyings = 0, clip_locations = 0;
    InstVector interface = entry_point_interface(entry);
    FOR_EACH (Inst, variable, &interface) {
        Port port = variable_port(variable);
        uint64_t port_end = port.location == NO_LOCATION ? 0 : (uint64_t)port.location + 1;
        if (!is_variable_in(variable, between_stages)) {
            need(tally, is_vertex ? WEBGPU_ATTRIBUTES : WEBGPU_ATTACHMENTS, port_end, variable);
            continue;
        }
        if (port.built_in == SpvBuiltInClipDistance)
            clip_locations = round_up(type_element_count(port.type), CLIP_DISTANCES_PER_LOCATION) /
                             CLIP_DISTANCES_PER_LOCATION;
        varyings += port_end || is_inter_stage_built_in(port.built_in);
        end = port_end > end ? port_end : end;
    }
    need(tally, WEBGPU_VARYINGS, end + clip_locations, entry);
    need(tally, WEBGPU_VARYINGS, varyings, entry);
}

// Workgroups

static void count_workgroup(Tally *tally, const Inst *entry) {
    uint32_t size[3] = {0};
    workgroup_size(&tally->layouts->constants, entry, size);
    uint64_t invocations = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        need(tally, WEBGPU_WORKGROUP_X + axis, size[axis], entry);
        bool overflows = size[axis] && invocations > UINT64_MAX / size[axis];
        invocations = overflows ? UINT64_MAX : invocations * size[axis];
    }
    need(tally, WEBGPU_INVOCATIONS, invocations, entry);

    uint64_t bytes = 0;
    InstVector used = entry_point_used_variables(entry);
    FOR_EACH (Inst, variable, &used)
        if (is_variable_in(variable, SpvStorageClassWorkgroup))
            bytes +=
                round_up(wgsl_variable_size(tally->layouts, variable), WORKGROUP_VARIABLE_UNIT);
    need(tally, WEBGPU_WORKGROUP_BYTES, bytes, entry);
}

const WebgpuNeeds *webgpu_needs(Module *module) {
    if (!module->host_changes || !module->host_changes->is_for_webgpu)
        return NULL;
    Obstacles obstacles = {.module = module, .features = UINT32_MAX};
    find_webgpu_obstacles(&obstacles);
    if (has_obstacles(&obstacles))
        return NULL;
    Layouts layouts = layouts_create(module);
    Tally tally = {
        {.features = obstacles.features_used}, &layouts, target_layouts_create(&layouts)};
    FOR_EACH_ENTRY_POINT (entry, module) {
        count_resources(&tally, entry);
        if (entry_point_model(entry) == SpvExecutionModelGLCompute)
            count_workgroup(&tally, entry);
        else
            count_interface(&tally, entry);
    }
    return arena_copy(module->arena, &tally.needs, sizeof tally.needs);
}
