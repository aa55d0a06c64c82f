// A row for each pass, named row_ and then its function.
#pragma once

#include "passes/alter/passes.h"
#include "passes/legalize/passes.h"
#include "passes/lower/passes.h"
#include "passes/optimize/passes.h"
#include "passes/rebind/passes.h"
#include "passes/tidy/passes.h"

typedef struct Runner Runner;

// What a pass needs and does. Nothing else may decide how it is treated.
enum {
    ALTERS = 0,
    KEEPS_BEHAVIOUR = 1 << 0,
    REBINDS = 1 << 1,         // the host must follow it, as ir/host records
    KEEPS_TABLES = 1 << 2,    // it leaves the intern tables and the interface lists right
    COUNTS_REWRITES = 1 << 3, // it asks may_rewrite; any other pass counts as one rewrite
    ACCEPTS_ILLEGAL_HLSL = 1 << 4,
    ACCEPTS_SIGNATURES = 1 << 5, // entry points with parameters or a result
    RUNS_LAST = 1 << 6,          // other passes would bring back what it has removed
    MAY_FOLLOW_TARGET = 1 << 7,  // it may come after such a one all the same
    READS_FAST_MATH = 1 << 8,    // each of these is for a pass that the option steers
    READS_FEATURES = 1 << 9,
    READS_ASSUMPTIONS = 1 << 10,
    WEIGHS_HINTS = 1 << 13,
    SETS_CONSTANTS = 1 << 14,   // it only gives specialization constants values, or fixes them
    RUNS_AHEAD = 1 << 15,       // it may run before they have values, and then once more
    OPTIMIZES_STAGES = 1 << 16, // under --pipeline, it also runs after rewrites across stages
    NAMES_TARGET = 1 << 17,     // its argument is a TargetArgument
    OPTIMIZES = KEEPS_BEHAVIOUR | KEEPS_TABLES | COUNTS_REWRITES,
};

// A required argument follows `=` or is the next word; an optional one only follows `=`.
typedef enum ArgumentUse { ARGUMENT_NONE, ARGUMENT_OPTIONAL, ARGUMENT_REQUIRED } ArgumentUse;

// Each function takes NULL for no argument.
typedef struct PassRow {
    const char *flag;
    uint32_t properties;
    bool (*pass)(Module *module, const PassOptions *options, const void *argument);
    bool (*pipeline)(Runner *runner, const void *argument); // in place of a pass
    // Returns NULL, or what is wrong with the text. The argument is made in the flag's arena.
    const char *(*parse)(FlagText flag, const void **argument);
    ArgumentUse argument_use;
    const char *argument_help;
} PassRow;

// The fields of a row that takes an argument, and the function that one of them names.
#define ROW_ARGUMENT(function, use, help)                                                          \
    .parse = parse_for_##function, .argument_use = (use), .argument_help = (help)
#define DEFINE_PARSER(function, Type, parser)                                                      \
    static const char *parse_for_##function(FlagText flag, const void **argument) {                \
        Type *parsed = NEW(flag.arena, Type);                                                      \
        *argument = parsed;                                                                        \
        return parser(flag, parsed);                                                               \
    }

#define HEADING(title)
#define PASS(function, ...) extern const PassRow row_##function;
#define PASS_WITH(function, call, flag, properties, Type, ...)                                     \
    extern const PassRow row_##function;                                                           \
    typedef Type argument_of_##function;
#include "passes/pipeline/passes.def"
#undef HEADING
#undef PASS
#undef PASS_WITH
