// spirv-opt's flags that take several of our passes, or one with other options.

#include "passes/pipeline/runner.h"

#include <string.h>

static bool run_pair(Runner *runner, PassFunction *first, PassFunction *second) {
    bool changed = run_pass(runner, first, NULL);
    return run_pass(runner, second, NULL) || changed;
}

bool inline_exhaustively(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run_pass(runner, wrap_opkill, NULL);
    changed |= run_pass(runner, inline_calls, "exhaustive");
    return run_pass(runner, prune, NULL) || changed;
}

bool fold_branches(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run_pass(runner, simplify, NULL);
    return run_pair(runner, drop_constructs, prune) || changed;
}

bool simplify_instructions(Runner *runner, const char *argument) {
    (void)argument;
    return run_pair(runner, simplify, constant_offsets);
}

bool remove_all_that_is_dead(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run_pair(runner, remove_unread_stores, remove_dead_code);
    return run_pair(runner, prune, sweep_globals) || changed;
}

bool remove_dead_constants(Runner *runner, const char *argument) {
    (void)argument;
    runner->options.preserve_bindings = runner->options.preserve_interface = true;
    return run_pass(runner, sweep_globals, NULL);
}

bool remove_dead_variables(Runner *runner, const char *argument) {
    (void)argument;
    runner->options.preserve_spec_constants = runner->options.preserve_interface = true;
    return run_pass(runner, sweep_globals, NULL);
}

const char *check_size_limit(const char *argument) {
    return argument[strspn(argument, "0123456789")] ? "it takes a whole number" : NULL;
}

// --scalar-replacement's limit bounds spirv-opt's work. Promotion splits only what is accessed, and
// so needs none.
bool promote_all_that_can_be(Runner *runner, const char *argument) {
    (void)argument;
    if (!run_pass(runner, promote_variables, "all"))
        return false;
    run_pass(runner, spill_resource_phis, NULL);
    return true;
}

bool propagate_copies(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run_pass(runner, forward_arrays, NULL);
    if (!run_pass(runner, trace_resources, NULL))
        return changed;
    // The image of an atomic is traced in two steps.
    promote_all_that_can_be(runner, argument);
    run_pass(runner, trace_resources, NULL);
    return true;
}

bool unroll_and_fold(Runner *runner, const char *argument) {
    if (!run_pass(runner, unroll_loops, NULL))
        return false;
    fold_branches(runner, argument);
    run_pass(runner, join_blocks, NULL);
    return true;
}
