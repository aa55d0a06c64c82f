#include "ir/interpret/search.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/core/entry_points.h"

enum {
    PLAIN_TRIALS = 70, // twice each pair of input styles
    FEW_TRIALS = 8,
    // The search ends when both have passed without a gain.
    PATIENCE_IN_TRIALS = 200, // and one more for each block
    PATIENCE_IN_STEPS = 1 << 17,
    STEPS_TO_SET_UP = 64,
    // Steps of the original, over all trials.
    PLAIN_BUDGET = 1 << 19,
    BUDGET_WHILE_FEW = 1 << 22,
    BUDGET_WHILE_GAINING = 1 << 23,
    BUDGET_WHILE_NONE = 1 << 24,
    // And in one.
    FIRST_STEP_LIMIT = 1 << 15,
    MAX_STEP_LIMIT = 1 << 23,
};

Search search_start(Arena *arena, const CompareOptions *options, const Inst *entry) {
    Search search = {.options = options};
    FunctionVector functions = function_call_tree(entry_point_function(entry));
    FOR_EACH (Function, function, &functions) {
        if (function->first)
            function_cfg(function);
        FOR_EACH_BLOCK (block, function)
            if (block->reachable && block != function->first)
                PUSH(arena, &search.blocks, block);
    }
    search.blocks_left = search.blocks.count;
    search.entered = NEW_ARRAY(arena, uint32_t, inst_module(entry)->inst_count);
    search.reach = NEW_ARRAY(arena, uint8_t, search.blocks.count);
    search.parents = NEW_ARRAY(arena, uint64_t, REACH_OBSERVED * search.blocks.count);
    // A lone trial repeats one that may have run under any limit.
    search.step_limit = options->trials == 1 ? MAX_STEP_LIMIT : FIRST_STEP_LIMIT;
    return search;
}

// Under a tolerance it is the share of differing trials that counts, which variants would skew.
static bool wants_variants(const Search *search) {
    return search->blocks_left && search->options->tolerance == 0;
}

static bool wants_another_trial(const Search *search) {
    if (search->options->trials)
        return search->trial < search->options->trials;
    if (search->trial < PLAIN_TRIALS && search->steps < PLAIN_BUDGET)
        return true;
    if (search->trial - search->latest_gain > PATIENCE_IN_TRIALS + search->blocks.count &&
        search->steps - search->steps_at_gain > PATIENCE_IN_STEPS)
        return false;
    if (!search->counted)
        return search->steps < BUDGET_WHILE_NONE;
    if (wants_variants(search))
        return search->steps < BUDGET_WHILE_GAINING;
    return search->counted < FEW_TRIALS && search->steps < BUDGET_WHILE_FEW;
}

bool search_next(Search *search, uint64_t *seed) {
    if (!wants_another_trial(search))
        return false;
    *seed = search->options->seed + search->trial++;
    if (search->trial <= PLAIN_TRIALS || search->trial % 4 == 0 || !search->parent_count ||
        !wants_variants(search))
        return true;
    // Later parents went further, so they are likelier to be drawn.
    uint64_t hash = hash_with(0, *seed);
    double fraction = hash_fraction(hash);
    uint32_t age = (uint32_t)(fraction * fraction * search->parent_count);
    *seed = seed_variant(search->parents[search->parent_count - 1 - age], (uint32_t)hash);
    return true;
}

// Most runs that are too long would never end. So the limit grows only as far as runs that do end
// call for, or while there are none.
static void adapt_step_limit(Search *search, const Machine *original) {
    uint64_t wanted = original->outcome == OUTCOME_FINISHED ? 2 * original->steps : 0;
    search->too_long += original->outcome == OUTCOME_TOO_LONG;
    if (original->outcome == OUTCOME_TOO_LONG && 2 * search->too_long > search->trial &&
        search->counted < FEW_TRIALS)
        wanted = 4 * search->step_limit;
    if (wanted > search->step_limit)
        search->step_limit = wanted < MAX_STEP_LIMIT ? wanted : MAX_STEP_LIMIT;
}

void search_learn(Search *search, uint64_t seed, const Machine *original, Reach reach) {
    search->steps += STEPS_TO_SET_UP + original->steps + search->blocks.count / 16;
    search->counted += reach != REACH_NONE;
    adapt_step_limit(search, original);
    for (uint32_t i = 0; i < search->blocks.count; i++) {
        if (search->entered[search->blocks.items[i]->label->index] != search->trial ||
            search->reach[i] >= reach)
            continue;
        search->reach[i] = (uint8_t)reach;
        search->blocks_left -= reach == REACH_OBSERVED;
        if (search->latest_gain != search->trial)
            search->parents[search->parent_count++] = seed;
        search->latest_gain = search->trial;
        search->steps_at_gain = search->steps;
    }
}
