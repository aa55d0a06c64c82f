// A kill may not be inlined into a continue construct. In each function that one can call, this
// moves the kill into a function of its own, so that the rest can be.

#include "passes/optimize/passes.h"
#include "passes/shared/retype.h"

static bool is_kill(const Inst *inst) {
    return inst->op == SpvOpKill || inst->op == SpvOpTerminateInvocation;
}

static Function *create_wrapper(Module *module, SpvOp op) {
    const char *name = op == SpvOpKill ? "kill" : "terminate_invocation";
    Builder builder = helper_function_create(module, name, type_void(module), NULL, 0);
    build_ids(&builder, op, NULL, NULL, 0);
    return builder.block->function;
}

static void wrap(Inst *kill, Function **wrapper) {
    Module *module = inst_module(kill);
    if (!*wrapper)
        *wrapper = create_wrapper(module, kill->op);
    Builder builder = builder_before(kill);
    build_call(&builder, *wrapper, NULL, 0);
    Inst *type = function_return_type(inst_function(kill));
    build_return(&builder, type->op == SpvOpTypeVoid ? NULL : constant_undef(module, type));
    inst_remove(kill);
}

static bool is_wrapper(const Function *function) {
    return is_kill(function->first->first);
}

bool wrap_opkill(Module *module) {
    FunctionVector functions = functions_bottom_up(module);
    uint32_t under_continue = module_new_mark(module);
    Function *wrappers[2] = {NULL, NULL};
    bool changed = false;
    while (functions.count) {
        Function *function = POP(&functions);
        if (!function->first || is_wrapper(function))
            continue;
        function_cfg(function);
        bool is_under = inst_is_marked(function->def, under_continue);
        FOR_EACH_FUNCTION_INST (inst, function) {
            if (inst->op == SpvOpFunctionCall && (is_under || inst->block->in_continue)) {
                inst_mark(call_callee(inst)->def, under_continue, NULL);
            } else if (is_under && is_kill(inst)) {
                wrap(inst, &wrappers[inst->op == SpvOpKill]);
                changed = true;
            }
        }
    }
    return changed;
}
