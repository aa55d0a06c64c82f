// What an invocation can learn about itself, for code that passes add to an entry point.
#pragma once

#include "ir/analysis/stages.h"
#include "ir/core/builder.h"

// Loads a built-in input that is a 32-bit integer, as unsigned. The variable is added if the entry
// point has none.
Inst *build_built_in_u32(Builder *builder, Inst *entry, SpvBuiltIn built_in);

// The invocations in a workgroup, as a 32-bit unsigned value: a constant unless specialization
// decides it.
Inst *build_workgroup_invocation_count(Builder *builder, const Inst *entry);

// A control barrier for the workgroup that also orders memory of the given SpvMemorySemanticsMask.
Inst *build_workgroup_barrier(Builder *builder, uint32_t memory);

// The entry points that share each entry function, in order.
typedef VECTOR(InstVector *) EntryGroups;
EntryGroups entry_points_by_function(Module *module);
