// --target: each target is a list of passes. docs/targets.md gives the reason for each.

#include "passes/portability/targets.h"

#include "passes/runner.h"

typedef struct TargetStep {
    PassFunction *pass;
    const char *argument;
} TargetStep;

static const TargetStep webgpu[] = {
    {strip_debug_printf, NULL},
    {freeze_sizing_constants, NULL},
    {lower_spec_operations, NULL},
    {lower_sparse_images, NULL},
    {lower_image_operands, NULL},
    {move_draw_parameters, NULL},
    {move_push_constants, NULL},
    {lower_input_attachments, NULL},
    {split_samplers, NULL},
    {separate_depth_sampling, NULL},
    {split_descriptor_arrays, NULL},
    {lower_storage_cubes, NULL},
    {infer_storage_access, NULL},
    {flatten_interfaces, NULL},
    {merge_components, NULL},
    {scalarize_sample_mask, NULL},
    {repack_buffers, NULL},
    {settle_built_ins, NULL},
    {zero_init_workgroup_memory, NULL},
    {lower_version, NULL},
    {lower_demote, NULL},
    {lower_barriers, NULL},
    {remove_fallthrough, NULL},
    {add_loop_exits, NULL},
    {hoist_derivatives, NULL},
    {expand_extended_arithmetic, NULL},
    {expand_float_tests, NULL},
    {expand_modf_frexp, NULL},
    {hide_non_finite_constants, NULL},
    {match_signedness, NULL},
    {generate_webgpu_initializers, NULL},
    {drop_hints, NULL},
    {strip_nonsemantic, NULL},
    {trim_capabilities, NULL},
    {trim_to_webgpu, NULL},
    {0},
};

static const TargetStep msl[] = {
    {strip_debug_printf, NULL},
    {0},
};

static const TargetStep *const targets[] = {webgpu, msl, msl, msl, msl};

bool port_to_target(Runner *runner, const char *argument) {
    bool changed = false;
    for (const TargetStep *step = targets[target_named(argument)]; step->pass; step++)
        changed |= run_pass(runner, step->pass, step->argument);
    run_pass(runner, check_target, argument);
    return changed;
}
