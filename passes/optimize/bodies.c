#include "passes/optimize/bodies.h"

bool run_on_body(Function *function, BodyPass *pass, const PassOptions *options) {
    Module *module = function->module;
    if (!function->first || !has_rewrites_left(module))
        return false;
    ArenaMark mark = arena_mark(module->scratch);
    bool changed = function_prune_blocks(function);
    function_order_blocks(function);
    changed |= pass && pass(function, options);
    arena_release(module->scratch, mark);
    return changed;
}

bool run_on_bodies(Module *module, BodyPass *pass, const PassOptions *options) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= run_on_body(function, pass, options);
    return changed;
}

const char *parse_all_argument(FlagText flag, AllArgument *argument) {
    argument->all = !strcmp(flag.text, "all");
    return argument->all ? NULL : "its only argument is 'all'";
}
