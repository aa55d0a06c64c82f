// No phi may carry a resource. This puts each that does back in a local variable, so that
// --promote-variables=all can be tried on a module that is not known to be fit for it.

#include "passes/legalize/passes.h"

static void spill(Inst *phi) {
    Inst *variable = local_variable_create(inst_function(phi), phi->type);
    if (inst_name(phi))
        set_name(variable, inst_name(phi));
    for (uint32_t i = 0; i < phi_count(phi); i++) {
        Builder builder = builder_at_end(phi_block(phi, i));
        if (!is_undef(phi_value(phi, i)))
            build_store(&builder, variable, phi_value(phi, i));
    }
    Builder builder = builder_after(phi);
    Inst *load = build_load(&builder, variable);
    pass_on_non_uniform(phi, load);
    inst_replace(phi, load);
}

bool spill_resource_phis(Module *module) {
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->op == SpvOpPhi && type_contains(inst->type, CONTAINS_HANDLE | CONTAINS_POINTER) &&
            !type_allows_phi(inst->type)) {
            spill(inst);
            changed = true;
        }
    }
    return changed;
}
