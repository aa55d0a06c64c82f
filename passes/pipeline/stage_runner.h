// Runs a list of passes over all the modules of a graphics pipeline, with the checks and rewrites
// across its stages in their places.
#pragma once

#include "passes/pipeline/runner.h"
#include "passes/stages/pipeline.h"

typedef struct StageRunner {
    Pipeline pipeline;
    Runner *runners; // one for each module
    bool *changed;   // the same
    bool compacts_locations;

    bool has_checked_links, has_checked_layout, has_compacted;
    const TargetArgument *target; // of the latest row that names one
} StageRunner;

// Each returns false once any module has an error.

// Comes before the first row. The caller has filled in the modules and all above the blank line.
bool stage_runner_start(StageRunner *runner);
bool stage_runner_run_row(StageRunner *runner, const PassRow *row, const void *argument);
// Checks the pipeline as the rows have left it.
bool stage_runner_finish(StageRunner *runner);
