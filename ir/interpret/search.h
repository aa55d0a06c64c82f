// Chooses the seeds of an entry point's trials, and when to stop. Consecutive seeds come first.
// While some blocks of the original have not run, variants follow of the seeds that got furthest.
#pragma once

#include "ir/interpret/machine.h"

typedef struct Search {
    const CompareOptions *options;
    BlockVector blocks;
    uint32_t *entered; // by a label's Inst.index: the latest trial that ran its block
    uint8_t *reach;    // a Reach for each of `blocks`
    uint32_t blocks_left;
    uint64_t *parents; // the seeds that reached something new
    uint32_t parent_count;
    uint32_t trial; // the current one, from 1
    uint32_t counted, too_long, latest_gain;
    uint64_t steps, steps_at_gain, step_limit; // of the original
} Search;

// What a trial can show about the blocks that it ran.
typedef enum Reach {
    REACH_NONE,   // it does not count
    REACH_SILENT, // it left no defined result, as when a fragment is discarded
    REACH_OBSERVED,
} Reach;

Search search_start(Arena *arena, const CompareOptions *options, const Inst *entry);
// Starts another trial, unless there have been enough.
bool search_next(Search *search, uint64_t *seed);
// `original` is as the trial left it.
void search_learn(Search *search, uint64_t seed, const Machine *original, Reach reach);
