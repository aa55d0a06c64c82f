#include "ir/gradients.h"

#include "ir/ir.h"

enum { SAMPLE_IMAGE, SAMPLE_COORDINATE, SAMPLE_MASK, SAMPLE_FIRST_OPTIONAL };

static uint32_t gradient_lanes(const Inst *sample) {
    const Inst *image_type = operand(operand(sample, SAMPLE_IMAGE)->type, 0);
    switch (literal(image_type, IMAGE_DIM)) {
    case SpvDim2D: return 2;
    case SpvDim3D:
    case SpvDimCube: return 3;
    default: return 0;
    }
}

static uint32_t sample_mask(const Inst *sample) {
    return sample->operand_count > SAMPLE_MASK ? literal(sample, SAMPLE_MASK) : 0;
}

bool sample_can_take_gradients(const Inst *inst) {
    if (inst->op != SpvOpImageSampleImplicitLod || !gradient_lanes(inst))
        return false;
    if (sample_mask(inst) & SpvImageOperandsBiasMask &&
        type_width(operand(inst, SAMPLE_FIRST_OPTIONAL)->type) != 32)
        return false;
    return type_width(operand(inst, SAMPLE_COORDINATE)->type) == 32;
}

void sample_make_gradients_explicit(Inst *sample) {
    Builder builder = builder_before(sample);
    Module *module = builder.module;
    Inst *position = operand(sample, SAMPLE_COORDINATE);
    uint32_t lanes = gradient_lanes(sample);
    Inst *type = type_vector(module, type_scalar(position->type), lanes);
    if (position->type != type) {
        Word words[] = {ID(position), ID(position), LITERAL(0), LITERAL(1), LITERAL(2)};
        position = build_words(&builder, SpvOpVectorShuffle, type, words, SHUFFLE_FIRST_LANE + lanes);
    }
    Inst *along_x = BUILD(&builder, SpvOpDPdx, type, position);
    Inst *along_y = BUILD(&builder, SpvOpDPdy, type, position);

    uint32_t mask = sample_mask(sample);
    uint32_t next = SAMPLE_FIRST_OPTIONAL;
    if (mask & SpvImageOperandsBiasMask) {
        Inst *bias = operand(sample, next++);
        Inst *scale = BUILD_GLSL(&builder, GLSLstd450Exp2, bias->type, bias);
        along_x = BUILD(&builder, SpvOpVectorTimesScalar, type, along_x, scale);
        along_y = BUILD(&builder, SpvOpVectorTimesScalar, type, along_y, scale);
    }
    Word *words = NEW_ARRAY(module->scratch, Word, sample->operand_count + 3);
    uint32_t count = 0;
    words[count++] = operand_word(sample, SAMPLE_IMAGE);
    words[count++] = operand_word(sample, SAMPLE_COORDINATE);
    words[count++] = LITERAL((mask & ~(uint32_t)SpvImageOperandsBiasMask) | SpvImageOperandsGradMask);
    words[count++] = ID(along_x);
    words[count++] = ID(along_y);
    while (next < sample->operand_count)
        words[count++] = operand_word(sample, next++);
    inst_rewrite(sample, SpvOpImageSampleExplicitLod, words, count);
}
