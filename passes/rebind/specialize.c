// Fixes the specialization constants that the argument names, and folds all that then depends on
// no open one. The others stay open.
#include "passes/shared/pass.h"
#include "passes/shared/spec_constants.h"

const char *check_specialize(const char *argument) {
    return spec_settings_are_well_formed(argument) ? NULL : "it takes ID:VALUE,ID:VALUE,...";
}

bool specialize(Module *module, const PassOptions *options) {
    InstVector named = spec_settings_apply(module, options->argument, true);
    FOR_EACH (Inst, constant, &named)
        spec_constant_freeze(constant);
    return spec_constants_fold(module) || named.count;
}
