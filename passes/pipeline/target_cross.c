// The targets that SPIRV-Cross writes. docs/cross-compilers.md gives the reason for each pass.

#include "passes/pipeline/target_steps.h"
#include "passes/target/layouts.h"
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

static bool switches_on_spec_operation(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (inst->op == SpvOpSwitch && operand(inst, SWITCH_SELECTOR)->op == SpvOpSpecConstantOp)
            return true;
    return false;
}

static bool has_64_bit_integers(Module *module) {
    return module_has_capability(module, SpvCapabilityInt64);
}

// Whether nothing that may follow a demotion needs the helper invocation that it leaves.
static bool demotes_like_kill(Module *module) {
    if (!module_has_capability(module, SpvCapabilityDemoteToHelperInvocation))
        return false;
    bool demotes_anywhere = false;
    bool needs_helpers = false;
    bool is_ordered = true; // all of both kinds stand in entry functions, demotions last
    FOR_EACH_FUNCTION (function, module) {
        bool is_entry = function_is_entry_point(function);
        bool has_demoted = false;
        const Cfg *cfg = function->first ? function_cfg(function) : &(Cfg){0};
        for (uint32_t at = 0; at < cfg->count; at++) {
            FOR_EACH_INST (inst, cfg->blocks[at]) {
                if (inst->op == SpvOpDemoteToHelperInvocation) {
                    demotes_anywhere = has_demoted = true;
                    is_ordered &= is_entry && !innermost_loop(inst->block);
                } else if (inst_has(inst, TRAIT_CONVERGENT | TRAIT_DERIVATIVE)) {
                    needs_helpers = true;
                    is_ordered &= is_entry && !has_demoted;
                }
            }
        }
    }
    return demotes_anywhere && (is_ordered || !needs_helpers);
}

static bool has_forward_references(Module *module) {
    return module_has_extension(module, "SPV_KHR_relaxed_extended_instruction");
}

static bool has_awkward_push_constants(Module *module) {
    Layouts layouts = layouts_create(module);
    TargetLayouts known = target_layouts_create(&layouts);
    FOR_EACH_GLOBAL (inst, module)
        if (is_variable_in(inst, SpvStorageClassPushConstant) &&
            !block_suits_cbuffer(&known, variable_store_type(inst)))
            return true;
    return false;
}

// All four languages start with these.
static const TargetStep opening[] = {
    {STEP(strip_debug_printf)},
    {STEP(apply_assumptions)},
    {STEP(lower_sparse_images)},
    {STEP(lower_spec_operations), .is_needed = switches_on_spec_operation},
    {0},
};

static const TargetStep msl[] = {
    {STEP(lower_workgroup_matrices)}, // before the next makes parameters of the variables
    {STEP(module_vars_to_params)},
    {STEP(expand_signed_modulo)},
    {0},
};

// Here and below, repack_buffers comes after all that adds a buffer.
static const TargetStep hlsl[] = {
    {STEP(drop_unsafe_hints)}, // while the loops have their phis, by which trips are counted
    {STEP(move_draw_parameters), .is_needed = has_view_or_draw_index},
    {STEP(move_push_constants), .is_needed = has_awkward_push_constants},
    {STEP_WITH(repack_buffers, TARGET_HLSL)},
    {STEP(lower_image_operands), .is_needed = fetches_sample_with_offset},
    {STEP(merge_components)},
    {STEP(drop_point_size)},
    {STEP(expand_signed_modulo)},
    {STEP(expand_extended_arithmetic)},
    {STEP(copy_member_arrays)},
    {STEP(branch_on_lanes)},
    {STEP(remove_fallthrough)},
    {STEP(drop_default_cases)},
    {0},
};

// The last uniform buffer binding that every OpenGL ES 3 has.
enum { GL_DRAW_PARAMETERS_BINDING = 23 };

static const TargetStep glsl[] = {
    {STEP_WITH(move_draw_parameters, true, {0, GL_DRAW_PARAMETERS_BINDING}),
     .is_needed = has_view_index},
    {STEP_WITH(split_descriptor_arrays, .only_samplers = true)},
    {STEP_WITH(repack_buffers, TARGET_GLSL)},
    {0},
};

static const TargetStep essl[] = {
    {STEP_WITH(move_draw_parameters, true, {0, GL_DRAW_PARAMETERS_BINDING})},
    {STEP_WITH(split_descriptor_arrays, .only_samplers = true)},
    {STEP(replace_desc_array_access)},
    {STEP_WITH(repack_buffers, TARGET_ESSL)},
    {STEP(merge_components)},
    {0},
};

// GLSL and ESSL go on with these.
static const TargetStep opengl[] = {
    {STEP(lower_image_operands), .is_needed = fetches_sample_with_offset},
    {STEP(sign_invocation_id)},
    {STEP_WITH(polyfill_builtins, POLYFILL_COMPARE_EXCHANGE)},
    {STEP(expand_extended_arithmetic), .is_needed = has_64_bit_integers},
    {STEP(lower_demote), .is_needed = demotes_like_kill},
    {STEP(fence_barriers)},
    {0},
};

// All four end with these, which steer SPIRV-Cross itself round its faults.
static const TargetStep closing[] = {
    {STEP(relay_loop_breaks)},
    {STEP(isolate_exits)}, // before the next, so that a loop's test gets no stores
    {STEP(lower_phis)},
    {STEP(unwrap_switches)}, // before the next, which then has fewer switches to cross
    {STEP(relay_continues)},
    {STEP(unfold_continues)},
    {STEP(unwrap_switches)}, // these two again, for what the last ones have added
    {STEP(isolate_exits)},
    {STEP(expose_loop_tests)},
    {STEP(enclose_switches)},
    {STEP(pin_values)},          // after all that adds a loop or a variable
    {STEP(replace_unreachable)}, // after all that prunes, which would undo it
    {STEP(number_overloads)},
    {STEP(sweep_globals)},
    {STEP(trim_capabilities)},
    {0},
};

bool port_to_cross_compiler(Runner *runner, Target target) {
    const TargetStep *const lists[] = {
        [TARGET_MSL] = msl, [TARGET_HLSL] = hlsl, [TARGET_GLSL] = glsl, [TARGET_ESSL] = essl};
    const TargetStep check[] = {
        {STEP_WITH(check_target, target)}, // before the lines go, by which it names places
        {STEP(strip_lines), .is_needed = has_forward_references},
        {0},
    };
    // Direct3D matches stages up by their whole lists of inputs and outputs.
    runner->options.preserve_interface = runner->options.preserve_bindings = true;
    bool changed = run_steps(runner, opening);
    changed |= run_steps(runner, lists[target]);
    if (target == TARGET_GLSL || target == TARGET_ESSL)
        changed |= run_steps(runner, opengl);
    changed |= run_steps(runner, closing);
    return run_steps(runner, check) || changed;
}
