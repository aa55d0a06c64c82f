// Removes what the user has said makes no difference: MinLod under --assume=no-min-lod, the order
// of atomics under --assume=relaxed-atomics, and the ShadingRateKHR input, which then reads as
// zero, under --assume=full-shading-rate.

#include "passes/alter/passes.h"

static bool drop_min_lod(Inst *inst) {
    if (!takes_image_operands(inst) || !image_operands(inst).min_lod)
        return false;
    ImageOperands operands = image_operands(inst);
    operands.min_lod = NULL;
    set_image_operands(inst, operands);
    module_host_changes(inst_module(inst))->assumptions |= ASSUME_NO_MIN_LOD;
    return true;
}

static bool zero_shading_rate(Inst *inst) {
    if (inst->op != SpvOpLoad)
        return false;
    Inst *variable = access_pointer(inst);
    if (built_in_of(variable) != SpvBuiltInShadingRateKHR)
        return false;
    Module *module = inst_module(inst);
    inst_replace(inst, constant_null(module, inst->type));
    if (!variable->uses)
        inst_remove(variable);
    module_host_changes(module)->assumptions |= ASSUME_FULL_SHADING_RATE;
    return true;
}

static bool relax_atomic(Inst *inst) {
    if (!inst_has(inst, TRAIT_ATOMIC))
        return false;
    bool changed = false;
    for (uint32_t at = ATOMIC_SEMANTICS; at <= atomic_last_semantics(inst); at++) {
        uint32_t semantics = 0;
        if (!constant_index(operand(inst, at), &semantics) || semantics) {
            inst_set_operand(inst, at, constant_u32(inst_module(inst), 0));
            changed = true;
        }
    }
    return changed;
}

bool apply_assumptions(Module *module, const PassOptions *options) {
    bool changed = false;
    if (options->assumptions & ASSUME_NO_MIN_LOD)
        changed |= rewrite_each_inst(module, drop_min_lod);
    if (options->assumptions & ASSUME_RELAXED_ATOMICS)
        changed |= rewrite_each_inst(module, relax_atomic);
    if (options->assumptions & ASSUME_FULL_SHADING_RATE)
        changed |= rewrite_each_inst(module, zero_shading_rate);
    return changed;
}
