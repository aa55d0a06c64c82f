// The targets that SPIRV-Cross writes. docs/cross-compilers.md gives the reason for each pass.

#include "passes/pipeline/target_steps.h"
#include "passes/target/obstacles.h"

static bool has_built_in(Module *module, SpvBuiltIn built_in) {
    FOR_EACH_GLOBAL (inst, module)
        if (built_in_of(inst) == built_in)
            return true;
    return false;
}

static bool has_view_index(Module *module) {
    return has_built_in(module, SpvBuiltInViewIndex);
}

static bool has_view_or_draw_index(Module *module) {
    return has_view_index(module) || has_built_in(module, SpvBuiltInDrawIndex);
}

static bool fetches_sample_with_offset(Module *module) {
    FOR_EACH_MODULE_INST (inst, module) {
        ImageOperands operands =
            inst->op == SpvOpImageFetch ? image_operands(inst) : (ImageOperands){0};
        if (operands.sample && (operands.const_offset || operands.offset))
            return true;
    }
    return false;
}

// All four languages of SPIRV-Cross start with these. Each ends with its check.
static const TargetStep cross[] = {
    {STEP(strip_debug_printf)},
    {STEP(apply_assumptions)},
    {STEP(lower_sparse_images)},
    {0},
};

static const TargetStep msl[] = {
    {STEP(lower_workgroup_matrices)}, // before the next makes parameters of the variables
    {STEP(module_vars_to_params)},
    {STEP_WITH(check_target, TARGET_MSL)},
    {0},
};

// Here and below, repack_buffers comes after the buffer of draw parameters is added.
static const TargetStep hlsl[] = {
    {STEP(move_draw_parameters), .is_needed = has_view_or_draw_index},
    {STEP_WITH(repack_buffers, TARGET_HLSL)},
    {STEP(trim_capabilities)},
    {STEP_WITH(check_target, TARGET_HLSL)},
    {0},
};

// The last uniform buffer binding that every OpenGL ES 3 has.
enum { GL_DRAW_PARAMETERS_BINDING = 23 };

static const TargetStep glsl[] = {
    {STEP_WITH(move_draw_parameters, true, {0, GL_DRAW_PARAMETERS_BINDING}),
     .is_needed = has_view_index},
    {STEP_WITH(split_descriptor_arrays, .only_samplers = true)},
    {STEP_WITH(repack_buffers, TARGET_GLSL)},
    {STEP(lower_image_operands), .is_needed = fetches_sample_with_offset},
    {STEP(sign_invocation_id)},
    {STEP_WITH(polyfill_builtins, POLYFILL_COMPARE_EXCHANGE)},
    {STEP(trim_capabilities)},
    {STEP_WITH(check_target, TARGET_GLSL)},
    {0},
};

static const TargetStep essl[] = {
    {STEP_WITH(move_draw_parameters, true, {0, GL_DRAW_PARAMETERS_BINDING})},
    {STEP_WITH(split_descriptor_arrays, .only_samplers = true)},
    {STEP(replace_desc_array_access)},
    {STEP_WITH(repack_buffers, TARGET_ESSL)},
    {STEP(lower_image_operands), .is_needed = fetches_sample_with_offset},
    {STEP(sign_invocation_id)},
    {STEP_WITH(polyfill_builtins, POLYFILL_COMPARE_EXCHANGE)},
    {STEP(trim_capabilities)},
    {STEP_WITH(check_target, TARGET_ESSL)},
    {0},
};

bool port_to_cross_compiler(Runner *runner, Target target) {
    const TargetStep *const lists[] = {
        [TARGET_MSL] = msl, [TARGET_HLSL] = hlsl, [TARGET_GLSL] = glsl, [TARGET_ESSL] = essl};
    bool changed = run_steps(runner, cross);
    return run_steps(runner, lists[target]) || changed;
}
