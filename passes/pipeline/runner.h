// Runs passes over a module, and does what must come between them.
#pragma once

#include "ir/binary/writer.h"
#include "passes/pipeline/table.h"

struct Runner {
    Module *module;
    PassOptions options;
    // Either may be NULL. They see each pass within a pipeline, not the pipeline.
    void (*before_pass)(Runner *runner, const char *flag);
    void (*after_pass)(Runner *runner, const char *flag, bool changed);
    void *observer;
    uint32_t properties_run; // of any pass so far
};

// Runs a pass or a pipeline, and returns whether the module changed. What a pipeline changes in
// the options ends with it.
bool run_row(Runner *runner, const PassRow *row, const void *argument);

// RUN(runner, prune), or RUN_WITH(runner, unroll_loops, .all = true).
#define RUN(runner, function) run_row(runner, &row_##function, NULL)
#define RUN_WITH(runner, function, ...)                                                            \
    run_row(runner, &row_##function, &(const argument_of_##function){__VA_ARGS__})

// Settles and writes the module, with new ids if the old ones pass the limit. It may come between
// passes as well as after them.
Binary write_settled(Module *module);
