#include "passes/pipeline/runner.h"

#include "ir/core/intern.h"

// Optimizations count their own rewrites and keep the module's tables in step, as they are the
// ones that must be fast. Any other pass counts as one rewrite, and is tidied up after.
static bool apply(Module *module, const PassRow *row, PassGroup group, const PassOptions *options) {
    bool is_optimization = group == GROUP_OPTIMIZE;
    if (!is_optimization && !may_rewrite(module, row->flag, NULL))
        return false;
    if (!row->pass(module, options))
        return false;
    module_order_blocks(module);
    if (!is_optimization) {
        intern_forget_all(module);
        module_complete_interfaces(module);
    }
    return true;
}

bool run_pass(Runner *runner, PassFunction *pass, const char *argument) {
    Module *module = runner->module;
    PassGroup group = GROUP_OPTIMIZE;
    const PassRow *row = pass_table_find(pass, &group);
    if (!row)
        context_fail(module->context, "internal error: a pass has no row in passes.def");

    ArenaMark mark = arena_mark(module->scratch);
    if (runner->before_pass)
        runner->before_pass(runner, row->flag);
    if (!module->edited)
        module_begin_editing(module);
    PassOptions options = runner->options;
    options.argument = argument;
    bool changed = apply(module, row, group, &options);
    if (runner->after_pass)
        runner->after_pass(runner, row->flag, changed);
    arena_release(module->scratch, mark);
    return changed;
}

// The table is searched only for an observer, which needs the pass's name.
bool run_optimization(Runner *runner, PassFunction *pass) {
    Module *module = runner->module;
    if (runner->before_pass || runner->after_pass || !module->edited)
        return run_pass(runner, pass, NULL);
    ArenaMark mark = arena_mark(module->scratch);
    bool changed = pass(module, &runner->options);
    if (changed)
        module_order_blocks(module);
    arena_release(module->scratch, mark);
    return changed;
}

bool run_row(Runner *runner, const PassRow *row, const char *argument) {
    if (row->pass)
        return run_pass(runner, row->pass, argument);
    if (!runner->module->edited)
        module_begin_editing(runner->module);
    PassOptions outer = runner->options;
    bool changed = row->pipeline(runner, argument);
    runner->options = outer;
    return changed;
}

const char *no_argument(const char *argument) {
    return argument ? "it takes no argument" : NULL;
}
