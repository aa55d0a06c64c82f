// What an invocation can learn about itself, for code that passes add to an entry point.
#pragma once

#include "ir/analysis/layout.h"
#include "ir/core/builder.h"

// Loads a built-in input that is a 32-bit integer, as unsigned. The variable is added if the entry
// point has none.
Inst *build_built_in_u32(Builder *builder, Inst *entry, SpvBuiltIn built_in);

// The constant with the WorkgroupSize built-in, or NULL.
Inst *workgroup_size_constant(Module *module);
bool has_workgroup_size(const Inst *entry);
// With specialization constants at their defaults. False if there is none, or it cannot be worked
// out.
bool workgroup_default_size(Layouts *layouts, const Inst *entry, uint32_t size[3]);
// The invocations in a workgroup, as a 32-bit unsigned value: a constant unless specialization
// decides it.
Inst *build_workgroup_invocation_count(Builder *builder, const Inst *entry);

// A control barrier for the workgroup that also orders memory of the given SpvMemorySemanticsMask.
Inst *build_workgroup_barrier(Builder *builder, uint32_t memory);

// The entry points that share each entry function, in order.
typedef VECTOR(InstVector *) EntryGroups;
EntryGroups entry_points_by_function(Module *module);

// Whether the invocations of a stage write to the same Output variables.
bool stage_shares_outputs(SpvExecutionModel model);

// The product of two 32-bit unsigned values, folded where it can be.
Inst *build_product_u32(Builder *builder, Inst *a, Inst *b);
