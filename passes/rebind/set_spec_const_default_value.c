// Gives the specialization constants that the argument names new defaults. They stay open.
#include "passes/shared/pass.h"
#include "passes/shared/spec_constants.h"

const char *check_spec_const_defaults(const char *argument) {
    return spec_settings_are_well_formed(argument) ? NULL : "it takes \"ID:VALUE ID:VALUE ...\"";
}

bool set_spec_const_default_value(Module *module, const PassOptions *options) {
    return spec_settings_apply(module, options->argument, false).count != 0;
}
