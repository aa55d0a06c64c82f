// What the user can tell a target: the optional features of the device, and facts about the
// application that no module shows.
#pragma once

#include "ir/host/assumptions.h"

#include <stdint.h>

// --webgpu-features
enum {
    FEATURE_F16 = 1 << 0,
    FEATURE_CLIP_DISTANCES = 1 << 1,
    FEATURE_DUAL_SOURCE_BLENDING = 1 << 2,
    FEATURE_SUBGROUPS = 1 << 3,
    FEATURE_PRIMITIVE_INDEX = 1 << 4,
    FEATURE_TEXTURE_FORMATS_TIER1 = 1 << 5,
    FEATURE_MORE_BIND_GROUPS = 1 << 6,
    FEATURE_TEXTURE_FORMATS_TIER2 = 1 << 7,
};

#define FEATURE_NAMES                                                                              \
    "f16, clip-distances, dual-source-blending, subgroups, primitive-index, "                      \
    "texture-formats-tier1, more-bind-groups, texture-formats-tier2"

// --webgpu-reader. With READER_ANY, the output must suit both.
typedef enum WebgpuReader { READER_ANY, READER_TINT, READER_NAGA } WebgpuReader;

typedef enum Target { TARGET_WEBGPU, TARGET_MSL, TARGET_HLSL, TARGET_GLSL, TARGET_ESSL } Target;

#define TARGET_NAMES "webgpu, msl, hlsl, glsl, essl"

static inline const char *target_language(Target target) {
    static const char *const languages[] = {"WebGPU", "MSL", "HLSL", "GLSL", "ESSL"};
    return languages[target];
}
