#include "passes/target/webgpu_device.h"

#include "ir/core/ir.h"
#include "passes/target/target_options.h"
#include "passes/target/webgpu_bindings.h"

#include <inttypes.h>

// As in requestDevice, asking for less than the default gives the default.
static uint64_t device_limit(const WebgpuLimits *limits, uint32_t features, WebgpuLimit limit) {
    uint64_t named = limits->values[limit];
    if (limit == WEBGPU_BIND_GROUPS && !named && features & FEATURE_MORE_BIND_GROUPS)
        return UINT64_MAX;
    return named > webgpu_limits[limit].by_default ? named : webgpu_limits[limit].by_default;
}

// GLSL's blocks need no instance name.
static const char *describe_variable(const Inst *variable) {
    const Inst *block = buffer_block_type(variable);
    return inst_describe(inst_module(variable),
                         block && !inst_name(variable) && inst_name(block) ? block : variable);
}

static void warn_of_limit(Module *module, WebgpuLimit limit, LimitNeed need, uint64_t available) {
    const char *cause = need.cause->op == SpvOpEntryPoint
                            ? arena_format(module->scratch, "'%s'", entry_point_name(need.cause))
                            : describe_variable(need.cause);
    module_warn(module, NULL,
                "WebGPU's %s must be raised from %" PRIu64 " to %" PRIu64
                " for %s %s; --webgpu-limits says that it is",
                webgpu_limits[limit].name, available, need.amount, webgpu_limits[limit].counts,
                cause);
}

static void warn_of_vertex_stores(Module *module, const Inst *entry) {
    InstVector bound = entry_point_bindings(entry);
    FOR_EACH (Inst, variable, &bound)
        if (binding_is_writable(variable))
            module_warn(module, NULL, "no WebGPU device lets a vertex shader bind %s for writing",
                        describe_variable(variable));
}

static void warn_of_read_write_format(Module *module, const Inst *variable, uint32_t features) {
    const char *format = webgpu_storage_format(variable_image_type(variable)).name;
    FormatTier tier = webgpu_storage_tier(variable);
    if (tier == TIER_NONE)
        module_warn(module, NULL, "no WebGPU device lets a shader both read and write %s, as in %s",
                    format, describe_variable(variable));
    if (tier == TIER_2 && !(features & FEATURE_TEXTURE_FORMATS_TIER2))
        module_warn(module, NULL,
                    "WebGPU needs an optional feature to both read and write %s, as in %s; "
                    "--webgpu-features=texture-formats-tier2 says that it is enabled",
                    format, describe_variable(variable));
}

void warn_of_webgpu_needs(Module *module, const WebgpuNeeds *needs, const WebgpuLimits *limits,
                          uint32_t features) {
    for (WebgpuLimit limit = 0; limit < WEBGPU_LIMIT_COUNT; limit++) {
        uint64_t available = device_limit(limits, features, limit);
        if (needs->limits[limit].amount > available)
            warn_of_limit(module, limit, needs->limits[limit], available);
    }
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) == SpvExecutionModelVertex)
            warn_of_vertex_stores(module, entry);
    FOR_EACH_GLOBAL (variable, module)
        if (variable_has_slot(variable) && variable->uses &&
            webgpu_binding_kind(variable) == BINDING_STORAGE_TEXTURE)
            warn_of_read_write_format(module, variable, features);
}
