#include "passes/shared/image_operations.h"

#include "ir/core/ir.h"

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

// Where the mask stands or would stand; 0 for an instruction that cannot have one.
static uint32_t mask_index(const Inst *inst) {
    const GrammarEntry *entry = grammar_opcode(inst->op);
    if (!entry->operand_count)
        return 0;
    uint32_t last = entry->operand_count - 1U;
    GrammarOperand expected = grammar_operands[entry->first_operand + last];
    return expected.form == FORM_BIT_ENUM && expected.kind == OPERAND_KIND_IMAGE_OPERANDS ? last
                                                                                          : 0;
}

bool takes_image_operands(const Inst *inst) {
    return mask_index(inst) != 0;
}

ImageOperands image_operands(const Inst *inst) {
    uint32_t at = mask_index(inst);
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
    uint32_t at = mask_index(inst);
    uint32_t mask = operands.flags;
    for (size_t row = 0; row < COUNT_OF(fields); row++)
        mask |= *field(&operands, row) ? fields[row].bit : 0;
    inst_erase_operands(inst, at, inst->operand_count - at);
    if (mask)
        inst_append(module, inst, LITERAL(mask));
    for (size_t row = 0; row < COUNT_OF(fields); row++)
        if (*field(&operands, row))
            inst_append(module, inst, ID(*field(&operands, row)));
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

Inst *build_first_lanes(Builder *builder, Inst *value, uint32_t count) {
    if (type_lane_count(value->type) <= count)
        return value;
    if (count == 1)
        return build_extract(builder, value, 0);
    Inst *type = type_vector(builder->module, type_scalar(value->type), count);
    Inst *shuffle = BUILD(builder, SpvOpVectorShuffle, type, value, value);
    for (uint32_t lane = 0; lane < count; lane++)
        inst_append(builder->module, shuffle, LITERAL(lane));
    return shuffle;
}

Gradients build_gradients(Builder *builder, const Inst *image_type, Inst *coordinate) {
    Inst *position = build_first_lanes(builder, coordinate, image_axis_count(image_type));
    Inst *x = BUILD(builder, SpvOpDPdx, position->type, position);
    return (Gradients){x, BUILD(builder, SpvOpDPdy, position->type, position)};
}

static Inst *build_scaled(Builder *builder, Inst *value, Inst *scale) {
    SpvOp op = type_is_scalar(value->type) ? SpvOpFMul : SpvOpVectorTimesScalar;
    return BUILD(builder, op, value->type, value, scale);
}

void sample_with_gradients(Inst *sample, Gradients gradients) {
    ImageOperands operands = image_operands(sample);
    if (operands.bias) {
        Builder builder = builder_before(sample);
        Inst *scale = BUILD_GLSL(&builder, GLSLstd450Exp2, operands.bias->type, operands.bias);
        gradients.x = build_scaled(&builder, gradients.x, scale);
        gradients.y = build_scaled(&builder, gradients.y, scale);
        operands.bias = NULL;
    }
    operands.grad_x = gradients.x;
    operands.grad_y = gradients.y;
    inst_set_op(sample, SpvOpImageSampleExplicitLod);
    set_image_operands(sample, operands);
}
