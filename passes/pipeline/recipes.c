// spirv-opt's flags that take several of our passes, or one with other options.

#include "passes/pipeline/pipelines.h"

bool inline_exhaustively(Runner *runner) {
    bool changed = RUN(runner, wrap_opkill);
    changed |= RUN_WITH(runner, inline_calls, .is_exhaustive = true);
    return RUN(runner, prune) || changed;
}

bool fold_branches(Runner *runner) {
    bool changed = RUN(runner, simplify);
    changed |= RUN(runner, drop_constructs);
    return RUN(runner, prune) || changed;
}

bool simplify_instructions(Runner *runner) {
    bool changed = RUN(runner, simplify);
    return RUN(runner, constant_offsets) || changed;
}

bool remove_all_that_is_dead(Runner *runner) {
    bool changed = RUN(runner, remove_unread_stores);
    changed |= RUN(runner, remove_dead_code);
    changed |= RUN(runner, prune);
    return RUN(runner, sweep_globals) || changed;
}

bool remove_dead_constants(Runner *runner) {
    runner->options.preserve_bindings = runner->options.preserve_interface = true;
    return RUN(runner, sweep_globals);
}

bool remove_dead_variables(Runner *runner) {
    runner->options.preserve_spec_constants = runner->options.preserve_interface = true;
    return RUN(runner, sweep_globals);
}

const char *parse_size_limit(FlagText flag, SizeLimit *limit) {
    return is_end(parse_u64(flag.text, &limit->size)) ? NULL : "it takes a whole number";
}

bool promote_all_that_can_be(Runner *runner) {
    if (!RUN_WITH(runner, promote_variables, .all = true))
        return false;
    RUN(runner, spill_resource_phis);
    return true;
}

bool replace_scalars(Runner *runner, const SizeLimit *argument) {
    runner->options.element_limit = argument->size;
    return promote_all_that_can_be(runner);
}

bool propagate_copies(Runner *runner) {
    bool changed = RUN(runner, forward_arrays);
    if (!RUN(runner, trace_resources))
        return changed;
    // The image of an atomic is traced in two steps.
    promote_all_that_can_be(runner);
    RUN(runner, trace_resources);
    return true;
}

bool unroll_and_fold(Runner *runner) {
    if (!RUN(runner, unroll_loops))
        return false;
    fold_branches(runner);
    RUN(runner, join_blocks);
    return true;
}
