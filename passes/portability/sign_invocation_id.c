// Makes InvocationId signed, and has outputs indexed by a plain load of it. GLSL lets a
// tessellation-control shader write only to gl_out[gl_InvocationID], with no conversion between.

#include "passes/pass.h"

static bool is_unsigned_invocation_id(const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassInput) ||
        decoration_value(variable, SpvDecorationBuiltIn, SpvBuiltInMax) != SpvBuiltInInvocationId)
        return false;
    FOR_EACH_USE (use, variable)
        if (use->user->op != SpvOpLoad)
            return false;
    const Inst *type = variable_store_type(variable);
    return type->op == SpvOpTypeInt && type_width(type) == 32 && !type_is_signed(type);
}

static void reload(Inst *load, Inst *variable) {
    FOR_EACH_USE (use, load) {
        if (is_access_chain(use->user) &&
            pointer_storage_class(use->user) == SpvStorageClassOutput) {
            Builder builder = builder_before(use->user);
            use_set(use, build_load(&builder, variable));
        }
    }
    Builder builder = builder_before(load);
    inst_replace(load, build_bitcast(&builder, load->type, build_load(&builder, variable)));
}

bool sign_invocation_id(Module *module, const PassOptions *options) {
    (void)options;
    if (!module_has_stage(module, SpvExecutionModelTessellationControl))
        return false;
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module) {
        if (!is_unsigned_invocation_id(variable))
            continue;
        InstVector loads = inst_users(module->scratch, variable);
        variable->type = type_pointer(module, SpvStorageClassInput, type_i32(module));
        FOR_EACH (Inst, load, &loads)
            reload(load, variable);
        changed = true;
    }
    return changed;
}
