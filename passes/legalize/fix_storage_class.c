// HLSL front ends give every pointer parameter the Function class, whatever is passed. This gives
// each derived pointer the class and the pointee of its source, converts what is loaded and stored
// where the layouts differ, and specializes callees on the globals that do not fit them.

#include "passes/legalize/legality.h"
#include "passes/legalize/passes.h"
#include "passes/shared/pointer_arguments.h"
#include "passes/shared/retype.h"

static bool specialize_callees(Module *module) {
    InstVector globals = {0};
    FOR_EACH_MODULE_INST (call, module) {
        for (uint32_t i = 0; call->op == SpvOpFunctionCall && i < call_argument_count(call); i++) {
            Inst *root = argument_fits(call, i) ? NULL : pointer_root(call_argument(call, i));
            if (root && root->op == SpvOpVariable && inst_is_global(root))
                PUSH(module->scratch, &globals, root);
        }
    }
    return globals.count && specialize_pointer_arguments(module, &globals);
}

// The pointer that another must agree with, or NULL. A phi's first input need not be the one
// that comes from outside a loop.
static const Inst *source_of(const Inst *pointer) {
    switch (pointer->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpCopyObject: return operand(pointer, 0);
    case SpvOpSelect: return select_if_true(pointer);
    case SpvOpPhi:
        for (uint32_t i = 0; i < phi_count(pointer); i++)
            if (pointer_storage_class(phi_value(pointer, i)) != SpvStorageClassFunction &&
                !is_undef(phi_value(pointer, i)))
                return phi_value(pointer, i);
        return NULL;
    default: return NULL;
    }
}

static bool fix_pointer(Inst *pointer) {
    const Inst *source = source_of(pointer);
    Inst *pointee = source ? pointer_pointee(source) : NULL;
    if (!pointee)
        return false;
    if (inst_has(pointer, TRAIT_DERIVES_POINTER))
        for (uint32_t i = is_access_chain(pointer) ? 0 : 1; i < chain_index_count(pointer); i++)
            pointee = type_at_index(pointee, chain_index(pointer, i));
    SpvStorageClass storage_class = pointer_storage_class(source);
    if (storage_class == pointer_storage_class(pointer) && pointee == pointer_pointee(pointer))
        return false;
    pointer->type = type_pointer(inst_module(pointer), storage_class, pointee);
    return true;
}

static bool fix_access(Retyper *retyper, Inst *access) {
    Inst *pointee = pointer_pointee(access_pointer(access));
    const Inst *type = access->op == SpvOpLoad ? access->type : store_value(access)->type;
    if (!pointee || pointee == type || !type_is_aggregate(pointee) || !type_is_aggregate(type))
        return false;
    pointer_retype_uses(retyper, access_pointer(access));
    return true;
}

bool fix_storage_class(Module *module) {
    bool changed = specialize_callees(module);
    FOR_EACH_MODULE_INST (inst, module)
        if (inst->type && inst->type->op == SpvOpTypePointer)
            changed |= fix_pointer(inst);
    Retyper retyper = retyper_create(module);
    FOR_EACH_MODULE_INST (inst, module)
        if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
            changed |= fix_access(&retyper, inst);
    return changed;
}
