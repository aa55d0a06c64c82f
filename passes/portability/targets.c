// --target: each target is a list of passes. docs/targets.md gives the reason for each.

#include "passes/portability/targets.h"

#include "ir/analysis/uniformity.h"
#include "ir/image_operations.h"
#include "passes/portability/obstacles.h"
#include "passes/runner.h"

// A list ends with a step that has no pass.
typedef struct TargetStep {
    PassFunction *pass;
    const char *argument;
} TargetStep;

static const TargetStep webgpu_constants[] = {
    {prune, NULL},
    {strip_debug_printf, NULL},
    {downgrade_memory_model, NULL},
    {freeze_sizing_constants, NULL},
    {lower_spec_operations, NULL},
    {apply_assumptions, NULL},
    {lower_sparse_images, NULL},
    {lower_image_operands, NULL},
    {0},
};

// Only for a module that hides_something.
static const TargetStep webgpu_exposure[] = {
    {inline_calls, "all"},
    {prune, NULL},
    {private_to_local, NULL},
    {promote_variables, NULL},
    {remove_dead_code, NULL},
    {0},
};

static const TargetStep webgpu_resources[] = {
    {sweep_globals, NULL},
    {move_draw_parameters, NULL},
    {move_push_constants, NULL},
    {lower_input_attachments, NULL},
    {split_samplers, NULL},
    {separate_depth_sampling, NULL},
    {hoist_derivatives, NULL},
    {split_descriptor_arrays, NULL},
    {lower_storage_cubes, NULL},
    {upgrade_buffer_blocks, NULL},
    {infer_storage_access, NULL},
    {flatten_interfaces, NULL},
    {merge_components, NULL},
    {scalarize_sample_mask, NULL},
    {settle_built_ins, NULL},
    {repack_buffers, NULL},
    {zero_init_workgroup_memory, NULL},
    {0},
};

static const TargetStep webgpu_operations[] = {
    {trim_capabilities, NULL},
    {lower_version, NULL},
    {lower_demote, NULL},
    {lower_barriers, NULL},
    {remove_fallthrough, NULL},
    {add_loop_exits, NULL},
    {expand_extended_arithmetic, NULL},
    {expand_float_tests, NULL},
    {expand_modf_frexp, NULL},
    {expand_signed_modulo, NULL},
    {expand_vector_logic, NULL},
    {expand_geometry, NULL},
    {polyfill_builtins, "atomic-compare-exchange,bitcast"},
    {hide_non_finite_constants, NULL},
    {match_signedness, NULL},
    {zero_undefs, NULL},
    {generate_webgpu_initializers, NULL},
    {drop_hints, NULL},
    {sweep_globals, NULL},
    {strip_unused_layouts, NULL},
    {name_row_major_structs, NULL},
    {trim_capabilities, NULL},
    {trim_to_webgpu, NULL},
    {check_target, "webgpu"},
    {strip_lines, NULL},
    {strip_nonsemantic, NULL},
    {declare_coordinate_types, NULL},
    {0},
};

// All four languages of SPIRV-Cross start with these.
static const TargetStep cross[] = {
    {strip_debug_printf, NULL},
    {apply_assumptions, NULL},
    {lower_sparse_images, NULL},
    {0},
};

static const TargetStep msl[] = {
    {lower_workgroup_matrices, NULL},
    {module_vars_to_params, NULL},
    {check_target, "msl"},
    {0},
};

static const TargetStep hlsl[] = {
    {move_draw_parameters, NULL},
    {repack_buffers, "hlsl"},
    {trim_capabilities, NULL},
    {check_target, "hlsl"},
    {0},
};

// The last uniform buffer binding that every OpenGL ES 3 has.
#define GL_DRAW_PARAMETERS "0:23"

// GLSL has the other draw parameters, so this is only for a module with multiview.
static const TargetStep glsl_views[] = {
    {move_draw_parameters, GL_DRAW_PARAMETERS},
    {0},
};

static const TargetStep glsl[] = {
    {split_descriptor_arrays, "samplers"},
    {repack_buffers, "glsl"},
    {sign_invocation_id, NULL},
    {polyfill_builtins, "atomic-compare-exchange"},
    {trim_capabilities, NULL},
    {check_target, "glsl"},
    {0},
};

static const TargetStep essl[] = {
    {move_draw_parameters, GL_DRAW_PARAMETERS},
    {split_descriptor_arrays, "samplers"},
    {replace_desc_array_access, NULL},
    {repack_buffers, "essl"},
    {sign_invocation_id, NULL},
    {polyfill_builtins, "atomic-compare-exchange"},
    {trim_capabilities, NULL},
    {check_target, "essl"},
    {0},
};

static bool run_steps(Runner *runner, const TargetStep *steps) {
    bool changed = false;
    for (; steps->pass; steps++)
        changed |= run_pass(runner, steps->pass, steps->argument);
    return changed;
}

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
    if (target == TARGET_GLSL && module_has_capability(runner->module, SpvCapabilityMultiView))
        changed |= run_steps(runner, glsl_views);
    return run_steps(runner, lists[target]) || changed;
}
