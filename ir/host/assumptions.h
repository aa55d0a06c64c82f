// Facts about the application that no module shows, which the user states with --assume.
#pragma once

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
    ASSUME_RELAXED_ATOMICS = 1 << 9,
    ASSUME_NO_CLIPPING = 1 << 10,
    ASSUME_WIDER_FORMATS = 1 << 11,
};

#define ASSUMPTION_NAMES                                                                           \
    "zero-base-vertex, zero-base-instance, zero-draw-index, zero-view-index, resident-texels, "    \
    "no-min-lod, full-shading-rate, unit-point-size, workgroup-scope, relaxed-atomics, "           \
    "no-clipping, wider-formats"
