// The targets that --target and --check-target name.
#pragma once

#include "passes/target/target_options.h"

// In the order of TARGET_NAMES.
typedef enum Target { TARGET_WEBGPU, TARGET_MSL, TARGET_HLSL, TARGET_GLSL, TARGET_ESSL } Target;

// The name has passed check_target_name.
static inline Target target_named(const char *name) {
    return (Target)__builtin_ctz(names_to_bits(TARGET_NAMES, name));
}
