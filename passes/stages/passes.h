// Checks and rewrites across the stages of one pipeline. Those that rewrite return whether they
// changed any module.
#pragma once

#include "passes/stages/pipeline.h"
#include "passes/target/target_options.h"

// Each check reports on the module of the later stage.

// What Vulkan would reject or leave undefined between each stage and the next.
void check_links(const Pipeline *pipeline, const PassOptions *options, bool warns);
// The same for the execution modes of tessellation and geometry, and for a task's payload.
void check_primitives(const Pipeline *pipeline);
// The same for descriptors and push constants.
void check_layout(const Pipeline *pipeline, const PassOptions *options);
// What a target asks beyond that.
void check_stages_for_target(const Pipeline *pipeline, Target target);

// These work on the link after `producer`, which check_links has passed.

bool remove_unread_varyings(const Pipeline *pipeline, const Stage *producer,
                            const PassOptions *options);
bool forward_varyings(const Pipeline *pipeline, const Stage *producer, const PassOptions *options);
bool compact_locations(const Pipeline *pipeline, const Stage *producer, const PassOptions *options);
bool match_varyings(const Pipeline *pipeline, const Stage *producer, const PassOptions *options);
// The same for what follows a task stage.
bool remove_unread_payload(const Pipeline *pipeline, const Stage *task, const PassOptions *options);

// For WebGPU.

// The argument for --move-clip-distances. Its count is 0 if the pipeline does not clip.
ClipVaryings plan_clip_varyings(const Pipeline *pipeline);
bool equalize_buffer_sizes(const Pipeline *pipeline);
bool separate_bindings(const Pipeline *pipeline);
