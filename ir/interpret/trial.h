// One trial: a recipe sets the specialization constants and all inputs, and the original and then
// the changed module run in one world. In a pipeline each stage does so in turn, in a world of its
// own, while the search follows one of them.
#pragma once

#include "ir/interpret/search.h"

typedef struct OpenConstant {
    uint32_t spec_id;
    Leaf leaf;
    uint64_t by_default;
} OpenConstant;

typedef struct Comparer {
    Arena *arena, *lasting;
    const CompareOptions *options;
    Module *modules[2];
    const HostChanges *host_changes;
    Hints hints;
    VECTOR(PinnedConstant) pinned; // those that never vary, then the new defaults
    uint32_t fixed_count;
    VECTOR(OpenConstant) open;
    bool records_prints;

    // Of the current entry point.
    const Inst *entries[2];
    Machine machines[2]; // for the trials that need none of their own
    bool loads_each_time;
    Trace unread_trace; // the changed module's
    Search search;

    // In a pipeline.
    struct Comparer *previous, *next;
    Handover handover;
} Comparer;

typedef struct Trial {
    Verdict verdict;
    const char *detail;
    bool is_beyond_doubt;  // no rounding that a tolerance allows could explain the difference
    const Comparer *stage; // that the verdict comes from
} Trial;

// Comes before the trials of an entry point, and prepares the rest of its pipeline too.
void trials_prepare(Comparer *comparer);
// The search has set it up, and learns from it. `detail` is NULL if the changed module did not run.
Trial trial_run(Comparer *comparer);
