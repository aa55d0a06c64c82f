#include "passes/optimize/bodies.h"

#include "ir/analysis/cfg.h"
#include "ir/edit/cfg_edit.h"

bool run_on_body(Function *function, BodyPass *pass, const PassOptions *options) {
    Module *module = function->module;
    if (!function->first || !module->rewrites_left)
        return false;
    ArenaMark mark = arena_mark(module->scratch);
    bool changed = function_prune_blocks(function);
    function_order_blocks(function);
    changed |= pass(function, options);
    arena_release(module->scratch, mark);
    return changed;
}

bool run_on_bodies(Module *module, BodyPass *pass, const PassOptions *options) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= run_on_body(function, pass, options);
    return changed;
}

const char *check_all_argument(const char *argument) {
    return strcmp(argument, "all") == 0 ? NULL : "its only argument is 'all'";
}
