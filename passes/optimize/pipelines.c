// -O and -Os. Each pass is linear, and each loop here has a fixed bound.

#include "passes/runner.h"

enum { MAX_UNROLL_ROUNDS = 6, MAX_CLEANUP_ROUNDS = 4 };

static bool run(Runner *runner, PassFunction *pass) {
    return run_pass(runner, pass, NULL);
}

bool optimize_for_speed(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run(runner, prune);
    changed |= run(runner, unify_constants);
    changed |= run(runner, inline_calls);
    changed |= run(runner, private_to_local);
    changed |= run(runner, promote_variables);
    changed |= run(runner, simplify);

    // Unrolling a loop can fix the trip count of one inside it.
    for (int round = 0; round < MAX_UNROLL_ROUNDS && run(runner, unroll_loops); round++) {
        changed = true;
        run(runner, simplify);
        if (run(runner, promote_variables))
            run(runner, simplify);
    }

    for (int round = 0; round < MAX_CLEANUP_ROUNDS; round++) {
        changed |= run(runner, remove_unread_stores);
        changed |= run(runner, remove_dead_code);
        bool exposed = run(runner, remove_dead_lanes);
        exposed |= run(runner, promote_variables);
        exposed |= run(runner, forward_arrays);
        exposed |= run(runner, combine_loads);
        exposed |= run(runner, drop_constructs);
        exposed |= run(runner, flatten_branches);
        exposed |= run(runner, join_blocks);
        exposed |= run(runner, combine_stores);
        if (!exposed)
            break;
        changed = true;
        run(runner, simplify);
        if (round == MAX_CLEANUP_ROUNDS - 1)
            run(runner, remove_dead_code);
    }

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
