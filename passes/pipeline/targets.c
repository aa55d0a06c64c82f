// --target: each target is a list of passes. docs/targets.md gives the reason for each.

#include "passes/target/targets.h"

#include "ir/analysis/uniformity.h"
#include "passes/pipeline/runner.h"
#include "passes/shared/image_operations.h"
#include "passes/target/obstacles.h"

// A list ends with a step that has no pass.
typedef struct TargetStep {
    PassFunction *pass;
    const char *argument;
    bool (*is_needed)(Module *module); // NULL for always
} TargetStep;

// Conditions

static bool queries_layers(const Inst *inst) {
    return (inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod) &&
           literal(accessed_image_type(inst), IMAGE_ARRAYED);
}

// Calls and variables keep a derivative from being hoisted, a pointer from being resolved, and a
// layer count from being seen to be unused.
static bool hides_something(Module *module) {
    Uniformity uniformity = uniformity_analyze(module);
    FOR_EACH_FUNCTION (function, module) {
        if (!webgpu_has_signature(function))
            return true;
        FOR_EACH_FUNCTION_INST (inst, function)
            if (queries_layers(inst) ||
                (inst_has(inst, TRAIT_DERIVATIVE) && block_is_divergent(&uniformity, inst->block)))
                return true;
    }
    return false;
}

static bool has_built_in(Module *module, SpvBuiltIn built_in) {
    FOR_EACH_GLOBAL (inst, module)
        if (decoration_value(inst, SpvDecorationBuiltIn, SpvBuiltInMax) == (uint32_t)built_in)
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

// The lists

static const TargetStep webgpu_constants[] = {
    {.pass = prune},
    {.pass = strip_debug_printf},
    {.pass = downgrade_memory_model},
    {.pass = freeze_sizing_constants},
    {.pass = lower_spec_operations},
    {.pass = apply_assumptions},
    {.pass = lower_sparse_images},
    {.pass = lower_image_operands},
    {0},
};

// Only for a module that hides_something.
static const TargetStep webgpu_exposure[] = {
    {inline_calls, .argument = "all"}, {.pass = prune},
    {.pass = private_to_local},        {.pass = promote_variables},
    {.pass = remove_dead_code},        {0},
};

static const TargetStep webgpu_resources[] = {
    {.pass = sweep_globals},
    {.pass = move_draw_parameters},
    {.pass = move_push_constants},
    {.pass = lower_input_attachments},
    {.pass = split_samplers},
    {.pass = separate_depth_sampling},
    {.pass = hoist_derivatives},
    {.pass = split_descriptor_arrays},
    {.pass = lower_storage_cubes},
    {.pass = upgrade_buffer_blocks},
    {.pass = infer_storage_access},
    {.pass = flatten_interfaces},
    {.pass = merge_components},
    {.pass = scalarize_sample_mask},
    {.pass = settle_built_ins},
    {.pass = repack_buffers},
    {.pass = zero_init_workgroup_memory},
    {0},
};

static const TargetStep webgpu_operations[] = {
    {.pass = trim_capabilities},
    {.pass = lower_version},
    {.pass = lower_demote},
    {.pass = lower_barriers},
    {.pass = remove_fallthrough},
    {.pass = add_loop_exits},
    {.pass = expand_extended_arithmetic},
    {.pass = expand_float_tests},
    {.pass = expand_modf_frexp},
    {.pass = expand_signed_modulo},
    {.pass = expand_vector_logic},
    {.pass = expand_geometry},
    {.pass = expand_elect},
    {polyfill_builtins, .argument = "atomic-compare-exchange,bitcast"},
    {.pass = hide_non_finite_constants},
    {.pass = match_signedness},
    {.pass = sink_lets},
    {.pass = zero_undefs},
    {.pass = generate_webgpu_initializers},
    {.pass = drop_hints},
    {.pass = sweep_globals},
    {.pass = strip_unused_layouts},
    {.pass = name_row_major_structs},
    {.pass = trim_capabilities},
    {.pass = trim_to_webgpu},
    {check_target, .argument = "webgpu"},
    {.pass = strip_lines},
    {.pass = strip_nonsemantic},
    {.pass = declare_coordinate_types},
    {0},
};

// All four languages of SPIRV-Cross start with these.
static const TargetStep cross[] = {
    {.pass = strip_debug_printf},
    {.pass = apply_assumptions},
    {.pass = lower_sparse_images},
    {0},
};

static const TargetStep msl[] = {
    {.pass = lower_workgroup_matrices},
    {.pass = module_vars_to_params},
    {check_target, .argument = "msl"},
    {0},
};

static const TargetStep hlsl[] = {
    {move_draw_parameters, .is_needed = has_view_or_draw_index},
    {repack_buffers, .argument = "hlsl"},
    {.pass = trim_capabilities},
    {check_target, .argument = "hlsl"},
    {0},
};

// The last uniform buffer binding that every OpenGL ES 3 has.
#define GL_DRAW_PARAMETERS "0:23"

static const TargetStep glsl[] = {
    {move_draw_parameters, GL_DRAW_PARAMETERS, has_view_index},
    {split_descriptor_arrays, .argument = "samplers"},
    {repack_buffers, .argument = "glsl"},
    {lower_image_operands, .is_needed = fetches_sample_with_offset},
    {.pass = sign_invocation_id},
    {polyfill_builtins, .argument = "atomic-compare-exchange"},
    {.pass = trim_capabilities},
    {check_target, .argument = "glsl"},
    {0},
};

static const TargetStep essl[] = {
    {move_draw_parameters, .argument = GL_DRAW_PARAMETERS},
    {split_descriptor_arrays, .argument = "samplers"},
    {.pass = replace_desc_array_access},
    {repack_buffers, .argument = "essl"},
    {lower_image_operands, .is_needed = fetches_sample_with_offset},
    {.pass = sign_invocation_id},
    {polyfill_builtins, .argument = "atomic-compare-exchange"},
    {.pass = trim_capabilities},
    {check_target, .argument = "essl"},
    {0},
};

// Running them

static bool run_steps(Runner *runner, const TargetStep *steps) {
    bool changed = false;
    for (; steps->pass; steps++)
        if (!steps->is_needed || steps->is_needed(runner->module))
            changed |= run_pass(runner, steps->pass, steps->argument);
    return changed;
}

static bool port_to_webgpu(Runner *runner) {
    bool changed = run_steps(runner, webgpu_constants);
    if (hides_something(runner->module))
        changed |= run_steps(runner, webgpu_exposure);
    changed |= run_steps(runner, webgpu_resources);
    return run_steps(runner, webgpu_operations) || changed;
}

bool port_to_target(Runner *runner, const char *argument) {
    // WebGPU refuses a pipeline that sets an override which the module no longer has.
    runner->options.preserve_spec_constants = true;
    Target target = target_named(argument);
    if (target == TARGET_WEBGPU)
        return port_to_webgpu(runner);
    const TargetStep *const lists[] = {
        [TARGET_MSL] = msl, [TARGET_HLSL] = hlsl, [TARGET_GLSL] = glsl, [TARGET_ESSL] = essl};
    bool changed = run_steps(runner, cross);
    return run_steps(runner, lists[target]) || changed;
}
