// Vulkan lets only gathers take a variable texel offset. This turns each Offset operand whose
// value has become constant into a ConstOffset.

#include "passes/shared/pass.h"

static bool takes_image(const Inst *inst) {
    const Inst *type = inst->operand_count && operand(inst, 0) ? operand(inst, 0)->type : NULL;
    return type && (type->op == SpvOpTypeImage || type->op == SpvOpTypeSampledImage);
}

// The mask is the first literal. The two kinds of offset have the same place after it.
static bool make_offset_constant(Inst *inst) {
    uint32_t at = 0;
    while (at < inst->operand_count && operand(inst, at))
        at++;
    const uint32_t both = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
    uint32_t mask = at < inst->operand_count ? literal(inst, at) : 0;
    if ((mask & both) != SpvImageOperandsOffsetMask)
        return false;
    uint32_t place = at + 1 + (mask & SpvImageOperandsBiasMask ? 1 : 0) +
                     (mask & SpvImageOperandsLodMask ? 1 : 0) +
                     (mask & SpvImageOperandsGradMask ? 2 : 0);
    const Inst *offset = place < inst->operand_count ? operand(inst, place) : NULL;
    if (!offset || !(is_constant(offset) || is_spec_constant(offset)))
        return false;
    inst_set_literal(inst, at, mask ^ both);
    return true;
}

bool constant_offsets(Module *module, const PassOptions *options) {
    (void)options;
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module)
        changed |= takes_image(inst) && make_offset_constant(inst);
    return changed;
}
