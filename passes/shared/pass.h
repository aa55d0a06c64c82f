// What a pass is. Each is one function in one file, and one row in its folder's passes.def:
//
//   PASS(flag, function, help)
//   PASS_WITH(flag, function, argument_use, argument_help, check_argument, help)
//   PIPELINE(flag, function, argument_use, argument_help, check_argument, help)
//   ALIAS(flag, function, help)
//   ALIAS_WITH(flag, function, argument_use, argument_help, check_argument, help)
//
// An alias is a second flag for a pass or pipeline that has a row of its own.
//
// A pass returns whether it changed the module. It may leave unused types and constants behind,
// and blocks, globals and interface lists out of order: the runner and the writer see to those.
#pragma once

#include "ir/core/ir.h"

typedef struct Runner Runner;

// A required argument follows `=` or is the next word; an optional one only follows `=`.
typedef enum ArgumentUse { ARGUMENT_NONE, ARGUMENT_OPTIONAL, ARGUMENT_REQUIRED } ArgumentUse;

typedef enum PassGroup {
    GROUP_OPTIMIZE,
    GROUP_LOWER,
    GROUP_PORTABILITY,
    GROUP_INTERFACE,
    GROUP_COMPATIBILITY,
} PassGroup;

typedef struct PassOptions {
    const char *argument; // what followed this pass's flag, or NULL
    bool preserve_bindings;
    bool preserve_interface;
    bool preserve_spec_constants;
    bool fast_math;
    bool for_size;                  // within -Os
    uint32_t features, assumptions; // bits from portability/target_options.h
} PassOptions;

typedef bool PassFunction(Module *module, const PassOptions *options);
typedef bool PipelineFunction(Runner *runner, const char *argument);
// NULL for a good argument; otherwise what is wrong with it.
typedef const char *ArgumentCheck(const char *argument);

#define PASS(flag, function, help) PassFunction function;
#define PASS_WITH(flag, function, use, argument_help, check, help)                                 \
    PassFunction function;                                                                         \
    ArgumentCheck check;
#define PIPELINE(flag, function, use, argument_help, check, help)                                  \
    PipelineFunction function;                                                                     \
    ArgumentCheck check;
#define ALIAS(flag, function, help)
#define ALIAS_WITH(flag, function, use, argument_help, check, help) ArgumentCheck check;
#define GROUP(group)
#include "passes/pipeline/passes.def"
#undef PASS
#undef PASS_WITH
#undef PIPELINE
#undef ALIAS
#undef ALIAS_WITH
#undef GROUP
