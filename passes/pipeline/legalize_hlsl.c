// Makes an HLSL front end's output legal: every resource must come straight from its descriptor.
// It first does what the author allowed, and only if that is not enough also inlines DontInline
// functions and unrolls loops that have no hint.

#include "passes/legalize/legality.h"
#include "passes/pipeline/pipelines.h"

// A round peels one level of loops, or of pointers kept in variables.
enum { MAX_ROUNDS = 16 };

static bool propagate(Runner *runner) {
    bool changed = RUN(runner, fix_storage_class);
    changed |= RUN(runner, interpolate_fixup);
    changed |= RUN(runner, trace_resources); // before promotion puts handles in phis
    changed |= RUN(runner, private_to_local);
    changed |= RUN_WITH(runner, promote_variables, .all = true);
    changed |= RUN(runner, fix_storage_class); // again, for the pointers that were in variables
    changed |= RUN(runner, simplify);
    changed |= RUN(runner, prune);
    changed |= RUN(runner, remove_unread_stores);
    changed |= RUN(runner, remove_dead_code);
    // These make `if (done) break;` a plain exit, by which trips can be counted.
    changed |= RUN(runner, drop_constructs);
    changed |= RUN(runner, join_blocks);
    return changed;
}

static bool settle(Runner *runner, bool unrolls_all) {
    int round = 0;
    for (; round < MAX_ROUNDS; round++) {
        bool changed = propagate(runner);
        if (unrolls_all) {
            changed |= RUN(runner, flatten_branches);
            changed |= RUN(runner, split_loop_exits);
        }
        if (!RUN_WITH(runner, unroll_loops, .all = unrolls_all) && !changed)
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

bool legalize_hlsl(Runner *runner) {
    bool changed = RUN(runner, prune);
    changed |= RUN(runner, unify_constants);
    // Before a callee is simplified, its parameters must tell what memory they point to.
    changed |= RUN(runner, fix_storage_class);
    changed |= inline_exhaustively(runner);
    changed |= settle(runner, false);
    if (!is_legal(runner->module)) {
        changed |= allow_needed_inlining(runner->module);
        changed |= inline_exhaustively(runner);
        changed |= settle(runner, true);
        // Last, as an index that is not constant asks more of the device.
        if (RUN(runner, choose_by_index))
            propagate(runner);
    }
    // A library is finished only once it has been linked.
    if (!module_has_capability(runner->module, SpvCapabilityLinkage))
        report_illegal_code(runner->module);
    if (runner->module->context->error_count)
        context_stop(runner->module->context);

    changed |= RUN(runner, legalize_multidim_array);
    changed |= RUN(runner, constant_offsets); // after folding has made them constant
    changed |= RUN(runner, dedupe_interlock_invocation);
    changed |= RUN(runner, forward_arrays);
    changed |= RUN(runner, remove_dead_lanes);
    changed |= RUN(runner, remove_dead_code);
    if (!runner->options.preserve_interface)
        changed |= RUN(runner, remove_unused_interface_variables);
    changed |= RUN(runner, sweep_globals);
    return RUN(runner, fix_opextinst_opcodes) || changed; // last: it goes by the final order
}
