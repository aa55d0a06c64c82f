// The stages of one graphics pipeline, which may lie in one module or in several.
#pragma once

#include "passes/shared/pass.h"

typedef struct Stage {
    StageKind kind;
    Module *module;
    uint32_t module_index; // among the pipeline's
    Inst *entry;
} Stage;

typedef struct Pipeline {
    Module *const *modules;
    uint32_t module_count;
    Stage stages[STAGE_KIND_COUNT]; // in the order that they run
    uint32_t stage_count;
} Pipeline;

// Finds the stages of its modules, anew. Reports errors and returns false if they do not make one
// pipeline. Entry points of other kinds, such as compute, are no part of it.
bool pipeline_find_stages(Pipeline *pipeline);
// NULL if it has none of that kind.
const Stage *pipeline_stage(const Pipeline *pipeline, StageKind kind);
// NULL after the last.
const Stage *pipeline_next_stage(const Pipeline *pipeline, const Stage *stage);
// The variable that a task or mesh stage uses for it, or NULL.
Inst *stage_payload(const Stage *stage);

#define FOR_EACH_STAGE(stage, pipeline)                                                            \
    for (const Stage *stage = (pipeline)->stages;                                                  \
         stage != (pipeline)->stages + (pipeline)->stage_count; stage++)

// A descriptor or a push-constant block, as one stage uses it.
typedef struct StageResource {
    const Stage *stage;
    Inst *variable;
} StageResource;

typedef VECTOR(StageResource) StageResources;

// Those that each stage's call tree names: by set, binding and stage, and then the push constants.
// The list is in the first stage's scratch arena.
StageResources pipeline_resources(const Pipeline *pipeline);
// How many from `first` on have its slot, or are push constants as it is.
uint32_t resources_at_one_slot(const StageResources *resources, uint32_t first);
