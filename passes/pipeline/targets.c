// --target: each target is a list of passes. docs/targets.md gives the reason for each.

#include "ir/analysis/uniformity.h"
#include "passes/pipeline/pipelines.h"
#include "passes/target/obstacles.h"

// A list ends with a step that has no row.
typedef struct TargetStep {
    const PassRow *row;
    const void *argument;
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

// The lists

#define STEP(function) .row = &row_##function
#define STEP_WITH(function, ...)                                                                   \
    STEP(function), .argument = &(const argument_of_##function) {                                  \
        __VA_ARGS__                                                                                \
    }

static const TargetStep webgpu_constants[] = {
    {STEP(prune)},
    {STEP(strip_debug_printf)},
    {STEP(downgrade_memory_model)},
    {STEP(
        freeze_sizing_constants)}, // before lower_spec_operations, which leaves what sizes an array
    {STEP(apply_assumptions)},
    {STEP(lower_sparse_images)}, // before the next, which knows plain accesses only
    {STEP(lower_image_operands)},
    {0},
};

// Only for a module that hides_something.
static const TargetStep webgpu_exposure[] = {
    {STEP_WITH(inline_calls, .is_exhaustive = true, .ignores_marks = true)},
    {STEP(prune)}, // so that a Private variable has one function left
    {STEP(private_to_local)},
    {STEP(promote_variables)},
    {STEP(remove_dead_code)},
    {0},
};

static const TargetStep webgpu_resources[] = {
    {STEP(lower_spec_operations)}, // after inlining, which would repeat what each function computes
    {STEP(sweep_globals)},         // early, so that no unused resource takes a binding
    {STEP(move_draw_parameters)},
    {STEP(move_push_constants)},
    {STEP(lower_input_attachments)},
    {STEP(split_samplers)}, // before the next, which takes textures and samplers apart
    {STEP(separate_depth_sampling)},
    {STEP(hoist_derivatives)}, // before the next puts samples into switches
    {STEP(split_descriptor_arrays)},
    {STEP(lower_storage_cubes)},
    {STEP(upgrade_buffer_blocks)},
    {STEP(infer_storage_access)},
    {STEP(flatten_interfaces)}, // before the next three, which do not look into blocks
    {STEP(merge_components)},
    {STEP(scalarize_sample_mask)},
    {STEP(settle_built_ins)},
    {STEP(repack_buffers)},
    {STEP(zero_init_workgroup_memory)}, // before lower_barriers, as it adds a barrier
    {0},
};

static const TargetStep webgpu_operations[] = {
    {STEP(trim_capabilities)}, // before the next, which an unused extension would stop
    {STEP(lower_version)},
    {STEP(lower_demote)},
    {STEP(lower_barriers)},
    {STEP(remove_fallthrough)},
    {STEP(add_loop_exits)},
    {STEP(expand_extended_arithmetic)},
    {STEP(expand_float_tests)},
    {STEP(expand_modf_frexp)},
    {STEP(expand_signed_modulo)},
    {STEP(expand_vector_logic)},
    {STEP(expand_geometry)},
    {STEP(expand_elect)},
    {STEP_WITH(polyfill_builtins, POLYFILL_COMPARE_EXCHANGE | POLYFILL_BITCAST)},
    {STEP(hide_non_finite_constants)},
    {STEP(match_signedness)}, // after all that adds integer arithmetic
    {STEP(sink_lets)},
    {STEP(zero_undefs)}, // these two after all that adds an undefined value or a variable
    {STEP(generate_webgpu_initializers)},
    {STEP(drop_hints)},
    {STEP(sweep_globals)}, // before the next four, which go by the types that are left
    {STEP(strip_unused_layouts)},
    {STEP(name_row_major_structs)},
    {STEP(trim_capabilities)},
    {STEP(trim_to_webgpu)},
    {STEP_WITH(check_target, TARGET_WEBGPU)}, // before the lines go, by which it names places
    {STEP(strip_lines)},
    {STEP(strip_nonsemantic)},
    {STEP(declare_coordinate_types)}, // after the sweep, as nothing uses them
    {0},
};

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

// Running them

static bool run_steps(Runner *runner, const TargetStep *steps) {
    bool changed = false;
    for (; steps->row; steps++)
        if (!steps->is_needed || steps->is_needed(runner->module))
            changed |= run_row(runner, steps->row, steps->argument);
    return changed;
}

static bool port_to_webgpu(Runner *runner) {
    bool changed = run_steps(runner, webgpu_constants);
    if (hides_something(runner->module))
        changed |= run_steps(runner, webgpu_exposure);
    changed |= run_steps(runner, webgpu_resources);
    return run_steps(runner, webgpu_operations) || changed;
}

bool port_to_target(Runner *runner, const TargetArgument *argument) {
    // WebGPU refuses a pipeline that sets an override which the module no longer has.
    runner->options.preserve_spec_constants = true;
    Target target = argument->target;
    if (target == TARGET_WEBGPU)
        return port_to_webgpu(runner);
    const TargetStep *const lists[] = {
        [TARGET_MSL] = msl, [TARGET_HLSL] = hlsl, [TARGET_GLSL] = glsl, [TARGET_ESSL] = essl};
    bool changed = run_steps(runner, cross);
    return run_steps(runner, lists[target]) || changed;
}
