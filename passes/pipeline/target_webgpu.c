// --target=webgpu. docs/webgpu.md gives the reason for each pass.

#include "ir/analysis/uniformity.h"
#include "passes/pipeline/target_steps.h"
#include "passes/target/obstacles.h"

static bool queries_layers(const Inst *inst) {
    return (inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod) &&
           literal(accessed_image_type(inst), IMAGE_ARRAYED);
}

// WGSL lets no function reach one variable in two ways, if it writes. A Private variable has its
// own name for a second way.
static bool may_pass_aliases(const Inst *inst) {
    if (inst->op != SpvOpFunctionCall)
        return false;
    uint32_t is_passed = module_new_mark(inst_module(inst));
    for (uint32_t at = 0; at < call_argument_count(inst); at++) {
        const Inst *argument = call_argument(inst, at);
        if (!type_is_pointer(argument->type) ||
            pointer_storage_class(argument) == SpvStorageClassUniformConstant)
            continue;
        Inst *root = pointer_root(argument);
        if (inst_is_global(root) || inst_is_marked(root, is_passed))
            return true;
        inst_mark_only(root, is_passed);
    }
    return false;
}

static bool needs_company(const Inst *inst) {
    return inst_has(inst, TRAIT_DERIVATIVE) || inst->op == SpvOpControlBarrier;
}

// Calls and variables keep a derivative from being hoisted, a pointer from being resolved, a
// barrier from being seen to be uniform, and a layer count from being seen to be unused.
static bool hides_something(Module *module) {
    Uniformity uniformity = uniformity_analyze(module);
    FOR_EACH_FUNCTION (function, module) {
        if (!webgpu_has_signature(function))
            return true;
        FOR_EACH_FUNCTION_INST (inst, function)
            if (queries_layers(inst) || may_pass_aliases(inst) ||
                (needs_company(inst) && block_is_divergent(&uniformity, inst->block)))
                return true;
    }
    return false;
}

static const TargetStep webgpu_constants[] = {
    {STEP(prune)},
    {STEP(strip_debug_printf)},
    {STEP(downgrade_memory_model)},
    {STEP(freeze_sizing_constants)}, // before lower_spec_operations, which leaves array sizes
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
    {STEP(hoist_derivatives)}, // before split_descriptor_arrays puts samples into switches
    {0},
};

// Only while hoisting has left a derivative in divergent flow. A round unrolls one level of loops.
enum { DERIVATIVE_ROUNDS = 3 };
static const TargetStep webgpu_derivatives[] = {
    {STEP(simplify)}, // so that trips can be counted
    {STEP(join_blocks)},
    {STEP(demote_kills)},
    {STEP_WITH(unroll_loops, .for_derivatives = true)},
    {STEP(simplify)},
    {STEP(drop_constructs)},
    {STEP(remove_dead_code)},
    {STEP(hoist_derivatives)},
    {0},
};

static const TargetStep webgpu_interface[] = {
    {STEP(split_descriptor_arrays)},
    {STEP(fold_high_bindings)},
    {STEP(lower_storage_cubes)},
    {STEP(upgrade_buffer_blocks)},
    {STEP(infer_storage_access)},
    {STEP(lower_storage_formats)},
    {STEP(flatten_interfaces)}, // before the next three, which do not look into blocks
    {STEP(merge_components)},
    {STEP(scalarize_sample_mask)},
    {STEP(settle_built_ins)},
    {STEP(widen_halves)},
    {STEP(pad_structs)}, // before the next, which takes the buffers that still have gaps
    {STEP(repack_buffers)},
    {STEP(state_implied_decorations)},
    {STEP(zero_init_workgroup_memory)}, // before lower_barriers, as it adds a barrier
    {STEP(remove_duplicates)},          // before the next, which must see types as the readers do
    {STEP(split_atomic_copies)},
    {0},
};

static const TargetStep webgpu_operations[] = {
    {STEP(trim_capabilities)}, // before the next, which an unused extension would stop
    {STEP(lower_version)},
    {STEP(lower_demote)},
    {STEP(lower_barriers)},
    {STEP(remove_fallthrough)},
    {STEP(drop_default_cases)}, // after the last, which joins cases to the default
    {STEP(add_loop_exits)},
    {STEP(relay_loop_breaks)},
    {STEP(round_layers)},
    {STEP(expand_extended_arithmetic)},
    {STEP(expand_float_tests)},
    {STEP(expand_unordered_comparisons)}, // before expand_vector_logic
    {STEP(expand_quantize)},
    {STEP(expand_modf_frexp)},
    {STEP(expand_signed_modulo)},
    {STEP(expand_vector_logic)},
    {STEP(expand_geometry)},
    {STEP(expand_elect)},
    {STEP(expand_mixed_atomics)},
    {STEP_WITH(polyfill_builtins, POLYFILL_COMPARE_EXCHANGE | POLYFILL_BITCAST)},
    {STEP(hide_non_finite_constants)},
    {STEP(match_signedness)}, // after all that adds integer arithmetic
    {STEP(sink_lets)},
    {STEP(isolate_exits)}, // these two after all that adds control flow
    {STEP(spill_phis)},
    {STEP(replace_unreachable)},  // after all that prunes, which would undo it
    {STEP(zero_undefs)},          // after all that adds an undefined value
    {STEP(hide_constant_errors)}, // after all that adds a constant operand
    {STEP(generate_webgpu_initializers)},
    {STEP(drop_hints)},
    {STEP(sweep_globals)}, // before the next five, which go by the types that are left
    {STEP(strip_unused_layouts)},
    {STEP(remove_duplicates)},
    {STEP(name_row_major_structs)},
    {STEP(trim_capabilities)},
    {STEP(trim_to_webgpu)},
    {STEP(rename_entry_points)},
    {STEP_WITH(check_target, TARGET_WEBGPU)}, // before the lines go, by which it names places
    {STEP(check_naga_barriers)},
    {STEP(strip_lines)},
    {STEP(strip_nonsemantic)},
    {STEP(declare_coordinate_types)}, // after the sweep, as nothing uses them
    {0},
};

bool port_to_webgpu(Runner *runner) {
    bool changed = run_steps(runner, webgpu_constants);
    if (hides_something(runner->module))
        changed |= run_steps(runner, webgpu_exposure);
    changed |= run_steps(runner, webgpu_resources);
    for (int round = 0; round < DERIVATIVE_ROUNDS && has_divergent_derivative(runner->module);
         round++)
        changed |= run_steps(runner, webgpu_derivatives);
    changed |= run_steps(runner, webgpu_interface);
    return run_steps(runner, webgpu_operations) || changed;
}
