// Reading and changing the optional operands of instructions that access an image.
#pragma once

#include "ir/core/builder.h"

// The third is a depth reference, a component to gather or a texel to write, where there is one.
enum { IMAGE_OP_IMAGE, IMAGE_OP_COORDINATE, IMAGE_OP_THIRD };

typedef struct ImageOperands {
    Inst *bias, *lod, *grad_x, *grad_y, *const_offset, *offset, *const_offsets, *sample, *min_lod;
    Inst *available_scope, *visible_scope, *offsets;
    uint32_t flags; // the bits of SpvImageOperandsMask that have no operand
} ImageOperands;

bool takes_image_operands(const Inst *inst);
// Both need an instruction that takes them.
ImageOperands image_operands(const Inst *inst);
void set_image_operands(Inst *inst, ImageOperands operands);

// The OpTypeImage that an instruction accesses, through a sampled image or not.
Inst *accessed_image_type(const Inst *inst);
// The components of a coordinate, without the layer.
uint32_t image_axis_count(const Inst *image_type);

// The same with it.
static inline uint32_t image_coordinate_count(const Inst *image_type) {
    return image_axis_count(image_type) + (literal(image_type, IMAGE_ARRAYED) != 0);
}

bool compares_depth(const Inst *inst);

// A sample, a fetch or a gather. Neither this nor the next counts the sparse forms.
static inline bool reads_texture(const Inst *inst) {
    return inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageDrefGather;
}

static inline bool is_gather(const Inst *inst) {
    return inst->op == SpvOpImageGather || inst->op == SpvOpImageDrefGather;
}

// Whether it has an Offset that is not constant, which Vulkan allows only in a gather. It takes any
// instruction.
bool has_variable_offset(const Inst *inst);

// Makes an Offset that has one of the traits a ConstOffset, which needs no capability and is all
// that Vulkan allows outside gathers. It takes any instruction.
bool make_offset_constant(Inst *inst, uint32_t constant_traits);
