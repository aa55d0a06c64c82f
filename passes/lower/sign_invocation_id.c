// Makes InvocationId signed, and has outputs indexed by a plain load of it. GLSL lets a
// tessellation-control shader write only to gl_out[gl_InvocationID], with no conversion between.

#include "passes/lower/passes.h"

static bool is_invocation_id(const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassInput) ||
        built_in_of(variable) != SpvBuiltInInvocationId)
        return false;
    FOR_EACH_USE (use, variable)
        if (use->user->op != SpvOpLoad)
            return false;
    const Inst *type = variable_store_type(variable);
    return type->op == SpvOpTypeInt && type_width(type) == 32;
}

static bool make_signed(Module *module, Inst *variable) {
    if (type_is_signed(variable_store_type(variable)))
        return false;
    InstVector loads = inst_users(module->scratch, variable);
    variable->type = type_pointer(module, SpvStorageClassInput, type_i32(module));
    FOR_EACH (Inst, load, &loads) {
        Builder builder = builder_before(load);
        inst_replace(load, build_bitcast(&builder, load->type, build_load(&builder, variable)));
    }
    return true;
}

static bool index_by_loads(Module *module, Inst *variable) {
    bool changed = false;
    InstVector values = inst_users(module->scratch, variable);
    FOR_EACH (Inst, value, &values) {
        FOR_EACH_USE (use, value) {
            Inst *user = use->user;
            if (user->op == SpvOpBitcast || user->op == SpvOpCopyObject) {
                PUSH(module->scratch, &values, user);
            } else if (value->op != SpvOpLoad && is_access_chain(user) &&
                       pointer_storage_class(user) == SpvStorageClassOutput) {
                Builder builder = builder_before(user);
                use_set(use, build_load(&builder, variable));
                changed = true;
            }
        }
    }
    return changed;
}

bool sign_invocation_id(Module *module) {
    if (!module_has_stage(module, SpvExecutionModelTessellationControl))
        return false;
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module) {
        if (is_invocation_id(variable)) {
            changed |= make_signed(module, variable);
            changed |= index_by_loads(module, variable);
        }
    }
    return changed;
}
