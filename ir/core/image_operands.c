#include "ir/core/image_operands.h"

// In the order of encoding.
static const struct {
    uint32_t bit;
    size_t offset;
} fields[] = {
    {SpvImageOperandsBiasMask, offsetof(ImageOperands, bias)},
    {SpvImageOperandsLodMask, offsetof(ImageOperands, lod)},
    {SpvImageOperandsGradMask, offsetof(ImageOperands, grad_x)},
    {SpvImageOperandsGradMask, offsetof(ImageOperands, grad_y)},
    {SpvImageOperandsConstOffsetMask, offsetof(ImageOperands, const_offset)},
    {SpvImageOperandsOffsetMask, offsetof(ImageOperands, offset)},
    {SpvImageOperandsConstOffsetsMask, offsetof(ImageOperands, const_offsets)},
    {SpvImageOperandsSampleMask, offsetof(ImageOperands, sample)},
    {SpvImageOperandsMinLodMask, offsetof(ImageOperands, min_lod)},
    {SpvImageOperandsMakeTexelAvailableMask, offsetof(ImageOperands, available_scope)},
    {SpvImageOperandsMakeTexelVisibleMask, offsetof(ImageOperands, visible_scope)},
    {SpvImageOperandsOffsetsMask, offsetof(ImageOperands, offsets)},
};

static Inst **field(ImageOperands *operands, size_t row) {
    return (Inst **)((char *)operands + fields[row].offset);
}

bool takes_image_operands(const Inst *inst) {
    return image_mask_index(inst->op) != 0;
}

ImageOperands image_operands(const Inst *inst) {
    uint32_t at = image_mask_index(inst->op);
    uint32_t mask = at < inst->operand_count ? literal(inst, at) : 0;
    ImageOperands operands = {.flags = mask};
    for (size_t row = 0; row < COUNT_OF(fields); row++) {
        if (mask & fields[row].bit)
            *field(&operands, row) = operand(inst, ++at);
        operands.flags &= ~fields[row].bit;
    }
    return operands;
}

void set_image_operands(Inst *inst, ImageOperands operands) {
    Module *module = inst_module(inst);
    uint32_t at = image_mask_index(inst->op);
    uint32_t mask = operands.flags;
    for (size_t row = 0; row < COUNT_OF(fields); row++)
        mask |= *field(&operands, row) ? fields[row].bit : 0;
    inst_erase_operands(inst, at, inst->operand_count - at);
    if (mask)
        inst_append(module, inst, LITERAL(mask));
    for (size_t row = 0; row < COUNT_OF(fields); row++)
        if (*field(&operands, row))
            inst_append(module, inst, ID(*field(&operands, row)));
    inst_refresh_traits(inst);
}

Inst *accessed_image_type(const Inst *inst) {
    Inst *type = operand(inst, IMAGE_OP_IMAGE)->type;
    return type->op == SpvOpTypeSampledImage ? operand(type, 0) : type;
}

uint32_t image_axis_count(const Inst *image_type) {
    switch (literal(image_type, IMAGE_DIM)) {
    case SpvDim1D:
    case SpvDimBuffer: return 1;
    case SpvDim3D:
    case SpvDimCube: return 3;
    default: return 2;
    }
}

bool compares_depth(const Inst *consumer) {
    switch (consumer->op) {
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
    case SpvOpImageSparseDrefGather: return true;
    default: return false;
    }
}

bool make_offset_constant(Inst *inst, uint32_t constant_traits) {
    ImageOperands operands = takes_image_operands(inst) ? image_operands(inst) : (ImageOperands){0};
    if (!operands.offset || operands.const_offset || !inst_has(operands.offset, constant_traits))
        return false;
    // The two kinds of offset have the same place after the mask.
    uint32_t at = image_mask_index(inst->op);
    inst_set_literal(
        inst, at, literal(inst, at) ^ SpvImageOperandsOffsetMask ^ SpvImageOperandsConstOffsetMask);
    return true;
}

bool has_variable_offset(const Inst *inst) {
    if (inst->op < SpvOpImageSampleImplicitLod || is_gather(inst) ||
        inst->op == SpvOpImageSparseGather || inst->op == SpvOpImageSparseDrefGather ||
        !takes_image_operands(inst))
        return false;
    const Inst *offset = image_operands(inst).offset;
    return offset && !inst_is_global(offset);
}
