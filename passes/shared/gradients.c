#include "passes/shared/gradients.h"

#include "ir/core/image_operands.h"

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
