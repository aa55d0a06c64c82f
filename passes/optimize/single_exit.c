// Gives each function one return, outside every construct, as the inliner does for callees.

#include "ir/edit/single_exit.h"
#include "passes/optimize/bodies.h"

static bool single_exit_in(Function *function, const PassOptions *options) {
    (void)options;
    const Inst *type = function_return_type(function);
    if (function_has_single_exit(function) ||
        (type->op != SpvOpTypeVoid && !type_allows_phi(type)) ||
        !may_rewrite(function->module, "merge returns", function->def))
        return false;
    function_make_single_exit(function);
    return true;
}

bool single_exit(Module *module, const PassOptions *options) {
    return run_on_bodies(module, single_exit_in, options);
}
