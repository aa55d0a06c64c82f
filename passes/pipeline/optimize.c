// -O and -Os. Each pass is linear, and each loop here has a fixed bound.

#include "passes/pipeline/pipelines.h"

enum { MAX_UNROLL_ROUNDS = 6, MAX_CLEANUP_ROUNDS = 4 };

// Unrolling a loop can fix the trip count of one inside it, and the indices of an array.
static bool unroll_all_levels(Runner *runner) {
    int round = 0;
    bool weighs_hints = !runner->options.obeys_unroll_hints;
    for (;
         round < MAX_UNROLL_ROUNDS && RUN_WITH(runner, unroll_loops, .weighs_hints = weighs_hints);
         round++) {
        RUN(runner, simplify);
        if (RUN(runner, promote_variables))
            RUN(runner, simplify);
    }
    return round > 0;
}

// Which passes could have anything to do, once calls are inlined.
typedef struct Prospects {
    bool has_own_memory; // Private or Workgroup variables
    bool has_branches;
} Prospects;

static bool has_own_memory(Module *module) {
    FOR_EACH_GLOBAL (inst, module)
        if (is_variable_in(inst, SpvStorageClassPrivate) ||
            is_variable_in(inst, SpvStorageClassWorkgroup))
            return true;
    return false;
}

static bool has_branches(const Module *module) {
    FOR_EACH_FUNCTION (function, module)
        if (function->first != function->last)
            return true;
    return false;
}

static bool remove_dead(Runner *runner, Prospects prospects) {
    bool changed = prospects.has_own_memory && RUN(runner, remove_unread_stores);
    return RUN(runner, remove_dead_code) || changed;
}

// The passes that walk every instruction run again only after a change that can give them work.
static bool clean_up(Runner *runner, Prospects prospects) {
    bool changed = remove_dead(runner, prospects);
    for (int round = 0; round < MAX_CLEANUP_ROUNDS; round++) {
        bool promoted = RUN(runner, promote_variables);
        promoted |= RUN(runner, forward_arrays);
        bool reshaped = false;
        bool joined = false;
        if (prospects.has_branches) {
            reshaped |= RUN(runner, drop_constructs);
            reshaped |= RUN(runner, flatten_branches);
            joined = RUN(runner, join_blocks);
        }
        bool regrouped = false;
        if (round == 0 || promoted) {
            regrouped |= RUN(runner, remove_dead_lanes);
            regrouped |= RUN(runner, combine_loads);
        }
        if (round == 0 || promoted || reshaped)
            regrouped |= RUN(runner, combine_stores);
        // Blocks join where a branch was folded, and more values then dominate each other.
        if (!promoted && !reshaped && !joined && !regrouped)
            break;
        changed = true;
        RUN(runner, simplify);
        remove_dead(runner, prospects);
    }
    return changed;
}

bool optimize_for_speed(Runner *runner) {
    bool changed = RUN(runner, prune);       // first, so that dead callers do not count as calls
    changed |= RUN(runner, unify_constants); // before any pass compares constants by address
    changed |= RUN(runner, inline_calls);    // before promotion: arguments are passed in variables
    Prospects prospects = {has_own_memory(runner->module), has_branches(runner->module)};
    // After inlining has left such a variable one function, and before promotion.
    changed |= prospects.has_own_memory && RUN(runner, private_to_local);
    // Before promotion and simplification, whose cost follows the number of blocks.
    changed |= prospects.has_branches && RUN(runner, join_blocks);
    changed |= RUN(runner, promote_variables);
    changed |= RUN(runner, simplify);
    // After those two: trips are counted by phis and constants.
    changed |= prospects.has_branches && unroll_all_levels(runner);
    changed |= clean_up(runner, prospects);
    changed |= RUN(runner, prune); // again, as folded branches may have held a last call
    if (runner->options.for_size)
        changed |= RUN(runner, remove_dead_members); // once dead accesses are gone
    return RUN(runner, sweep_globals) || changed;    // last: every pass leaves unused globals
}

bool optimize_for_size(Runner *runner) {
    runner->options.for_size = true;
    return optimize_for_speed(runner);
}
