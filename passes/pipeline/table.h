// The rows of passes.def as data.
#pragma once

#include "passes/shared/pass.h"

// A row without a flag is a heading, whose `group` holds for the rows that follow it.
typedef struct PassRow {
    const char *flag;
    PassFunction *pass; // either this or `pipeline`
    PipelineFunction *pipeline;
    ArgumentCheck *check_argument;
    const char *argument_help;
    const char *help;
    ArgumentUse argument_use;
    PassGroup group;
    bool is_alias;
} PassRow;

extern const PassRow pass_table[];
extern const size_t pass_table_size;

// The pass's own row, never an alias, and its group. NULL if it has none.
const PassRow *pass_table_find(PassFunction *pass, PassGroup *group);
