// Runs two modules on the same seeded inputs and looks for a difference. docs/verification.md
// says what is modelled and what cannot be seen.
#pragma once

#include "ir/eval/constant_values.h"
#include "ir/interpret/recipe.h"

// Four bytes of the push constants.
typedef struct PushedWord {
    uint32_t offset, bits;
} PushedWord;

// Zeroed options are the defaults.
typedef struct CompareOptions {
    Recipe seed;     // of the first trial; the others follow from it
    uint32_t trials; // for each entry point; 0 for as many as its branches call for
    // How far floats may differ, relative to the larger of their size and 1. With 0, not at all.
    double tolerance;
    const PinnedConstant *pinned;
    uint32_t pinned_count;
    const PushedWord *pushed;
    uint32_t pushed_count;
    // How the changed module's resources stand for the original's. NULL for its own record.
    const HostChanges *host_changes;
} CompareOptions;

#define FAST_MATH_TOLERANCE 1e-3
#define RELAXED_PRECISION_TOLERANCE 5e-2

typedef enum Verdict { VERDICT_SAME, VERDICT_DIFFERENT, VERDICT_INCONCLUSIVE } Verdict;

typedef struct Comparison {
    Verdict verdict;
    // The first differing value and its seed, or the reason for no verdict; NULL for VERDICT_SAME.
    // It is in the lasting arena of the original's context.
    const char *message;
    Recipe seed;     // of the trial that differed
    uint32_t trials; // that ran to their end with a defined outcome
    // Of the original's that could run, and of those that did in trials whose results were
    // compared.
    uint32_t blocks, blocks_run, stores, stores_run;
} Comparison;

// Both modules have passed verify_module, or are the work of passes. They may share a context.
// Each must be within a context_try, as memory can run out. The order matters: where the
// original's result is undefined, any result of the changed module passes.
Comparison compare_modules(Module *original, Module *changed, const CompareOptions *options);

typedef struct ModulePair {
    Module *original, *changed;
    CompareOptions options;
} ModulePair;

// The same for the modules of a graphics pipeline, which share a context and have at most one stage
// of each kind. Each stage is fed by the one before, and what passes between them may differ.
Comparison compare_pipelines(const ModulePair *pairs, uint32_t count);
