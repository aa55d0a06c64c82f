// What no version of MSL, HLSL, GLSL or ESSL has.

#include "passes/shared/descriptors.h"
#include "passes/target/cross_languages.h"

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

void find_cross_obstacles(Obstacles *obstacles, Target target) {
    unsigned language = 1U << target;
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
    if (has_obstacles(obstacles))
        return;
    Gaps gaps = {.found.module = module, .target = target};
    find_declaration_gaps(&gaps);
    find_resource_gaps(&gaps);
    find_operation_gaps(&gaps);
    warn_of_gaps(&gaps);
}
