// The functions behind the rows of pipelines.def. Each returns whether it changed the module.
#pragma once

#include "passes/pipeline/runner.h"

typedef struct SizeLimit {
    uint64_t size;
} SizeLimit;

const char *parse_size_limit(FlagText flag, SizeLimit *limit);

#define HEADING(title)
#define PIPELINE(function, ...) bool function(Runner *runner);
#define PIPELINE_WITH(function, flag, properties, Type, ...)                                       \
    bool function(Runner *runner, const Type *argument);
#define ALIAS(...)
#include "passes/pipeline/pipelines.def"
#undef HEADING
#undef PIPELINE
#undef PIPELINE_WITH
#undef ALIAS
