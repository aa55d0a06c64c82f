// Gives the specialization constants that the argument names new defaults. They stay open.
#include "passes/rebind/passes.h"

bool set_spec_const_default_value(Module *module, const SpecSettings *argument) {
    InstVector named = spec_settings_apply(module, argument, false);
    FOR_EACH (Inst, constant, &named)
        host_changes_note_default(constant);
    return named.count != 0;
}
