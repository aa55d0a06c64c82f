// Chooses the inputs of an entry point's trials, and when to stop. Consecutive seeds come first.
// Then, for each part of the original that has not run, the trial that came nearest is varied.
#pragma once

#include "ir/interpret/compare.h"
#include "ir/interpret/coverage.h"
#include "ir/interpret/steering.h"

// The trial that has come nearest to a target.
typedef struct Lead {
    const Attempt *attempt;
    uint32_t sources;
    uint32_t distance; // 0 if the target ran, but the trial had no result
    uint32_t progress; // of such a trial: the targets that it met
    uint32_t tries;    // since it came nearer
    uint32_t all_tries;
    uint8_t patience; // how often the limit on steps has been raised for it
} Lead;

typedef struct Search {
    Arena *arena; // outlasts the trials
    const CompareOptions *options;
    const Hints *hints;
    Coverage coverage;
    Trace trace;
    Lead *leads;                   // one for each target
    VECTOR(const Attempt *) gains; // the trials that covered something new
    Recipe recipe;                 // of the current trial
    uint64_t step_limit;           // for each of its invocations
    uint8_t patience;
    bool is_plain, must_compare;
    uint32_t plain_trials, reseeded, observed;
    uint64_t steps, plain_steps, reseeded_steps, steps_at_gain; // of the original
} Search;

// What a trial can show about the code that it ran.
typedef enum Reach {
    REACH_NONE,   // it does not count
    REACH_SILENT, // it left no defined result, as when a fragment is discarded
    REACH_OBSERVED,
} Reach;

Search search_start(Arena *arena, const CompareOptions *options, const Hints *hints,
                    Coverage coverage, const Module *original);
// Sets up another trial, unless there have been enough.
bool search_next(Search *search);
// Whether the original's run in the current trial calls for one of the changed module.
bool search_wants_comparison(const Search *search, const Machine *original);
void search_learn(Search *search, const Draws *draws, const Machine *original, Reach reach);
