// Removes blocks that can never run, and functions that no entry point or export reaches.

#include "passes/optimize/bodies.h"

bool prune(Module *module, const PassOptions *options) {
    bool changed = run_on_bodies(module, NULL, options);
    if (module->first_function == module->last_function && module->first_function &&
        module->first_function->def->uses)
        return changed;
    // Callers come first, so a function has lost its dead callers by the time that it is met.
    FunctionVector order = functions_bottom_up(module);
    while (order.count) {
        Function *function = POP(&order);
        if (!function->def->uses &&
            !has_decoration(function->def, SpvDecorationLinkageAttributes) &&
            may_rewrite(module, "remove an unused function", function->def)) {
            function_remove(function);
            changed = true;
        }
    }
    return changed;
}
