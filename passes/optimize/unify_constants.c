// Makes equal constants one, so that later passes can compare them by address.

#include "ir/core/intern.h"
#include "passes/optimize/passes.h"

bool unify_constants(Module *module) {
    bool changed = false;
    intern_constants_anew(module);
    FOR_EACH_GLOBAL (inst, module) {
        if (!is_constant(inst) && !is_undef(inst))
            continue;
        Inst *first = intern_existing(inst);
        if (first != inst && may_rewrite(module, "reuse an equal constant", inst)) {
            inst_replace(inst, first);
            changed = true;
        }
    }
    return changed;
}
