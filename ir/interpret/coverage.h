// How much of an entry point has run in trials whose results were compared.
#pragma once

#include "ir/interpret/machine.h"

typedef enum TargetKind {
    COVER_BLOCK,
    COVER_STORE,
    COVER_WORK,
    COVER_WAY,
    COVER_KIND_COUNT
} TargetKind;

// A block, a store of a result, or one way of a branch or a select. A switch's ways count as one.
// A store has done work once it has stored something other than zeros, as an empty sum gives.
typedef struct CoverTarget {
    const Inst *inst;
    uint8_t kind; // a TargetKind
    uint8_t way;
    bool is_covered;
} CoverTarget;

typedef struct Coverage {
    VECTOR(CoverTarget) targets; // callers first, and in the order of their blocks
    uint32_t total[COVER_KIND_COUNT], covered[COVER_KIND_COUNT];
} Coverage;

// Lists what could run, with some specialization constants fixed.
Coverage coverage_create(Arena *arena, const Inst *entry, const PinnedConstant *fixed,
                         uint32_t fixed_count);

static inline const Way *target_way(const Trace *trace, const CoverTarget *target) {
    return &trace->ways[target->inst->index][target->way];
}

// Whether the current trial has run it.
bool target_was_met(const Trace *trace, const CoverTarget *target);
// Counts the current trial, and returns whether it has run anything new.
bool coverage_add(Coverage *coverage, const Trace *trace);

// Names the first few stores that have not run.
const char *coverage_missed_stores(Arena *arena, const Coverage *coverage);
