// The outputs of one stage, beside the inputs of the next. All is in the scratch arenas.
#pragma once

#include "ir/analysis/varyings.h"
#include "ir/core/word_map.h"
#include "passes/stages/pipeline.h"

typedef struct Link {
    const Stage *producer;
    const Stage *consumer; // NULL, with no inputs, where a pipeline has no fragment stage
    Interface outputs, inputs;
    WordMap outputs_by_component, inputs_by_component;
    const char *obstacle; // that of either side
} Link;

// False for a fragment stage, and for a task stage, which has only a payload.
static inline bool stage_has_link(const Stage *stage) {
    return stage->kind != STAGE_FRAGMENT && stage->kind != STAGE_TASK;
}

Link link_after(const Pipeline *pipeline, const Stage *producer);

// The leaf on the other side that has this one's first component, or is the same built-in. Where
// the stages match, it is of the same kind, starts there too, and as an output is no shorter. NULL
// if there is none.
Varying *link_source(Link *link, const Varying *input);
Varying *link_reader(Link *link, const Varying *output);

// The source, if it matches in that way.
Varying *link_matching_source(Link *link, const Varying *input);
// NULL if they match. Otherwise how the output differs, to follow its name.
const char *varying_mismatch(const Varying *output, const Varying *input);

// For messages: "'uv' at location 1", or a built-in's name.
const char *describe_varying(const Varying *leaf);
// Such as "vec2<f32>".
const char *describe_leaf_type(const Inst *type);
// Where a message about it belongs: its first access, or else the variable.
const Inst *varying_place(const Varying *leaf);
