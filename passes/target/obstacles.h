// Finds what a target cannot express. --check-target reports it, and --trim-to-webgpu goes by it.
#pragma once

#include "ir/core/ir.h"

typedef struct Obstacle {
    const char *feature; // to follow "cannot express"
    const char *help;    // the flag that would help, or NULL
    const Inst *where;   // a variable, the first instruction, or NULL
    uint32_t count;      // of the places
} Obstacle;

typedef struct Obstacles {
    Module *module;
    uint32_t features, features_used;
    VECTOR(Obstacle) of_variables; // one for each variable and feature
    VECTOR(Obstacle) others;       // one for each feature
} Obstacles;

// `help` may be NULL.
void add_obstacle(Obstacles *obstacles, const Inst *where, const char *help, const char *format,
                  ...) PRINTF_LIKE(4, 5);
// Adds one unless the user has named the FEATURE_* bit.
void require_feature(Obstacles *obstacles, const Inst *where, uint32_t feature, const char *what);
// Such as ", in function 'main' and 2 more places", or nothing.
const char *obstacle_place(Module *module, const Obstacle *obstacle);

static inline bool has_obstacles(const Obstacles *obstacles) {
    return obstacles->of_variables.count || obstacles->others.count;
}

bool list_holds(const uint32_t *list, size_t count, uint32_t value);
#define IS_AMONG(value, list) list_holds(list, COUNT_OF(list), value)

static inline bool is_webgpu_stage(SpvExecutionModel model) {
    return model == SpvExecutionModelVertex || model == SpvExecutionModelFragment ||
           model == SpvExecutionModelGLCompute;
}

static inline bool is_group_non_uniform(const Inst *inst) {
    return inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap;
}

// All but capabilities and extensions, which follow from the rest.
void find_webgpu_obstacles(Obstacles *obstacles);
bool webgpu_has_signature(const Function *function);
bool webgpu_has_capability(SpvCapability capability);
bool webgpu_has_extension(const Inst *extension);

// The parts of find_webgpu_obstacles.
void check_webgpu_type(Obstacles *obstacles, const Inst *where, const Inst *type);
void check_webgpu_variable(Obstacles *obstacles, const Inst *variable);
void check_webgpu_operation(Obstacles *obstacles, const Inst *inst);
