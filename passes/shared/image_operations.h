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

// The first lanes of a scalar or a vector: the value itself if it has no more.
Inst *build_first_lanes(Builder *builder, Inst *value, uint32_t count);

// The derivatives that an implicit sample would take of `coordinate`, built at any cursor.
typedef struct Gradients {
    Inst *x, *y;
} Gradients;

Gradients build_gradients(Builder *builder, const Inst *image_type, Inst *coordinate);
// Makes an OpImageSampleImplicitLod explicit. A bias scales the gradients.
void sample_with_gradients(Inst *sample, Gradients gradients);
