// Same behaviour and bindings, in another form.
#pragma once

#include "passes/target/passes.h"

enum { POLYFILL_COMPARE_EXCHANGE = 1 << 2, POLYFILL_BITCAST = 1 << 7 };

typedef struct PolyfillArgument {
    uint32_t chosen; // 0 for all
} PolyfillArgument;

const char *parse_polyfill_argument(FlagText flag, PolyfillArgument *argument);
const char *parse_repack_argument(FlagText flag, TargetArgument *argument);

bool add_loop_exits(Module *module);
bool branch_on_lanes(Module *module);
bool copy_member_arrays(Module *module);
bool declare_coordinate_types(Module *module);
bool decompose_initialized_variables(Module *module);
bool decompose_memory_access(Module *module);
bool demote_kills(Module *module);
bool downgrade_memory_model(Module *module);
bool drop_default_cases(Module *module);
bool drop_point_size(Module *module, const PassOptions *options);
bool enclose_switches(Module *module);
bool expand_elect(Module *module);
bool expand_extended_arithmetic(Module *module);
bool expand_float_tests(Module *module);
bool expand_geometry(Module *module);
bool expand_mixed_atomics(Module *module);
bool expand_modf_frexp(Module *module);
bool expand_quantize(Module *module);
bool expand_signed_modulo(Module *module);
bool expand_unordered_comparisons(Module *module);
bool expand_vector_logic(Module *module);
bool expose_loop_tests(Module *module);
bool fence_barriers(Module *module);
bool flatten_interfaces(Module *module);
bool generate_webgpu_initializers(Module *module);
bool hide_constant_errors(Module *module);
bool hide_non_finite_constants(Module *module);
bool hoist_derivatives(Module *module);
bool hoist_entry_point_io(Module *module);
bool hoist_output_variables(Module *module);
bool isolate_exits(Module *module);
bool lower_barriers(Module *module, const PassOptions *options);
bool lower_demote(Module *module);
bool lower_image_operands(Module *module);
bool lower_phis(Module *module);
bool lower_sparse_images(Module *module, const PassOptions *options);
bool lower_spec_operations(Module *module);
bool lower_version(Module *module);
bool lower_workgroup_matrices(Module *module);
bool match_signedness(Module *module);
bool merge_components(Module *module);
bool module_vars_to_params(Module *module);
bool name_row_major_structs(Module *module);
bool pad_structs(Module *module);
bool pin_values(Module *module);
bool polyfill_builtins(Module *module, const PolyfillArgument *argument);
bool relay_continues(Module *module);
bool relay_loop_breaks(Module *module);
bool remove_fallthrough(Module *module);
bool repack_buffers(Module *module, const TargetArgument *argument);
bool replace_desc_array_access(Module *module);
bool replace_unreachable(Module *module);
bool round_layers(Module *module);
bool scalarize_sample_mask(Module *module, const PassOptions *options);
bool settle_built_ins(Module *module, const PassOptions *options);
bool sign_invocation_id(Module *module);
bool sink_lets(Module *module);
bool spill_phis(Module *module);
bool split_atomic_copies(Module *module);
bool state_implied_decorations(Module *module);
bool unfold_continues(Module *module);
bool unwrap_switches(Module *module);
bool upgrade_buffer_blocks(Module *module);
bool upgrade_memory_model(Module *module, const PassOptions *options);
bool widen_halves(Module *module, const PassOptions *options);
bool zero_init_workgroup_memory(Module *module);
bool zero_undefs(Module *module);
