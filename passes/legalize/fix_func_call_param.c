// Without variable pointers, an argument must be a whole variable. Part of a local variable is
// copied in and out through a new one. For part of a global, which the callee or another
// invocation may reach in other ways, the callee is specialized instead.

#include "passes/legalize/passes.h"
#include "passes/shared/pointer_arguments.h"

// Copies would hide from the callee what it writes through the other argument.
static bool shares_root(const Inst *call, uint32_t index) {
    const Inst *root = pointer_root(call_argument(call, index));
    for (uint32_t other = 0; other < call_argument_count(call); other++) {
        const Inst *argument = call_argument(call, other);
        if (other != index && type_is_pointer(argument->type) && pointer_root(argument) == root)
            return true;
    }
    return false;
}

static bool can_copy(const Inst *call, uint32_t index) {
    const Inst *chain = call_argument(call, index);
    return pointer_storage_class(chain) == SpvStorageClassFunction &&
           !type_contains(pointer_pointee(chain),
                          CONTAINS_OTHER | CONTAINS_HANDLE | CONTAINS_POINTER) &&
           !shares_root(call, index);
}

static void pass_by_copy(Inst *call, uint32_t index) {
    Inst *chain = call_argument(call, index);
    Inst *copy = local_variable_create(inst_function(call), pointer_pointee(chain));
    copy->type = chain->type;
    Builder builder = builder_before(call);
    build_store(&builder, copy, build_load(&builder, chain));
    builder = builder_after(call);
    build_store(&builder, chain, build_load(&builder, copy));
    inst_set_operand(call, index + 1, copy);
}

bool fix_func_call_param(Module *module) {
    InstVector globals = {0};
    bool changed = false;
    FOR_EACH_MODULE_INST (call, module) {
        for (uint32_t i = 0; call->op == SpvOpFunctionCall && i < call_argument_count(call); i++) {
            Inst *argument = call_argument(call, i);
            if (!is_access_chain(argument))
                continue;
            Inst *root = pointer_root(argument);
            if (root->op == SpvOpVariable && inst_is_global(root)) {
                PUSH(module->scratch, &globals, root);
            } else if (can_copy(call, i)) {
                pass_by_copy(call, i);
                changed = true;
            }
        }
    }
    return (globals.count && specialize_pointer_arguments(module, &globals)) || changed;
}
