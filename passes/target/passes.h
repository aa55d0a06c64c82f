// What WebGPU, MSL, HLSL and GLSL can express.
#pragma once

#include "passes/shared/pass.h"
#include "passes/target/target_options.h"

typedef struct TargetArgument {
    Target target;
} TargetArgument;

const char *parse_target_argument(FlagText flag, TargetArgument *argument);

// The part of check_target for a module that has no obstacle.
void warn_of_webgpu_gaps(Module *module, WebgpuReader reader);

bool check_naga_barriers(Module *module, const PassOptions *options);
bool check_target(Module *module, const PassOptions *options, const TargetArgument *argument);
bool trim_to_webgpu(Module *module, const PassOptions *options);
