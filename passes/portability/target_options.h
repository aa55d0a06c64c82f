// What the user can tell a target: the optional features of the device, and facts about the
// application that no module shows.
#pragma once

#include <stdint.h>

// --webgpu-features
enum {
    FEATURE_F16 = 1 << 0,
    FEATURE_CLIP_DISTANCES = 1 << 1,
    FEATURE_DUAL_SOURCE_BLENDING = 1 << 2,
    FEATURE_SUBGROUPS = 1 << 3,
    FEATURE_PRIMITIVE_INDEX = 1 << 4,
    FEATURE_TEXTURE_FORMATS_TIER1 = 1 << 5,
};

#define FEATURE_NAMES                                                                              \
    "f16, clip-distances, dual-source-blending, subgroups, primitive-index, texture-formats-tier1"

// --assume
enum {
    ASSUME_ZERO_BASE_VERTEX = 1 << 0,
    ASSUME_ZERO_BASE_INSTANCE = 1 << 1,
    ASSUME_ZERO_DRAW_INDEX = 1 << 2,
    ASSUME_ZERO_VIEW_INDEX = 1 << 3,
    ASSUME_RESIDENT_TEXELS = 1 << 4,
    ASSUME_NO_MIN_LOD = 1 << 5,
    ASSUME_FULL_SHADING_RATE = 1 << 6,
    ASSUME_UNIT_POINT_SIZE = 1 << 7,
    ASSUME_WORKGROUP_SCOPE = 1 << 8,
};

#define ASSUMPTION_NAMES                                                                           \
    "zero-base-vertex, zero-base-instance, zero-draw-index, zero-view-index, resident-texels, "    \
    "no-min-lod, full-shading-rate, unit-point-size, workgroup-scope"

// In the order of the pipelines.
#define TARGET_NAMES "webgpu, msl, hlsl, glsl, essl"

// A bit for each name in a user's comma-separated `list`, by its place in `names`, which is one of
// the lists above. 0 if any is unknown.
uint32_t names_to_bits(const char *names, const char *list);
