// -O and -Os. Each pass is linear, and each loop here has a fixed bound.

#include "passes/runner.h"

enum { MAX_UNROLL_ROUNDS = 6, MAX_CLEANUP_ROUNDS = 4 };

static bool run(Runner *runner, PassFunction *pass) {
    return run_pass(runner, pass, NULL);
}

// Unrolling a loop can fix the trip count of one inside it, and the indices of an array.
static bool unroll_all_levels(Runner *runner) {
    int round = 0;
    for (; round < MAX_UNROLL_ROUNDS && run(runner, unroll_loops); round++) {
        run(runner, simplify);
        if (run(runner, promote_variables))
            run(runner, simplify);
    }
    return round > 0;
}

static bool remove_dead(Runner *runner) {
    bool changed = run(runner, remove_unread_stores);
    return run(runner, remove_dead_code) || changed;
}

// The passes that walk every instruction run again only after a change that can give them work.
static bool clean_up(Runner *runner) {
    bool changed = remove_dead(runner);
    for (int round = 0; round < MAX_CLEANUP_ROUNDS; round++) {
        bool promoted = run(runner, promote_variables);
        promoted |= run(runner, forward_arrays);
        bool reshaped = run(runner, drop_constructs);
        reshaped |= run(runner, flatten_branches);
        bool joined = run(runner, join_blocks);
        bool regrouped = false;
        if (round == 0 || promoted) {
            regrouped |= run(runner, remove_dead_lanes);
            regrouped |= run(runner, combine_loads);
        }
        if (round == 0 || promoted || reshaped)
            regrouped |= run(runner, combine_stores);
        // Blocks join where a branch was folded, and more values then dominate each other.
        if (!promoted && !reshaped && !joined && !regrouped)
            break;
        changed = true;
        run(runner, simplify);
        remove_dead(runner);
    }
    return changed;
}

bool optimize_for_speed(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run(runner, prune);
    changed |= run(runner, unify_constants);
    changed |= run(runner, inline_calls);
    changed |= run(runner, private_to_local);
    changed |= run(runner, join_blocks);
    changed |= run(runner, promote_variables);
    changed |= run(runner, simplify);
    changed |= unroll_all_levels(runner);
    changed |= clean_up(runner);
    // Folded branches may have held a function's last call.
    changed |= run(runner, prune);
    if (runner->options.for_size)
        changed |= run(runner, remove_dead_members);
    return run(runner, sweep_globals) || changed;
}

bool optimize_for_size(Runner *runner, const char *argument) {
    runner->options.for_size = true;
    return optimize_for_speed(runner, argument);
}
