// Fixes, at their default values, just the specialization constants that WebGPU cannot leave open:
// those that size an array or a workgroup or stand where a constant must, and those with no SpecId,
// which no host can set. The workgroup size is left in LocalSize, where every reader looks.

#include "passes/rebind/passes.h"
#include "passes/shared/local_constants.h"
#include "passes/shared/spec_constants.h"

static bool must_be_fixed(const Inst *constant) {
    if (!is_spec_constant(constant))
        return false;
    FOR_EACH_USE (use, constant)
        if (use_needs_constant(use))
            return true;
    return has_decoration(constant, SpvDecorationBuiltIn) ||
           (is_spec_scalar(constant) && !has_decoration(constant, SpvDecorationSpecId));
}

static bool freeze(Module *module) {
    uint32_t seen = module_new_mark(module);
    InstVector needed = globals_where(module, must_be_fixed);
    FOR_EACH (Inst, constant, &needed) {
        if (inst_is_marked(constant, seen))
            continue;
        inst_mark(constant, seen, NULL);
        FOR_EACH_ID_OPERAND (use, constant)
            if (is_spec_constant(use->def))
                PUSH(module->scratch, &needed, use->def);
    }
    bool changed = false;
    FOR_EACH_GLOBAL (inst, module) {
        if (is_spec_scalar(inst) && inst_is_marked(inst, seen)) {
            spec_constant_freeze(inst);
            changed = true;
        }
    }
    return spec_constants_fold(module) || changed;
}

enum { AXES = 3 };

// `constant` is the WorkgroupSize built-in, which overrides any mode, or NULL.
static bool state_size_in_literals(Inst *entry, const Inst *constant) {
    Module *module = inst_module(entry);
    Inst *by_ids = entry_point_mode(entry, SpvExecutionModeLocalSizeId);
    if (!constant && !by_ids)
        return false;
    Word sizes[AXES] = {0};
    for (uint32_t axis = 0; axis < AXES; axis++) {
        const Inst *size = constant ? constant_element(module, constant, axis)
                                    : operand(by_ids, MODE_FIRST_PARAMETER + axis);
        if (!size || !constant_index(size, &sizes[axis].literal))
            return false;
    }
    Inst *by_literals = entry_point_mode(entry, SpvExecutionModeLocalSize);
    if (by_ids)
        inst_remove(by_ids);
    if (by_literals)
        inst_remove(by_literals);
    entry_point_add_mode(entry, SpvExecutionModeLocalSize, sizes, AXES);
    return true;
}

bool freeze_sizing_constants(Module *module) {
    bool changed = freeze(module);
    Inst *constant = workgroup_size_constant(module);
    if (constant && !is_constant(constant))
        return changed;
    FOR_EACH_ENTRY_POINT (entry, module)
        if (stage_has_workgroups(entry_point_model(entry)))
            changed |= state_size_in_literals(entry, constant);
    return (constant && undecorate(constant, SpvDecorationBuiltIn)) || changed;
}
