// Removes, with a warning, the instructions that the module's one stage may not have: derivatives
// and implicit levels outside fragment shaders, and barriers where SPIR-V before 1.3 has none. A
// result becomes a constant that is easy to spot.
#include "passes/legalize/passes.h"

// SpvExecutionModelMax unless all entry points have the same.
static SpvExecutionModel only_stage(const Module *module) {
    const Inst *first = module->sections[SECTION_ENTRY_POINTS].first;
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) != entry_point_model(first))
            return SpvExecutionModelMax;
    return first ? entry_point_model(first) : SpvExecutionModelMax;
}

static Inst *conspicuous_constant(Module *module, Inst *type) {
    if (type_is_scalar(type) || (type->op == SpvOpTypeVector && type_width(type)))
        return constant_splat(module, type, 0xDEADBEEFDEADBEEFU);
    return constant_undef(module, type);
}

bool replace_invalid_opcode(Module *module) {
    SpvExecutionModel stage = only_stage(module);
    if (stage == SpvExecutionModelMax || stage == SpvExecutionModelKernel ||
        module_has_capability(module, SpvCapabilityLinkage))
        return false;
    bool has_derivatives =
        stage == SpvExecutionModelFragment ||
        module_has_capability(module, SpvCapabilityComputeDerivativeGroupQuadsNV) ||
        module_has_capability(module, SpvCapabilityComputeDerivativeGroupLinearNV);
    bool has_barriers = module->version >= SPIRV_VERSION(1, 3) ||
                        stage == SpvExecutionModelTessellationControl ||
                        stage == SpvExecutionModelGLCompute || stage == SpvExecutionModelTaskNV ||
                        stage == SpvExecutionModelMeshNV;
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        bool is_derivative =
            inst_has(inst, TRAIT_DERIVATIVE) && inst->type && inst->op != SpvOpExtInst;
        if (is_derivative ? has_derivatives : inst->op != SpvOpControlBarrier || has_barriers)
            continue;
        module_warn(module, inst, "removed %s, which the %s stage may not have",
                    opcode_name(inst->op), enumerant_name(OPERAND_KIND_EXECUTION_MODEL, stage));
        if (inst->uses)
            inst_replace(inst, conspicuous_constant(module, inst->type));
        else
            inst_remove(inst);
        changed = true;
    }
    return changed;
}
