// -O and -Os. Each pass is linear, and each loop here has a fixed bound.

#include "passes/runner.h"

enum { MAX_UNROLL_ROUNDS = 6, MAX_CLEANUP_ROUNDS = 4 };

// Unrolling a loop can fix the trip count of one inside it, and the indices of an array.
static bool unroll_all_levels(Runner *runner) {
    int round = 0;
    for (; round < MAX_UNROLL_ROUNDS && run_optimization(runner, unroll_loops); round++) {
        run_optimization(runner, simplify);
        if (run_optimization(runner, promote_variables))
            run_optimization(runner, simplify);
    }
    return round > 0;
}

static bool remove_dead(Runner *runner) {
    bool changed = run_optimization(runner, remove_unread_stores);
    return run_optimization(runner, remove_dead_code) || changed;
}

// The passes that walk every instruction run again only after a change that can give them work.
static bool clean_up(Runner *runner) {
    bool changed = remove_dead(runner);
    for (int round = 0; round < MAX_CLEANUP_ROUNDS; round++) {
        bool promoted = run_optimization(runner, promote_variables);
        promoted |= run_optimization(runner, forward_arrays);
        bool reshaped = run_optimization(runner, drop_constructs);
        reshaped |= run_optimization(runner, flatten_branches);
        bool joined = run_optimization(runner, join_blocks);
        bool regrouped = false;
        if (round == 0 || promoted) {
            regrouped |= run_optimization(runner, remove_dead_lanes);
            regrouped |= run_optimization(runner, combine_loads);
        }
        if (round == 0 || promoted || reshaped)
            regrouped |= run_optimization(runner, combine_stores);
        // Blocks join where a branch was folded, and more values then dominate each other.
        if (!promoted && !reshaped && !joined && !regrouped)
            break;
        changed = true;
        run_optimization(runner, simplify);
        remove_dead(runner);
    }
    return changed;
}

bool optimize_for_speed(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run_optimization(runner, prune);
    changed |= run_optimization(runner, unify_constants);
    changed |= run_optimization(runner, inline_calls);
    changed |= run_optimization(runner, private_to_local);
    changed |= run_optimization(runner, join_blocks);
    changed |= run_optimization(runner, promote_variables);
    changed |= run_optimization(runner, simplify);
    changed |= unroll_all_levels(runner);
    changed |= clean_up(runner);
    // Folded branches may have held a function's last call.
    changed |= run_optimization(runner, prune);
    if (runner->options.for_size)
        changed |= run_optimization(runner, remove_dead_members);
    return run_optimization(runner, sweep_globals) || changed;
}

bool optimize_for_size(Runner *runner, const char *argument) {
    runner->options.for_size = true;
    return optimize_for_speed(runner, argument);
}
