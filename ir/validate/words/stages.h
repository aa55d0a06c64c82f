// Sets of execution models, and of what else a function's rules ask about its entry points.
#pragma once

#include "ir/grammar/grammar.h"

typedef uint32_t Stages;

enum {
    VERTEX = 1 << 0,
    TESS_CONTROL = 1 << 1,
    TESS_EVALUATION = 1 << 2,
    GEOMETRY = 1 << 3,
    FRAGMENT = 1 << 4,
    COMPUTE = 1 << 5,
    KERNEL = 1 << 6,
    TASK_NV = 1 << 7,
    MESH_NV = 1 << 8,
    RAY_GENERATION = 1 << 9,
    INTERSECTION = 1 << 10,
    ANY_HIT = 1 << 11,
    CLOSEST_HIT = 1 << 12,
    MISS = 1 << 13,
    CALLABLE = 1 << 14,
    TASK = 1 << 15,
    MESH = 1 << 16,
    ALL_STAGES = (1 << 17) - 1,

    TESSELLATION = TESS_CONTROL | TESS_EVALUATION,
    MESHES = MESH | MESH_NV,
    WITH_WORKGROUPS = COMPUTE | TASK | TASK_NV | MESHES,
    WITH_DERIVATIVES = FRAGMENT | COMPUTE | TASK | MESH,
    HITS = INTERSECTION | ANY_HIT | CLOSEST_HIT,
    TRACERS = RAY_GENERATION | CLOSEST_HIT | MISS,
    RAY_STAGES = HITS | TRACERS | CALLABLE,

    // Of an entry point's execution modes.
    LACKS_DERIVATIVE_GROUP = 1 << 17, // and needs one for derivatives
    LACKS_INTERLOCK = 1 << 18,
    LACKS_DEPTH_REPLACING = 1 << 19,
    HAS_FAST_MATH_DEFAULT = 1 << 20,
    HAS_MAXIMAL_RECONVERGENCE = 1 << 21,

    IS_USED = 1 << 22, // tells a function that nothing calls from no function at all
};

// 0 for a model that is not covered.
static inline Stages stage_of(uint32_t model) {
    if (model <= SpvExecutionModelKernel)
        return 1U << model;
    if (model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV)
        return TASK_NV << (model - SpvExecutionModelTaskNV);
    if (model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR)
        return RAY_GENERATION << (model - SpvExecutionModelRayGenerationKHR);
    if (model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshEXT)
        return TASK << (model - SpvExecutionModelTaskEXT);
    return 0;
}
