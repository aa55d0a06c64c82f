// A target is a list of passes.
#pragma once

#include "passes/pipeline/pipelines.h"

// A list ends with a step that has no row.
typedef struct TargetStep {
    const PassRow *row;
    const void *argument;
    bool (*is_needed)(Module *module); // NULL for always
} TargetStep;

#define STEP(function) .row = &row_##function
#define STEP_WITH(function, ...)                                                                   \
    STEP(function), .argument = &(const argument_of_##function) {                                  \
        __VA_ARGS__                                                                                \
    }

bool run_steps(Runner *runner, const TargetStep *steps);

bool port_to_webgpu(Runner *runner);
bool port_to_cross_compiler(Runner *runner, Target target);
