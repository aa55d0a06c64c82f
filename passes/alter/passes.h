// Other behaviour, because the user asked for it.
#pragma once

#include "passes/shared/pass.h"

typedef struct ModeArgument {
    bool adds;
} ModeArgument;

// What a stage reads of the one before it.
typedef struct LiveInputs {
    VECTOR(uint32_t) locations, built_ins;
} LiveInputs;

typedef struct SideArgument {
    SpvStorageClass storage_class; // Input or Output
} SideArgument;

const char *parse_live_inputs(FlagText flag, LiveInputs *live);
const char *parse_side_argument(FlagText flag, SideArgument *argument);
const char *parse_mode_argument(FlagText flag, ModeArgument *argument);

bool apply_assumptions(Module *module, const PassOptions *options);
bool convert_relaxed_to_half(Module *module);
bool flip_y(Module *module);
bool graphics_robust_access(Module *module);
bool keep_output_stores(Module *module, const LiveInputs *argument);
bool list_live_inputs(Module *module);
bool modify_maximal_reconvergence(Module *module, const ModeArgument *argument);
bool relax_float_ops(Module *module);
bool remove_unused_outputs(Module *module, const PassOptions *options);
bool trim_blocks(Module *module, const PassOptions *options, const SideArgument *argument);
