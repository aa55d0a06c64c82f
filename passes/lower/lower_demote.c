// Replaces each demotion by a call to a function that kills. WebGPU's readers take only OpKill, and
// make it WGSL's discard, which demotes; the call keeps the code after it alive for the helper
// invocation. On Vulkan itself, derivatives after the call would be undefined.
// OpTerminateInvocation, which naga lacks, becomes OpKill.
//
// naga runs on after a kill, so that a loop might never end and a function would lack its result.
// A kill in those becomes such a call too, with OpUnreachable for --replace-unreachable to end.

#include "passes/lower/passes.h"
#include "passes/shared/retype.h"

// Before an instruction, which it then removes. `discard` is made when it is first needed.
static Builder replace_by_call(Inst *inst, Function **discard) {
    Module *module = inst_module(inst);
    if (!*discard) {
        Builder body = helper_function_create(module, "demote", type_void(module), NULL, 0);
        build_ids(&body, SpvOpKill, NULL, NULL, 0);
        *discard = body.block->function;
    }
    Builder builder = builder_before(inst);
    build_call(&builder, *discard, NULL, 0);
    builder.before = inst->next;
    inst_remove(inst);
    return builder;
}

static bool lower(Inst *inst, Function **discard) {
    if (inst->op == SpvOpDemoteToHelperInvocation) {
        module_host_changes(inst_module(inst))->kills_demote = true;
        replace_by_call(inst, discard);
        return true;
    }
    if (inst->op != SpvOpKill && inst->op != SpvOpTerminateInvocation)
        return false;
    if (inst->block->loop || function_has_result(inst_function(inst))) {
        Builder builder = replace_by_call(inst, discard);
        build_ids(&builder, SpvOpUnreachable, NULL, NULL, 0);
        return true;
    }
    bool changed = inst->op != SpvOpKill;
    inst_set_op(inst, SpvOpKill);
    return changed;
}

bool lower_demote(Module *module) {
    Function *discard = NULL;
    bool changed = false;
    FOR_EACH_FUNCTION (function, module) {
        if (!function->first)
            continue;
        function_cfg(function);
        FOR_EACH_FUNCTION_INST (inst, function)
            changed |= lower(inst, &discard);
    }
    return changed;
}
