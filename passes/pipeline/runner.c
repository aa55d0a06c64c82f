#include "passes/pipeline/runner.h"

#include "ir/core/intern.h"
#include "ir/edit/settle.h"

// There any instruction or function may come and go by a decoration, which no optimization follows.
static bool has_variants(const Module *module) {
    return module_has_capability(module, SpvCapabilitySpecConditionalINTEL);
}

static bool is_optimization(const PassRow *row) {
    return (row->properties & OPTIMIZES) == OPTIMIZES;
}

static bool apply(Module *module, const PassRow *row, const PassOptions *options,
                  const void *argument) {
    if (!(row->properties & COUNTS_REWRITES) && !may_rewrite(module, row->flag, NULL))
        return false;
    if (!row->pass(module, options, argument))
        return false;
    module_order_blocks(module);
    if (!(row->properties & KEEPS_TABLES)) {
        intern_forget_all(module);
        module_complete_interfaces(module);
    }
    return true;
}

static bool run_pipeline(Runner *runner, const PassRow *row, const void *argument) {
    PassOptions outer = runner->options;
    bool changed = row->pipeline(runner, argument);
    runner->options = outer;
    return changed;
}

bool run_row(Runner *runner, const PassRow *row, const void *argument) {
    Module *module = runner->module;
    module_begin_editing(module);
    if (row->pipeline)
        return run_pipeline(runner, row, argument);
    bool is_first_optimization = !(runner->properties_run & COUNTS_REWRITES);
    runner->properties_run |= row->properties;
    if (is_optimization(row) && has_variants(module)) {
        if (is_first_optimization)
            module_warn(module, NULL, "a module with SpecConditionalINTEL is not optimized");
        return false;
    }
    ArenaMark mark = arena_mark(module->scratch);
    if (runner->before_pass)
        runner->before_pass(runner, row->flag);
    bool changed = apply(module, row, &runner->options, argument);
    if (runner->after_pass)
        runner->after_pass(runner, row->flag, changed);
    arena_release(module->scratch, mark);
    return changed;
}

Binary write_settled(Module *module) {
    module_settle(module);
    Binary binary = write_module(module);
    if (!module->edited || binary.words[HEADER_BOUND] <= module->max_id_bound)
        return binary;
    module_compact_ids(module);
    binary = write_module(module);
    if (binary.words[HEADER_BOUND] > module->max_id_bound)
        context_fail(module->context, "the output needs an id bound of %u, above the limit of %u",
                     binary.words[HEADER_BOUND], module->max_id_bound);
    return binary;
}
