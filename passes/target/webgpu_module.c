// What WebGPU asks of a module as a whole. Here and in the other webgpu_*.c, something is allowed
// only if both naga and Tint read it.

#include "ir/analysis/call_graph.h"
#include "ir/host/host_changes.h"
#include "passes/target/obstacles.h"
#include "passes/target/webgpu_bindings.h"

static const uint32_t capabilities[] = {
    SpvCapabilityMatrix,
    SpvCapabilityShader,
    SpvCapabilityGeometry, // for PrimitiveId
    SpvCapabilityFloat16,
    SpvCapabilityClipDistance,
    SpvCapabilitySampleRateShading,
    SpvCapabilitySampled1D,
    SpvCapabilityImage1D,
    SpvCapabilitySampledCubeArray,
    SpvCapabilityStorageImageExtendedFormats,
    SpvCapabilityImageQuery,
    SpvCapabilityDerivativeControl,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformQuad,
    SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityStorageInputOutput16,
};

bool webgpu_has_capability(SpvCapability capability) {
    return IS_AMONG(capability, capabilities);
}

// Non-semantic instructions are let through, so that diagnostics can have their lines.
bool webgpu_has_extension(const Inst *extension) {
    return inst_string_equals(extension, 0, "SPV_KHR_non_semantic_info") ||
           inst_string_equals(extension, 0, "SPV_KHR_relaxed_extended_instruction") ||
           inst_string_equals(extension, 0, "SPV_KHR_storage_buffer_storage_class") ||
           inst_string_equals(extension, 0, "SPV_KHR_16bit_storage");
}

static void check_mode(Obstacles *obstacles, const Inst *mode) {
    const char *help = NULL;
    switch (literal(mode, MODE_KIND)) {
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeLocalSize: return;
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged: help = "--drop-hints"; break;
    case SpvExecutionModeLocalSizeId: help = "--freeze-sizing-constants"; break;
    default: break;
    }
    add_obstacle(obstacles, NULL, help, "the execution mode %s",
                 enumerant_name(OPERAND_KIND_EXECUTION_MODE, literal(mode, MODE_KIND)));
}

static void check_bindings(Obstacles *obstacles, const Inst *entry) {
    InstVector bound = entry_point_bindings(entry);
    for (uint32_t at = 1; at < bound.count; at++) {
        Slot slot = variable_slot(bound.items[at]);
        Slot before = variable_slot(bound.items[at - 1]);
        if (slot.set == before.set && slot.binding == before.binding)
            add_obstacle(obstacles, bound.items[at], "--resolve-binding-conflicts",
                         "a second resource at %u:%u", slot.set, slot.binding);
    }
}

static bool uses_subgroups(const Inst *entry) {
    InstVector interface = entry_point_interface(entry);
    FOR_EACH (Inst, variable, &interface) {
        SpvBuiltIn built_in = built_in_of(variable);
        if (built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInSubgroupLocalInvocationId)
            return true;
    }
    FunctionVector functions = function_call_tree(entry_point_function(entry));
    FOR_EACH (Function, function, &functions)
        FOR_EACH_FUNCTION_INST (inst, function)
            if (is_group_non_uniform(inst))
                return true;
    return false;
}

static void check_entry_points(Obstacles *obstacles) {
    Module *module = obstacles->module;
    if (!module->sections[SECTION_ENTRY_POINTS].first)
        add_obstacle(obstacles, NULL, NULL, "a module with no entry point");
    FOR_EACH_ENTRY_POINT (entry, module) {
        SpvExecutionModel model = entry_point_model(entry);
        if (!is_webgpu_stage(model))
            add_obstacle(obstacles, NULL, NULL, "the stage %s",
                         enumerant_name(OPERAND_KIND_EXECUTION_MODEL, model));
        check_bindings(obstacles, entry);
        if (model == SpvExecutionModelVertex &&
            module_has_capability(module, SpvCapabilityGroupNonUniform) && uses_subgroups(entry))
            add_obstacle(obstacles, NULL, NULL, "subgroups in a vertex shader");
        if (model == SpvExecutionModelGLCompute &&
            !entry_point_mode(entry, SpvExecutionModeLocalSize))
            add_obstacle(obstacles, NULL, "--freeze-sizing-constants",
                         "a workgroup size that LocalSize does not give");
    }
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES])
        check_mode(obstacles, mode);
}

static void check_global(Obstacles *obstacles, const Inst *inst) {
    if (inst->op == SpvOpVariable)
        check_webgpu_variable(obstacles, inst);
    else if (inst->op == SpvOpSpecConstantOp || inst->op == SpvOpSpecConstantComposite)
        add_obstacle(obstacles, inst, "--lower-spec-operations", "%s", opcode_name(inst->op));
    else if (inst->type && !inst_has(inst, TRAIT_DEBUG))
        check_webgpu_type(obstacles, inst, inst->type);
    if (inst->op == SpvOpTypeStruct && !inst->operand_count)
        add_obstacle(obstacles, inst, NULL, "an empty struct");
    if (inst->op > SpvOpVariable && !inst_has(inst, TRAIT_DEBUG))
        add_obstacle(obstacles, inst, NULL, "%s", opcode_name(inst->op));
}

bool webgpu_has_signature(const Function *function) {
    FOR_EACH_PARAMETER (parameter, function) {
        if (!type_is_pointer(parameter->type))
            continue;
        SpvStorageClass storage_class = pointer_storage_class(parameter);
        if (storage_class != SpvStorageClassFunction && storage_class != SpvStorageClassPrivate &&
            storage_class != SpvStorageClassUniformConstant)
            return false;
    }
    return !type_contains(function_return_type(function), CONTAINS_POINTER | CONTAINS_HANDLE);
}

static void check_function(Obstacles *obstacles, Function *function) {
    if (!function->first)
        add_obstacle(obstacles, function->def, NULL, "an imported function");
    FOR_EACH_PARAMETER (parameter, function)
        check_webgpu_type(obstacles, parameter, parameter->type);
    if (!webgpu_has_signature(function))
        add_obstacle(
            obstacles, function->def, "--inline=all",
            "passing a pointer into a buffer or a workgroup, or returning a pointer or a handle");
    FOR_EACH_FUNCTION_INST (inst, function)
        check_webgpu_operation(obstacles, inst);
}

static bool has_what_enables(const GrammarEntry *entry) {
    for (uint32_t at = 0; at < entry->capability_count; at++)
        if (webgpu_has_capability(grammar_capability(entry, at)))
            return true;
    return !entry->capability_count && !entry->extension_count;
}

// What no variable or instruction has shown: unused types, and decorations of anything else.
static void check_leftovers(Obstacles *obstacles) {
    FOR_EACH_GLOBAL (inst, obstacles->module)
        if (inst_has(inst, TRAIT_TYPE) && inst->op != SpvOpTypeFunction)
            check_webgpu_type(obstacles, inst, inst);
    FOR_EACH_DECORATION (at, obstacles->module) {
        const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_DECORATION, at->kind);
        if (at->target && entry && !has_what_enables(entry))
            add_obstacle(obstacles, NULL, NULL, "the decoration %s", grammar_name(entry));
    }
}

void find_webgpu_obstacles(Obstacles *obstacles) {
    Module *module = obstacles->module;
    if (module_addressing_model(module) != SpvAddressingModelLogical)
        add_obstacle(
            obstacles, NULL, NULL, "the addressing model %s",
            enumerant_name(OPERAND_KIND_ADDRESSING_MODEL, module_addressing_model(module)));
    if (module_memory_model(module) == SpvMemoryModelVulkan)
        add_obstacle(obstacles, NULL, NULL, "this use of Vulkan's memory model");
    check_entry_points(obstacles);
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS]) {
        bool is_non_semantic =
            import->ext_set == EXT_SET_NON_SEMANTIC || import->ext_set == EXT_SET_SHADER_DEBUG;
        if (import->ext_set != EXT_SET_GLSL && !is_non_semantic)
            add_obstacle(obstacles, NULL, NULL, "the instruction set %s",
                         inst_string(module->scratch, import, 0, NULL));
    }
    FOR_EACH_GLOBAL (inst, module)
        check_global(obstacles, inst);
    FOR_EACH_FUNCTION (function, module)
        check_function(obstacles, function);
    if (!has_obstacles(obstacles))
        check_leftovers(obstacles);
}
