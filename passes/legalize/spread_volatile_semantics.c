// Makes volatile the built-in inputs that can change while an invocation runs, as Vulkan demands:
// their loads under the Vulkan memory model, and otherwise the variables.
#include "passes/legalize/passes.h"

// In these stages an invocation may move to another subgroup at each call to a shader.
static bool may_be_repacked(SpvExecutionModel model) {
    return model == SpvExecutionModelRayGenerationKHR || model == SpvExecutionModelClosestHitKHR ||
           model == SpvExecutionModelMissKHR || model == SpvExecutionModelIntersectionKHR ||
           model == SpvExecutionModelCallableKHR;
}

static bool can_change(const Module *module, const Inst *variable, SpvExecutionModel model) {
    switch (built_in_of(variable)) {
    case SpvBuiltInHelperInvocation:
        return model == SpvExecutionModelFragment && module->version >= SPIRV_VERSION(1, 6);
    case SpvBuiltInRayTmaxKHR: return model == SpvExecutionModelIntersectionKHR;
    default: return input_may_change(variable) && may_be_repacked(model);
    }
}

static bool make_loads_volatile(Inst *variable) {
    bool changed = false;
    UseVector uses = final_uses(variable, is_chain_or_copy);
    FOR_EACH (Operand, use, &uses) {
        if (use->user->op != SpvOpLoad || (access_mask(use->user) & SpvMemoryAccessVolatileMask))
            continue;
        MemoryOperands operands = memory_operands(use->user);
        operands.mask |= SpvMemoryAccessVolatileMask;
        set_memory_operands(use->user, operands);
        changed = true;
    }
    return changed;
}

bool spread_volatile_semantics(Module *module) {
    bool changed = false;
    FOR_EACH_ENTRY_POINT (entry, module) {
        InstVector listed = entry_point_interface(entry);
        FOR_EACH (Inst, variable, &listed) {
            if (!can_change(module, variable, entry_point_model(entry)))
                continue;
            if (module_memory_model(module) == SpvMemoryModelVulkan) {
                changed |= make_loads_volatile(variable);
            } else if (!has_decoration(variable, SpvDecorationVolatile)) {
                decorate(variable, SpvDecorationVolatile);
                changed = true;
            }
        }
    }
    return changed;
}
