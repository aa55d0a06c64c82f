// The rules that hold in every environment, by the file that has them.
#pragma once

#include "ir/validate/words/decode.h"

// The steps over a whole module, in order. Each may rely on those before it.

void lay_out_module(Checker *checker, const Definitions *definitions); // layout.c
void collect_decorations(Checker *checker);                            // annotations.c
void collect_entry_points(Checker *checker);                           // modes.c
void check_globals(Checker *checker);                                  // sections.c
void order_calls(Checker *checker);                                    // call_graph.c
void check_functions(Checker *checker);                                // sections.c
void check_preamble(Checker *checker);                                 // sections.c
void check_interfaces(Checker *checker);                               // interfaces.c

// annotations.c
Rule check_decoration, check_string_decoration, check_member_name, check_line;

// modes.c
Rule check_capability, check_extension, check_import, check_memory_model, check_entry_point,
    check_mode;
// Whether a workgroup of that size can hold the derivative groups that an entry point asks for.
Breach check_workgroup_size(const Body *body, uint64_t x, uint64_t y, uint64_t z);

// summaries.c
void sum_up_type(Checker *checker, Instruction *type);
// Whether they are arrays or structs of the same parts, whatever their decorations.
bool have_same_parts(Checker *checker, const Instruction *a, const Instruction *b);

// types.c
Rule check_unique_type, check_int_type, check_float_type, check_vector_type, check_matrix_type,
    check_array_type, check_struct_type, check_pointer_type, check_forward_pointer,
    check_function_type, check_image_type, check_sampled_image_type;

// constants.c
Rule check_constant_composite, check_null, check_undefined;

// constant_operations.c
Rule check_constant_operation;

// variables.c
Rule check_variable;
Stages stages_of_storage(const Checker *checker, SpvStorageClass storage);

// memory.c
Rule check_load, check_store, check_copy_memory, check_access_chain, check_array_length,
    check_pointer_comparison;
Breach check_accessed_pointer(const Checker *checker, const Instruction *pointer);
// The mask at `*index`, which may be absent, and its parameters. Moves `*index` past them.
Breach check_memory_operands(Checker *checker, const Instruction *inst, uint32_t *index,
                             const Instruction *pointer_type, uint32_t forbidden_bits);

// pointers.c: the limits of logical addressing
Breach check_pointer_operand(const Checker *checker, const Instruction *user,
                             const Instruction *pointer);
Breach check_pointer_result(Checker *checker, Instruction *inst);
Breach check_pointer_choice(Checker *checker, const Instruction *inst);

// uses.c

Breach check_uses(Checker *checker, Instruction *user);

// functions.c
Rule check_function, check_call, check_return, check_phi, check_branch_conditional, check_switch,
    check_loop_merge;

// control_flow.c. Returns whether the blocks make a graph.
bool check_control_flow(Checker *checker, Body *body);

// images.c
Rule check_sampled_image, check_image, check_texel_pointer, check_texel_access, check_size_query,
    check_lod_query, check_count_query, check_reserved;

// conversions.c
Rule check_width_conversion, check_bitcast, check_address_conversion, check_handle_conversion;

// composites.c
Rule check_construct, check_extract, check_insert, check_shuffle, check_copy_logical;
// The operands against the parts of the result's type.
Breach check_parts(Checker *checker, const Instruction *inst);

// arithmetic.c
Rule check_product, check_transpose, check_dot, check_integer_dot, check_wide_arithmetic,
    check_select, check_derivative;
Breach check_derivative_stage(Checker *checker, const Instruction *inst, bool needs_groups);

// scopes.c
Breach check_scope(const Checker *checker, const Instruction *scope);
Breach check_execution_scope(Checker *checker, const Instruction *inst, const Instruction *scope);
Breach check_memory_scope(Checker *checker, const Instruction *inst, const Instruction *scope);
Breach check_semantics(Checker *checker, const Instruction *inst, uint32_t index);

// atomics.c
Rule check_atomic, check_control_barrier, check_interlock;

// groups.c
Rule check_group_broadcast, check_group_rotate, check_group_arithmetic, check_clock;

// cooperative.c
Rule check_cooperative_type, check_cooperative_length, check_cooperative_access,
    check_cooperative_product, check_cooperative_conversion, check_cooperative_reduction,
    check_per_element;
Breach check_cooperative_shapes(Checker *checker, const Instruction *inst, const Instruction *from,
                                bool may_change_use);

// tensors.c
Rule check_tensor_layout_type, check_tensor_view_type, check_tensor_operation, check_tensor_access;

// pipelines.c: ray tracing and mesh shading
Rule check_trace_ray, check_callable, check_ray_query_start, check_ray_matrix, check_ray_positions,
    check_emit_tasks, check_mesh_outputs;

// glsl.c, debug_info.c and reflection.c
Rule check_glsl, check_debug_info, check_clspv_reflection;
