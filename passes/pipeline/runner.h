// Runs passes over a module, and does what must come between them.
#pragma once

#include "passes/pipeline/table.h"

struct Runner {
    Module *module;
    PassOptions options;
    // Either may be NULL. They see each pass within a pipeline, not the pipeline.
    void (*before_pass)(Runner *runner, const char *flag);
    void (*after_pass)(Runner *runner, const char *flag, bool changed);
    void *observer;
};

// Runs a pass that has a row in the table, and returns whether the module changed.
// `argument` may be NULL.
bool run_pass(Runner *runner, PassFunction *pass, const char *argument);

// The same, and quicker, for a pass of GROUP_OPTIMIZE without an argument.
bool run_optimization(Runner *runner, PassFunction *pass);

// Runs a pass or a pipeline. What a pipeline changes in the options ends with it.
bool run_row(Runner *runner, const PassRow *row, const char *argument);

// The ArgumentCheck of a pipeline that takes no argument.
const char *no_argument(const char *argument);
