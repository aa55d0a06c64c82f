// What a module is validated against.
#pragma once

#include "ir/base/limits.h"
#include "ir/grammar/environment.h"

// From the narrowest to the widest, the order in which they are worth suggesting.
enum {
    RELAX_BLOCK_LAYOUT = 1 << 0,
    RELAX_UNIFORM_LAYOUT = 1 << 1,
    RELAX_SCALAR_LAYOUT = 1 << 2,
    RELAX_WORKGROUP_LAYOUT = 1 << 3,
    RELAX_LOCAL_SIZE_ID = 1 << 4,
    RELAX_TEXEL_OFFSET = 1 << 5,
    RELAX_BITWISE_WIDTH = 1 << 6,
    RELAX_STRUCT_STORE = 1 << 7,
    RELAX_LOGICAL_POINTER = 1 << 8,
    RELAX_ANY_LAYOUT = 1 << 9,
    RELAX_FOR_HLSL = 1 << 10,
    RELAX_ALL = (RELAX_FOR_HLSL << 1) - 1,
};

typedef enum Limit {
    LIMIT_STRUCT_MEMBERS,
    LIMIT_STRUCT_DEPTH,
    LIMIT_LOCAL_VARIABLES,
    LIMIT_GLOBAL_VARIABLES,
    LIMIT_SWITCH_BRANCHES,
    LIMIT_FUNCTION_ARGUMENTS,
    LIMIT_NESTING_DEPTH,
    LIMIT_CHAIN_INDICES,
    LIMIT_ID_BOUND,
    LIMIT_COUNT,
} Limit;

typedef struct ValidatorRules {
    Environment environment;
    uint32_t relaxations;
    uint32_t limits[LIMIT_COUNT];
} ValidatorRules;

// With SPIR-V's universal limits.
#define DEFAULT_VALIDATOR_RULES                                                                    \
    ((ValidatorRules){                                                                             \
        DEFAULT_ENVIRONMENT,                                                                       \
        0,                                                                                         \
        {16383, 255, 524287, 65535, 16383, 255, MAX_CONSTRUCT_DEPTH, 255, DEFAULT_MAX_ID_BOUND}})
