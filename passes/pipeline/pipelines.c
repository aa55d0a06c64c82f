// -O and -Os. Each pass is linear, and each loop here has a fixed bound.

#include "passes/pipeline/runner.h"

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
    bool changed = prospects.has_own_memory && run_optimization(runner, remove_unread_stores);
    return run_optimization(runner, remove_dead_code) || changed;
}

// The passes that walk every instruction run again only after a change that can give them work.
static bool clean_up(Runner *runner, Prospects prospects) {
    bool changed = remove_dead(runner, prospects);
    for (int round = 0; round < MAX_CLEANUP_ROUNDS; round++) {
        bool promoted = run_optimization(runner, promote_variables);
        promoted |= run_optimization(runner, forward_arrays);
        bool reshaped = false;
        bool joined = false;
        if (prospects.has_branches) {
            reshaped |= run_optimization(runner, drop_constructs);
            reshaped |= run_optimization(runner, flatten_branches);
            joined = run_optimization(runner, join_blocks);
        }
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
        remove_dead(runner, prospects);
    }
    return changed;
}

bool optimize_for_speed(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run_optimization(runner, prune);
    changed |= run_optimization(runner, unify_constants);
    changed |= run_optimization(runner, inline_calls);
    Prospects prospects = {has_own_memory(runner->module), has_branches(runner->module)};
    changed |= prospects.has_own_memory && run_optimization(runner, private_to_local);
    changed |= prospects.has_branches && run_optimization(runner, join_blocks);
    changed |= run_optimization(runner, promote_variables);
    changed |= run_optimization(runner, simplify);
    changed |= prospects.has_branches && unroll_all_levels(runner);
    changed |= clean_up(runner, prospects);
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
