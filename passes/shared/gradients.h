// Makes the derivatives of a sample explicit.
#pragma once

#include "ir/core/builder.h"

// The first lanes of a scalar or a vector: the value itself if it has no more.
Inst *build_first_lanes(Builder *builder, Inst *value, uint32_t count);

// The derivatives that an implicit sample would take of `coordinate`, built at any cursor.
typedef struct Gradients {
    Inst *x, *y;
} Gradients;

Gradients build_gradients(Builder *builder, const Inst *image_type, Inst *coordinate);
// Makes an OpImageSampleImplicitLod explicit. A bias scales the gradients.
void sample_with_gradients(Inst *sample, Gradients gradients);
