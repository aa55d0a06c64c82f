// What the instructions that sample, fetch, read and write texels have in common.
#pragma once

#include "ir/validate/words/shapes.h"

enum {
    IMPLICIT_LOD = 1 << 0,
    EXPLICIT_LOD = 1 << 1,
    GATHERS = 1 << 2,
    FETCHES = 1 << 3,
    READS = 1 << 4,
    WRITES = 1 << 5,
    SAMPLES = IMPLICIT_LOD | EXPLICIT_LOD | GATHERS,

    COMPARES = 1 << 6,
    PROJECTS = 1 << 7,
    IS_SPARSE = 1 << 8,
};

static inline unsigned texel_traits(uint32_t op) {
    switch (op) {
    case SpvOpImageSampleImplicitLod: return IMPLICIT_LOD;
    case SpvOpImageSampleExplicitLod: return EXPLICIT_LOD;
    case SpvOpImageSampleDrefImplicitLod: return IMPLICIT_LOD | COMPARES;
    case SpvOpImageSampleDrefExplicitLod: return EXPLICIT_LOD | COMPARES;
    case SpvOpImageSampleProjImplicitLod: return IMPLICIT_LOD | PROJECTS;
    case SpvOpImageSampleProjExplicitLod: return EXPLICIT_LOD | PROJECTS;
    case SpvOpImageSampleProjDrefImplicitLod: return IMPLICIT_LOD | PROJECTS | COMPARES;
    case SpvOpImageSampleProjDrefExplicitLod: return EXPLICIT_LOD | PROJECTS | COMPARES;
    case SpvOpImageFetch: return FETCHES;
    case SpvOpImageGather: return GATHERS;
    case SpvOpImageDrefGather: return GATHERS | COMPARES;
    case SpvOpImageRead: return READS;
    case SpvOpImageWrite: return WRITES;
    case SpvOpImageSparseSampleImplicitLod: return IS_SPARSE | IMPLICIT_LOD;
    case SpvOpImageSparseSampleExplicitLod: return IS_SPARSE | EXPLICIT_LOD;
    case SpvOpImageSparseSampleDrefImplicitLod: return IS_SPARSE | IMPLICIT_LOD | COMPARES;
    case SpvOpImageSparseSampleDrefExplicitLod: return IS_SPARSE | EXPLICIT_LOD | COMPARES;
    case SpvOpImageSparseFetch: return IS_SPARSE | FETCHES;
    case SpvOpImageSparseGather: return IS_SPARSE | GATHERS;
    case SpvOpImageSparseDrefGather: return IS_SPARSE | GATHERS | COMPARES;
    case SpvOpImageSparseRead: return IS_SPARSE | READS;
    default: return 0;
    }
}

typedef struct TexelAccess {
    unsigned traits;
    const Instruction *image, *texel; // types
    SpvDim dim;
    uint32_t mask, first_operand; // of its image operands
} TexelAccess;

static inline TexelAccess texel_access(const Instruction *inst) {
    unsigned traits = texel_traits(inst->op);
    const Instruction *image = image_within(arg_type(inst, 0));
    const Instruction *texel = traits & WRITES      ? arg_type(inst, 2)
                               : traits & IS_SPARSE ? arg(inst->type, 1)
                                                    : inst->type;
    uint32_t at = image_mask_index(inst->op);
    return (TexelAccess){traits,         image, texel, (SpvDim)word(image, IMAGE_DIM),
                         word(inst, at), at + 1};
}

// The coordinates within one layer.
static inline uint32_t plane_size(SpvDim dim) {
    return dim == SpvDim1D || dim == SpvDimBuffer ? 1
           : dim == SpvDim3D || dim == SpvDimCube ? 3
                                                  : 2;
}

static inline bool has_levels(SpvDim dim) {
    return dim <= SpvDimCube;
}

#define WRONG_IMAGE_OPERAND                                                                        \
    "image-or-sampled: it needs a sampled image if it samples, and an image otherwise"
#define WRONG_IMAGE_KIND "image-kind: it does not work on this kind of image"
