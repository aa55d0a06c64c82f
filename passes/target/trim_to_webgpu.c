// Removes every capability and extension that WebGPU lacks, from a module that uses nothing that
// WebGPU lacks. Any other module is left as it is. Coherent goes too: in WGSL a barrier orders any
// memory within a workgroup, and nothing does between workgroups.

#include "passes/target/obstacles.h"
#include "passes/target/passes.h"

// A capability may have been standing in for those that it implies.
static void declare_implied(Module *module, SpvCapability capability) {
    const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_CAPABILITY, capability);
    for (uint32_t at = 0; entry && at < entry->capability_count; at++) {
        SpvCapability implied = grammar_capability(entry, at);
        if (!webgpu_has_capability(implied))
            declare_implied(module, implied);
        else if (!module_has_capability(module, implied))
            module_add_capability(module, implied);
    }
}

bool trim_to_webgpu(Module *module, const PassOptions *options) {
    Obstacles obstacles = {.module = module, .features = options->features};
    find_webgpu_obstacles(&obstacles);
    if (has_obstacles(&obstacles) || module->version > SPIRV_VERSION(1, 3))
        return false;
    bool changed = undecorate_everywhere(module, SpvDecorationCoherent);
    FOR_EACH_INST (declared, &module->sections[SECTION_CAPABILITIES]) {
        SpvCapability capability = literal(declared, 0);
        if (!webgpu_has_capability(capability)) {
            changed |= module_remove_capability(module, capability);
            declare_implied(module, capability);
        }
    }
    FOR_EACH_INST (mode, &module->sections[SECTION_MEMORY_MODEL])
        if (mode->op == SpvOpSamplerImageAddressingModeNV)
            inst_remove(mode);
    FOR_EACH_INST (extension, &module->sections[SECTION_EXTENSIONS]) {
        if (!webgpu_has_extension(extension)) {
            inst_remove(extension);
            changed = true;
        }
    }
    return changed;
}
