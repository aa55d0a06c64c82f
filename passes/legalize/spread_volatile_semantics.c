// Makes volatile the built-in inputs that can change while an invocation runs, as Vulkan demands:
// their loads under the Vulkan memory model, and otherwise the variables.
#include "ir/analysis/effects.h"
#include "passes/shared/pass.h"

// In these stages an invocation may move to another subgroup at each call to a shader.
static bool may_be_repacked(SpvExecutionModel model) {
    return model == SpvExecutionModelRayGenerationKHR || model == SpvExecutionModelClosestHitKHR ||
           model == SpvExecutionModelMissKHR || model == SpvExecutionModelIntersectionKHR ||
           model == SpvExecutionModelCallableKHR;
}

static bool can_change(const Module *module, const Inst *variable, SpvExecutionModel model) {
    switch (decoration_value(variable, SpvDecorationBuiltIn, SpvBuiltInMax)) {
    case SpvBuiltInHelperInvocation:
        return model == SpvExecutionModelFragment && module->version >= SPIRV_VERSION(1, 6);
    case SpvBuiltInRayTmaxKHR: return model == SpvExecutionModelIntersectionKHR;
    default: return input_may_change(variable) && may_be_repacked(model);
    }
}

static bool make_loads_volatile(Module *module, Inst *variable) {
    bool changed = false;
    InstVector pointers = {0};
    PUSH(module->scratch, &pointers, variable);
    FOR_EACH (Inst, pointer, &pointers) {
        InstVector users = inst_users(module->scratch, pointer);
        FOR_EACH (Inst, user, &users) {
            if (is_access_chain(user) || user->op == SpvOpCopyObject)
                PUSH(module->scratch, &pointers, user);
            if (user->op != SpvOpLoad || (access_mask(user) & SpvMemoryAccessVolatileMask))
                continue;
            if (user->operand_count == 1)
                inst_append(module, user, LITERAL(0));
            inst_set_literal(user, 1, access_mask(user) | SpvMemoryAccessVolatileMask);
            changed = true;
        }
    }
    return changed;
}

bool spread_volatile_semantics(Module *module, const PassOptions *options) {
    (void)options;
    bool changed = false;
    FOR_EACH_ENTRY_POINT (entry, module) {
        InstVector listed = entry_point_interface(entry);
        FOR_EACH (Inst, variable, &listed) {
            if (!can_change(module, variable, entry_point_model(entry)))
                continue;
            if (module_memory_model(module) == SpvMemoryModelVulkan) {
                changed |= make_loads_volatile(module, variable);
            } else if (!has_decoration(variable, SpvDecorationVolatile)) {
                decorate(variable, SpvDecorationVolatile);
                changed = true;
            }
        }
    }
    return changed;
}
