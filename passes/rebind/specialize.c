// Fixes the specialization constants that the argument names, and folds all that then depends on
// no open one. The others stay open.
#include "passes/rebind/passes.h"
#include "passes/shared/spec_constants.h"

bool specialize(Module *module, const SpecSettings *argument) {
    InstVector named = spec_settings_apply(module, argument, true);
    FOR_EACH (Inst, constant, &named)
        spec_constant_freeze(constant);
    return spec_constants_fold(module) || named.count;
}
