// Decorates with RelaxedPrecision each operation that gives or compares 32-bit floats. Variables,
// calls and what depends on a float's exact bits are left alone.
#include "passes/alter/passes.h"

static bool is_relaxable(const Inst *inst) {
    if (inst->op >= SpvOpFOrdEqual && inst->op <= SpvOpFUnordGreaterThanEqual)
        return type_is_float32(operand(inst, 0)->type);
    if (!type_is_float32(inst->type) || inst_has(inst, TRAIT_CLOBBERS))
        return false;
    switch (inst->op) {
    case SpvOpBitcast:
    case SpvOpQuantizeToF16:
    case SpvOpUndef: return false;
    case SpvOpExtInst:
        return glsl_op(inst) != GLSLstd450Bad && (glsl_op(inst) < GLSLstd450PackSnorm4x8 ||
                                                  glsl_op(inst) > GLSLstd450UnpackDouble2x32);
    default: return true;
    }
}

bool relax_float_ops(Module *module) {
    if (!module_has_capability(module, SpvCapabilityShader))
        return false;
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if (!(inst->decorated & DECORATED_RELAXED) && is_relaxable(inst)) {
            decorate(inst, SpvDecorationRelaxedPrecision);
            changed = true;
        }
    }
    return changed;
}
