// What a host passes to WebGPU as it stands, and so is spelled in WebGPU's way.
#include "tools/libhone/reflect_parts.h"

#include "ir/core/ir.h"
#include "passes/target/target_options.h"
#include "passes/target/webgpu_bindings.h"

// Layouts

static uint32_t visibility_of(const Inst *entry) {
    enum { TO_VERTEX = 1, TO_FRAGMENT = 2, TO_COMPUTE = 4 };
    switch (entry_point_model(entry)) {
    case SpvExecutionModelVertex: return TO_VERTEX;
    case SpvExecutionModelFragment: return TO_FRAGMENT;
    default: return TO_COMPUTE;
    }
}

static void reflect_buffer_layout(Reflector *reflector, const Inst *variable) {
    const char *storage =
        declared_storage_access(variable) == STORAGE_READ ? "read-only-storage" : "storage";
    json_string(&reflector->json, "type", buffer_is_storage(variable) ? storage : "uniform");
    json_number(&reflector->json, "minBindingSize",
                webgpu_binding_size(&reflector->target_layouts, buffer_block_type(variable)));
}

static void reflect_sampler_layout(Reflector *reflector, const Inst *variable) {
    json_string(&reflector->json, "type", webgpu_sampler_type(variable));
}

static void reflect_view_dimension(Json *json, const Inst *image) {
    static const char *const names[][2] = {[SpvDim1D] = {"1d"},
                                           [SpvDim2D] = {"2d", "2d-array"},
                                           [SpvDim3D] = {"3d"},
                                           [SpvDimCube] = {"cube", "cube-array"}};
    json_string(json, "viewDimension",
                names[literal(image, IMAGE_DIM)][literal(image, IMAGE_ARRAYED) != 0]);
}

static void reflect_texture_layout(Reflector *reflector, const Inst *variable) {
    const Inst *image = variable_image_type(variable);
    json_string(&reflector->json, "sampleType", webgpu_sample_type(variable));
    reflect_view_dimension(&reflector->json, image);
    json_bool(&reflector->json, "multisampled", literal(image, IMAGE_MULTISAMPLED));
}

static void reflect_storage_texture_layout(Reflector *reflector, const Inst *variable) {
    static const char *const accesses[] = {"read-only", "write-only", "read-write"};
    const Inst *image = variable_image_type(variable);
    json_string(&reflector->json, "access", accesses[declared_storage_access(variable)]);
    json_string(&reflector->json, "format", webgpu_storage_format(image).name);
    reflect_view_dimension(&reflector->json, image);
}

static void reflect_layout_entry(Reflector *reflector, const Inst *variable, uint32_t visibility) {
    static const struct {
        const char *key;
        void (*reflect)(Reflector *reflector, const Inst *variable);
    } members[] = {
        [BINDING_UNIFORM_BUFFER] = {"buffer", reflect_buffer_layout},
        [BINDING_STORAGE_BUFFER] = {"buffer", reflect_buffer_layout},
        [BINDING_SAMPLER] = {"sampler", reflect_sampler_layout},
        [BINDING_TEXTURE] = {"texture", reflect_texture_layout},
        [BINDING_STORAGE_TEXTURE] = {"storageTexture", reflect_storage_texture_layout},
    };
    Json *json = &reflector->json;
    BindingKind kind = webgpu_binding_kind(variable);
    json_open(json, NULL, '{');
    json_number(json, "binding", variable_slot(variable).binding);
    json_number(json, "visibility", visibility);
    json_open(json, members[kind].key, '{');
    members[kind].reflect(reflector, variable);
    json_close(json, '}');
    json_close(json, '}');
}

// How much a variable asks of an entry that would serve another at its binding too.
static uint64_t demand_of(Reflector *reflector, const Inst *variable) {
    switch (webgpu_binding_kind(variable)) {
    case BINDING_SAMPLER: return !strcmp(webgpu_sampler_type(variable), "non-filtering");
    case BINDING_TEXTURE: return !strcmp(webgpu_sample_type(variable), "float");
    case BINDING_STORAGE_TEXTURE: return 0;
    default: return webgpu_binding_size(&reflector->target_layouts, buffer_block_type(variable));
    }
}

static void reflect_shared_entry(Reflector *reflector, const StageResource *users, uint32_t count) {
    const Inst *chosen = users->variable;
    uint64_t most = 0;
    uint32_t visibility = 0;
    for (uint32_t at = 0; at < count; at++) {
        if (reflector->module != users[at].stage->module)
            reflector_enter(reflector, users[at].stage->module);
        uint64_t demand = demand_of(reflector, users[at].variable);
        chosen = demand > most ? users[at].variable : chosen;
        most = demand > most ? demand : most;
        visibility |= visibility_of(users[at].stage->entry);
    }
    if (reflector->module != inst_module(chosen))
        reflector_enter(reflector, inst_module(chosen));
    reflect_layout_entry(reflector, chosen, visibility);
}

void reflect_shared_bind_group_layouts(Reflector *reflector, const StageResources *resources) {
    Json *json = &reflector->json;
    json_open(json, "bind_group_layouts", '[');
    for (uint32_t at = 0, count = 0; at < resources->count;) {
        uint32_t set = variable_slot(resources->items[at].variable).set;
        json_open(json, NULL, '{');
        json_number(json, "group", set);
        json_open(json, "entries", '[');
        for (; at < resources->count && variable_slot(resources->items[at].variable).set == set;
             at += count) {
            count = resources_at_one_slot(resources, at);
            reflect_shared_entry(reflector, &resources->items[at], count);
        }
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
}

void reflect_bind_group_layouts(Reflector *reflector, const Inst *entry) {
    Stage alone = {.module = reflector->module, .entry = (Inst *)entry};
    InstVector bound = entry_point_bindings(entry);
    StageResources resources = {0};
    FOR_EACH (Inst, variable, &bound)
        PUSH(reflector->module->scratch, &resources, (StageResource){&alone, variable});
    reflect_shared_bind_group_layouts(reflector, &resources);
}

// The device

void reflect_device_needs(Json *json, const WebgpuNeeds *needs) {
    static const struct {
        uint32_t bit;
        const char *name;
    } features[] = {
        {FEATURE_CLIP_DISTANCES, "clip-distances"},
        {FEATURE_DUAL_SOURCE_BLENDING, "dual-source-blending"},
        {FEATURE_PRIMITIVE_INDEX, "primitive-index"},
        {FEATURE_F16, "shader-f16"},
        {FEATURE_SUBGROUPS, "subgroups"},
        {FEATURE_TEXTURE_FORMATS_TIER1, "texture-formats-tier1"},
        {FEATURE_TEXTURE_FORMATS_TIER2, "texture-formats-tier2"},
    };
    json_open(json, "required_limits", '{');
    for (WebgpuLimit limit = 0; limit < WEBGPU_LIMIT_COUNT; limit++)
        if (needs->limits[limit].amount > webgpu_limits[limit].by_default)
            json_number(json, webgpu_limits[limit].name, needs->limits[limit].amount);
    json_close(json, '}');
    json_open(json, "required_features", '[');
    for (size_t at = 0; at < COUNT_OF(features); at++)
        if (needs->features & features[at].bit)
            json_string(json, NULL, features[at].name);
    json_close(json, ']');
}
