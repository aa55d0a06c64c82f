// Makes an HLSL front end's output legal: every resource must come straight from its descriptor.
// It first does what the author allowed, and only if that is not enough also inlines DontInline
// functions and unrolls loops that have no hint.

#include "passes/legalize/legality.h"
#include "passes/pipeline/runner.h"

// A round peels one level of loops, or of pointers kept in variables.
enum { MAX_ROUNDS = 16 };

static bool run(Runner *runner, PassFunction *pass) {
    return run_pass(runner, pass, NULL);
}

static bool propagate(Runner *runner) {
    bool changed = run(runner, fix_storage_class);
    changed |= run(runner, interpolate_fixup);
    changed |= run(runner, trace_resources);
    changed |= run(runner, private_to_local);
    changed |= run_pass(runner, promote_variables, "all");
    changed |= run(runner, fix_storage_class);
    changed |= run(runner, simplify);
    changed |= run(runner, prune);
    changed |= run(runner, remove_unread_stores);
    changed |= run(runner, remove_dead_code);
    // These make `if (done) break;` a plain exit, by which trips can be counted.
    changed |= run(runner, drop_constructs);
    changed |= run(runner, join_blocks);
    return changed;
}

// `unrolling` is the argument of --unroll.
static bool settle(Runner *runner, const char *unrolling) {
    int round = 0;
    for (; round < MAX_ROUNDS; round++) {
        bool changed = propagate(runner);
        if (unrolling) {
            changed |= run(runner, flatten_branches);
            changed |= run(runner, split_loop_exits);
        }
        if (!run_pass(runner, unroll_loops, unrolling) && !changed)
            break;
    }
    return round != 0;
}

static bool is_legal(Module *module) {
    ArenaMark mark = arena_mark(module->scratch);
    bool legal = module_is_legal(module);
    arena_release(module->scratch, mark);
    return legal;
}

bool legalize_hlsl(Runner *runner, const char *argument) {
    (void)argument;
    bool changed = run(runner, prune);
    changed |= run(runner, unify_constants);
    // Before a callee is simplified, its parameters must tell what memory they point to.
    changed |= run(runner, fix_storage_class);
    changed |= inline_exhaustively(runner, NULL);
    changed |= settle(runner, NULL);
    if (!is_legal(runner->module)) {
        changed |= allow_needed_inlining(runner->module);
        changed |= inline_exhaustively(runner, NULL);
        changed |= settle(runner, "all");
    }
    // A library is finished only once it has been linked.
    if (!module_has_capability(runner->module, SpvCapabilityLinkage))
        report_illegal_code(runner->module);
    if (runner->module->context->error_count)
        context_stop(runner->module->context);

    changed |= run(runner, legalize_multidim_array);
    changed |= run(runner, constant_offsets);
    changed |= run(runner, dedupe_interlock_invocation);
    changed |= run(runner, forward_arrays);
    changed |= run(runner, remove_dead_lanes);
    changed |= run(runner, remove_dead_code);
    if (!runner->options.preserve_interface)
        changed |= run(runner, remove_unused_interface_variables);
    changed |= run(runner, sweep_globals);
    return run(runner, fix_opextinst_opcodes) || changed;
}
