// Other behaviour, because the user asked for it.
#pragma once

#include "passes/shared/pass.h"

typedef struct ModeArgument {
    bool adds;
} ModeArgument;

const char *parse_mode_argument(FlagText flag, ModeArgument *argument);

bool apply_assumptions(Module *module, const PassOptions *options);
bool convert_relaxed_to_half(Module *module);
bool flip_y(Module *module);
bool graphics_robust_access(Module *module);
bool modify_maximal_reconvergence(Module *module, const ModeArgument *argument);
bool relax_float_ops(Module *module);
