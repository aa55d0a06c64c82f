// Fixes every specialization constant at its default value, and folds what depends on them.
#include "passes/rebind/passes.h"
#include "passes/shared/spec_constants.h"

bool freeze_spec_const(Module *module) {
    bool changed = false;
    FOR_EACH_GLOBAL (inst, module) {
        if (is_spec_scalar(inst)) {
            spec_constant_freeze(inst);
            changed = true;
        }
    }
    return spec_constants_fold(module) || changed;
}
