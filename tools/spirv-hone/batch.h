// What the files of a batch report to, however they are run.
#pragma once

#include "tools/spirv-hone/inputs.h"
#include "tools/spirv-hone/outcome.h"

typedef struct Batch Batch;

// Takes one outcome for each input, from any thread and in any order.
void batch_record(Batch *batch, size_t index, const Outcome *outcome);

// pipeline.c
void run_pipeline(Batch *batch, const Command *command, const Inputs *inputs);
