// Reports, all at once, what a target cannot express. It changes nothing.

#include "ir/analysis/uniformity.h"
#include "passes/target/cross_languages.h"
#include "passes/target/obstacles.h"
#include "passes/target/passes.h"

static const char *const languages[] = {"WebGPU", "MSL", "HLSL", "GLSL", "ESSL"};

// WebGPU

static void check_declarations(Obstacles *obstacles) {
    Module *module = obstacles->module;
    if (module->version > SPIRV_VERSION(1, 3))
        add_obstacle(obstacles, NULL, NULL, "SPIR-V above 1.3");
    if (has_obstacles(obstacles))
        return;
    FOR_EACH_INST (declared, &module->sections[SECTION_CAPABILITIES])
        if (!webgpu_has_capability(literal(declared, 0)))
            add_obstacle(obstacles, NULL, "--trim-to-webgpu", "the capability %s",
                         enumerant_name(OPERAND_KIND_CAPABILITY, literal(declared, 0)));
    FOR_EACH_INST (extension, &module->sections[SECTION_EXTENSIONS])
        if (!webgpu_has_extension(extension))
            add_obstacle(obstacles, NULL, "--trim-to-webgpu", "the extension %s",
                         inst_string(module->scratch, extension, 0, NULL));
}

static bool needs_uniform_flow(const Inst *inst) {
    return inst_has(inst, TRAIT_DERIVATIVE) || inst->op == SpvOpControlBarrier ||
           is_group_non_uniform(inst);
}

// Only warnings, as naga does not check this and the analysis errs towards divergence.
static void warn_of_divergence(Module *module) {
    enum { MAX_WARNINGS = 20 };
    Uniformity uniformity = uniformity_analyze(module);
    uint32_t count = 0;
    FOR_EACH_MODULE_INST (inst, module)
        if (needs_uniform_flow(inst) && block_is_divergent(&uniformity, inst->block) &&
            count++ < MAX_WARNINGS)
            module_warn(module, inst, "WGSL wants uniform control flow for this %s in %s",
                        opcode_name(inst->op), inst_describe(module, inst->block->function->def));
    if (count > MAX_WARNINGS)
        module_warn(module, NULL, "and for %u more instructions", count - MAX_WARNINGS);
}

static void warn_of_precise_floats(Module *module) {
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->decorated & DECORATED_NO_CONTRACTION && inst->type && type_is_float(inst->type)) {
            module_warn(module, inst,
                        "WGSL has no NoContraction, so a driver may regroup or fuse the precise "
                        "floats in %s",
                        inst_describe(module, inst->block->function->def));
            return;
        }
    }
}

// The report

static void report(Module *module, Target target, const Obstacle *obstacle) {
    Arena *scratch = module->scratch;
    const char *help =
        obstacle->help ? arena_format(scratch, "; %s would help", obstacle->help) : "";
    module_error(module, obstacle->where, "%s cannot express %s%s%s", languages[target],
                 obstacle->feature, obstacle_place(module, obstacle), help);
}

const char *parse_target_argument(FlagText flag, TargetArgument *argument) {
    uint32_t bit = strchr(flag.text, ',') ? 0 : names_to_bits(TARGET_NAMES, flag.text);
    argument->target = bit ? (Target)__builtin_ctz(bit) : TARGET_WEBGPU;
    return bit ? NULL : "the targets are " TARGET_NAMES;
}

bool check_target(Module *module, const PassOptions *options, const TargetArgument *argument) {
    Target target = argument->target;
    Obstacles obstacles = {.module = module, .features = options->features};
    if (target == TARGET_WEBGPU) {
        find_webgpu_obstacles(&obstacles);
        if (!has_obstacles(&obstacles))
            check_declarations(&obstacles);
        if (!has_obstacles(&obstacles)) {
            warn_of_divergence(module);
            warn_of_precise_floats(module);
            module_host_changes(module)->is_for_webgpu = true;
        }
    } else {
        find_cross_obstacles(&obstacles, target);
        if (options->features)
            module_warn(module, NULL, "--webgpu-features has no effect on %s", languages[target]);
    }
    for (uint32_t at = 0; at < obstacles.of_variables.count; at++)
        report(module, target, &obstacles.of_variables.items[at]);
    for (uint32_t at = 0; at < obstacles.others.count; at++)
        report(module, target, &obstacles.others.items[at]);
    return false;
}
