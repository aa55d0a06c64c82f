// Replaces each OpUndef by a null constant. naga fails on one that stands in a function.

#include "passes/lower/passes.h"

static bool replace(Inst *inst) {
    if (!is_undef(inst) || !type_has_null(inst->type) || !type_is_plain_value(inst->type))
        return false;
    inst_replace(inst, constant_null(inst_module(inst), inst->type));
    return true;
}

bool zero_undefs(Module *module) {
    bool changed = false;
    FOR_EACH_GLOBAL (inst, module)
        changed |= replace(inst);
    return rewrite_each_inst(module, replace) || changed;
}
