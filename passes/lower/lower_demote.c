// Replaces each demotion by a call to a function that kills. WebGPU's readers take only OpKill, and
// make it WGSL's discard, which demotes; the call keeps the code after it alive for the helper
// invocation. On Vulkan itself, derivatives after the call would be undefined.
// OpTerminateInvocation, which naga lacks, becomes OpKill.

#include "passes/lower/passes.h"
#include "passes/shared/retype.h"

static Function *create_discard(Module *module) {
    Builder builder = helper_function_create(module, "demote", type_void(module), NULL, 0);
    build_ids(&builder, SpvOpKill, NULL, NULL, 0);
    return builder.block->function;
}

bool lower_demote(Module *module) {
    Function *discard = NULL;
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->op == SpvOpTerminateInvocation) {
            inst_set_op(inst, SpvOpKill);
            changed = true;
        }
        if (inst->op != SpvOpDemoteToHelperInvocation)
            continue;
        if (!discard)
            discard = create_discard(module);
        module_host_changes(module)->kills_demote = true;
        Builder builder = builder_before(inst);
        build_call(&builder, discard, NULL, 0);
        inst_remove(inst);
    }
    return changed || discard;
}
