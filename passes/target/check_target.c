// Reports, all at once, what a target cannot express. It changes nothing.

#include "ir/analysis/uniformity.h"
#include "passes/shared/descriptors.h"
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

// Only warnings, as naga does not check this and the analysis errs towards divergence.
static void warn_of_divergence(Module *module) {
    enum { MAX_WARNINGS = 20 };
    Uniformity uniformity = uniformity_analyze(module);
    uint32_t count = 0;
    FOR_EACH_MODULE_INST (inst, module)
        if ((inst_has(inst, TRAIT_DERIVATIVE) || inst->op == SpvOpControlBarrier) &&
            block_is_divergent(&uniformity, inst->block) && count++ < MAX_WARNINGS)
            module_warn(module, inst, "WGSL wants uniform control flow for this %s in %s",
                        opcode_name(inst->op), inst_describe(module, inst->block->function->def));
    if (count > MAX_WARNINGS)
        module_warn(module, NULL, "and for %u more instructions", count - MAX_WARNINGS);
}

// The languages of SPIRV-Cross. Only what no version of one has is listed: the rest depends on the
// version that the user picks there.

enum {
    MSL = 1 << TARGET_MSL,
    HLSL = 1 << TARGET_HLSL,
    GLSL = 1 << TARGET_GLSL,
    ESSL = 1 << TARGET_ESSL,
};

static unsigned languages_without_stage(SpvExecutionModel model) {
    switch (model) {
    case SpvExecutionModelKernel: return MSL | HLSL | GLSL | ESSL;
    case SpvExecutionModelGeometry: return MSL;
    case SpvExecutionModelRayGenerationKHR:
    case SpvExecutionModelIntersectionKHR:
    case SpvExecutionModelAnyHitKHR:
    case SpvExecutionModelClosestHitKHR:
    case SpvExecutionModelMissKHR:
    case SpvExecutionModelCallableKHR: return MSL | GLSL | ESSL;
    default: return 0;
    }
}

static void check_cross_value(Obstacles *obstacles, unsigned language, const Inst *inst) {
    const Inst *type = inst->op == SpvOpVariable ? variable_store_type(inst) : inst->type;
    if (!type)
        return;
    if (language & (HLSL | GLSL | ESSL) && type_contains(type, CONTAINS_PHYSICAL_POINTER))
        add_obstacle(obstacles, inst, NULL, "buffer addresses");
    if (language & ESSL && type_is_float(type) && type_width(type) == 64)
        add_obstacle(obstacles, inst, NULL, "64-bit floats");
    if (language & (GLSL | ESSL) && type->op == SpvOpTypeRayQueryKHR)
        add_obstacle(obstacles, inst, NULL, "ray queries");
    if (language & (MSL | HLSL | ESSL) && inst->op == SpvOpImageSparseTexelsResident)
        add_obstacle(obstacles, inst, "--assume=resident-texels", "sparse residency");
    if (language & (GLSL | ESSL) && built_in_of(inst) == SpvBuiltInShadingRateKHR)
        add_obstacle(obstacles, inst, "--assume=full-shading-rate", "the shading rate");
    if (language & (GLSL | ESSL) && inst->op == SpvOpVariable &&
        type->op == SpvOpTypeRuntimeArray && variable_is_descriptor_array(inst) &&
        descriptor_switch_obstacle(inst, 0))
        add_obstacle(obstacles, inst, "--split-descriptor-arrays=length=N",
                     "an unsized array of descriptors");
}

static void find_cross_obstacles(Obstacles *obstacles, unsigned language) {
    Module *module = obstacles->module;
    FOR_EACH_ENTRY_POINT (entry, module)
        if (languages_without_stage(entry_point_model(entry)) & language)
            add_obstacle(obstacles, NULL, NULL, "the stage %s",
                         enumerant_name(OPERAND_KIND_EXECUTION_MODEL, entry_point_model(entry)));
    FOR_EACH_GLOBAL (inst, module)
        if (inst->op == SpvOpVariable && inst->uses)
            check_cross_value(obstacles, language, inst);
    FOR_EACH_MODULE_INST (inst, module)
        if (inst->op != SpvOpVariable || inst->uses)
            check_cross_value(obstacles, language, inst);
}

// The report

static void report(Module *module, Target target, const Obstacle *obstacle) {
    Arena *scratch = module->scratch;
    const Inst *where = obstacle->where;
    const char *place = "";
    if (where && inst_is_global(where))
        place = arena_format(scratch, ", in %s", inst_describe(module, where));
    else if (where)
        place = arena_format(scratch, ", in function %s",
                             inst_describe(module, inst_function(where)->def));
    if (where && obstacle->count > 1)
        place = arena_format(scratch, "%s and %u more %s", place, obstacle->count - 1,
                             obstacle->count == 2 ? "place" : "places");
    const char *help =
        obstacle->help ? arena_format(scratch, "; %s would help", obstacle->help) : "";
    module_error(module, where, "%s cannot express %s%s%s", languages[target], obstacle->feature,
                 place, help);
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
        if (!has_obstacles(&obstacles))
            warn_of_divergence(module);
    } else {
        find_cross_obstacles(&obstacles, 1U << target);
        if (options->features)
            module_warn(module, NULL, "--webgpu-features has no effect on %s", languages[target]);
    }
    for (uint32_t at = 0; at < obstacles.of_variables.count; at++)
        report(module, target, &obstacles.of_variables.items[at]);
    for (uint32_t at = 0; at < obstacles.others.count; at++)
        report(module, target, &obstacles.others.items[at]);
    return false;
}
