// Removes the decorations and execution modes that only promise, advise or state a default, and
// that WebGPU's readers refuse.

#include "passes/tidy/passes.h"

// What makes a decoration more than a hint.
typedef struct Needs {
    bool descriptor_arrays, second_blend_source;
} Needs;

static Needs find_needs(Module *module) {
    Needs needs = {0};
    FOR_EACH_GLOBAL (inst, module) {
        if (inst->op != SpvOpVariable)
            continue;
        needs.descriptor_arrays |=
            has_decoration(inst, SpvDecorationBinding) && type_is_array(variable_store_type(inst));
        needs.second_blend_source |= decoration_value(inst, SpvDecorationIndex, 0) != 0;
    }
    return needs;
}

static bool is_hint(const Annotation *decoration, Needs needs) {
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
    case SpvDecorationNonUniform: return !needs.descriptor_arrays;
    case SpvDecorationIndex: return !needs.second_blend_source;
    case SpvDecorationCentroid:
        return annotation_find(decoration->target, decoration->member, SpvDecorationFlat);
    case SpvDecorationAliased: // WebGPU itself refuses writable bindings that overlap
        return has_decoration(decoration->target, SpvDecorationBinding);
    case SpvDecorationRelaxedPrecision:
        return inst_has(decoration->target, TRAIT_TYPE) && decoration->member == NO_MEMBER;
    default: return false;
    }
}

static bool drop_decorations(Module *module) {
    Needs needs = find_needs(module);
    bool changed = false;
    FOR_EACH_DECORATION (at, module) {
        if (is_hint(at, needs)) {
            annotation_remove(at);
            changed = true;
        }
    }
    return changed;
}

// Only an access through a physical pointer has to state its alignment.
static bool drop_alignment(Inst *inst) {
    uint32_t at = inst->op == SpvOpLoad ? 1 : 2;
    if (inst->op < SpvOpLoad || inst->op > SpvOpCopyMemory || inst->operand_count != at + 2 ||
        !(literal(inst, at) & SpvMemoryAccessAlignedMask) ||
        module_addressing_model(inst_module(inst)) != SpvAddressingModelLogical)
        return false;
    inst_set_literal(inst, at, literal(inst, at) & ~(uint32_t)SpvMemoryAccessAlignedMask);
    inst_erase_operands(inst, at + 1, 1);
    return true;
}

static bool drop_mode(const Inst *entry, SpvExecutionMode kind) {
    Inst *mode = entry_point_mode(entry, kind);
    if (mode)
        inst_remove(mode);
    return mode != NULL;
}

bool drop_hints(Module *module) {
    bool changed = drop_decorations(module);
    changed |= rewrite_each_inst(module, drop_alignment);
    FOR_EACH_ENTRY_POINT (entry, module) {
        changed |= drop_mode(entry, SpvExecutionModeDepthGreater);
        changed |= drop_mode(entry, SpvExecutionModeDepthLess);
        changed |= drop_mode(entry, SpvExecutionModeDepthUnchanged);
    }
    return changed;
}
