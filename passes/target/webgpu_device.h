// Holds a ported module against the device that the user describes. This is for the end of a run,
// as bindings and locations may move after the target.
#pragma once

#include "passes/target/webgpu_needs.h"

// Warns of each need that the device does not meet, or that none does.
void warn_of_webgpu_needs(Module *module, const WebgpuNeeds *needs, const WebgpuLimits *limits,
                          uint32_t features);
// Warns of what is larger than WGSL obliges a compiler to take.
void warn_of_wgsl_limits(Module *module);
