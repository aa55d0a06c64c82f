// Removes the decorations and execution modes that only promise or advise something, and that
// WebGPU's readers refuse.

#include "passes/pass.h"

static bool is_hint(const Annotation *decoration) {
    switch (decoration->kind) {
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationAlignment:
    case SpvDecorationMaxByteOffset:
    case SpvDecorationUserSemantic:
    case SpvDecorationUserTypeGOOGLE:
    case SpvDecorationCounterBuffer:
    case SpvDecorationGLSLShared:
    case SpvDecorationGLSLPacked: return true;
    case SpvDecorationAliased: // WebGPU itself refuses writable bindings that overlap
        return has_decoration(decoration->target, SpvDecorationBinding);
    case SpvDecorationRelaxedPrecision:
        return inst_has(decoration->target, TRAIT_TYPE) && decoration->member == NO_MEMBER;
    default: return false;
    }
}

static bool has_descriptor_arrays(Module *module) {
    FOR_EACH_GLOBAL (inst, module)
        if (inst->op == SpvOpVariable && has_decoration(inst, SpvDecorationBinding) &&
            type_is_array(variable_store_type(inst)))
            return true;
    return false;
}

static bool drop_decorations(Module *module) {
    bool needs_non_uniform = has_descriptor_arrays(module);
    bool changed = false;
    for (Annotation *at = module->decorations.first; at; at = at->next_written) {
        if (at->target &&
            (is_hint(at) || (at->kind == SpvDecorationNonUniform && !needs_non_uniform))) {
            annotation_remove(at);
            changed = true;
        }
    }
    return changed;
}

static bool drop_mode(const Inst *entry, SpvExecutionMode kind) {
    Inst *mode = entry_point_mode(entry, kind);
    if (mode)
        inst_remove(mode);
    return mode != NULL;
}

bool drop_hints(Module *module, const PassOptions *options) {
    (void)options;
    bool changed = drop_decorations(module);
    FOR_EACH_ENTRY_POINT (entry, module) {
        changed |= drop_mode(entry, SpvExecutionModeDepthGreater);
        changed |= drop_mode(entry, SpvExecutionModeDepthLess);
        changed |= drop_mode(entry, SpvExecutionModeDepthUnchanged);
    }
    return changed;
}
