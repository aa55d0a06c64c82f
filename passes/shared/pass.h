// What a pass is: one function in one file, declared in its folder's passes.h, with one row in
// passes/pipeline/passes.def.
//
// A pass returns whether it changed the module. It may leave unused types and constants behind,
// and blocks, globals and interface lists out of order: the runner settles those.
#pragma once

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/analysis/stages.h"
#include "ir/base/parse.h"
#include "ir/core/ir.h"
#include "ir/edit/cfg_edit.h"
#include "ir/grammar/environment.h"
#include "ir/host/host_changes.h"
#include "passes/shared/rewrites.h"

// What holds for a whole run, or within a pipeline.
typedef struct PassOptions {
    bool preserve_bindings;
    bool preserve_interface;
    bool preserve_spec_constants;
    bool fast_math;
    bool obeys_unroll_hints; // within -O
    bool for_size;           // within -Os
    uint64_t element_limit;  // of --scalar-replacement=N; otherwise 0
    Environment environment;
    uint32_t features, assumptions; // FEATURE_* and ASSUME_* bits
    uint32_t reader;                // a WebgpuReader
} PassOptions;

// What follows a flag. Its parser runs once, and fills in the pass's own type of argument, which
// starts as zeros: those stand for no argument. It returns NULL, or what is wrong with the text.
typedef struct FlagText {
    const char *text;
    Arena *arena; // for what the argument must keep
} FlagText;

// Arguments that passes of several folders take.

typedef struct NumberArgument {
    uint32_t number; // above 0
} NumberArgument;

const char *parse_number_argument(FlagText flag, NumberArgument *argument);

// SET:BINDING, in the manner of ir/base/parse.h.
const char *parse_slot(const char *text, Slot *slot);
