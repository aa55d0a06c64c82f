#include "passes/stages/descriptor_kinds.h"

#include "ir/core/annotations.h"

static const Inst *element_type(const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    return type ? type_without_arrays(type) : NULL;
}

static DescriptorKind image_kind(const Inst *image) {
    bool is_storage = literal(image, IMAGE_SAMPLED) == 2;
    switch (literal(image, IMAGE_DIM)) {
    case SpvDimSubpassData: return DESCRIPTOR_INPUT_ATTACHMENT;
    case SpvDimBuffer:
        return is_storage ? DESCRIPTOR_STORAGE_TEXEL_BUFFER : DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    default: return is_storage ? DESCRIPTOR_STORAGE_TEXTURE : DESCRIPTOR_TEXTURE;
    }
}

DescriptorKind descriptor_kind(const Inst *variable) {
    const Inst *type = element_type(variable);
    if (pointer_storage_class(variable) == SpvStorageClassPushConstant)
        return DESCRIPTOR_PUSH_CONSTANTS;
    if (pointer_storage_class(variable) == SpvStorageClassStorageBuffer)
        return DESCRIPTOR_STORAGE_BUFFER;
    if (pointer_storage_class(variable) == SpvStorageClassUniform)
        return type && has_decoration(type, SpvDecorationBufferBlock) ? DESCRIPTOR_STORAGE_BUFFER
                                                                      : DESCRIPTOR_UNIFORM_BUFFER;
    switch (type ? type->op : SpvOpNop) {
    case SpvOpTypeImage: return image_kind(type);
    case SpvOpTypeSampler: return DESCRIPTOR_SAMPLER;
    case SpvOpTypeSampledImage:
        return literal(operand(type, 0), IMAGE_DIM) == SpvDimBuffer
                   ? DESCRIPTOR_UNIFORM_TEXEL_BUFFER
                   : DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR: return DESCRIPTOR_ACCELERATION_STRUCTURE;
    default: return DESCRIPTOR_OTHER;
    }
}

const char *descriptor_kind_name(DescriptorKind kind) {
    static const char *const names[] = {
        [DESCRIPTOR_OTHER] = "other",
        [DESCRIPTOR_PUSH_CONSTANTS] = "push_constants",
        [DESCRIPTOR_UNIFORM_BUFFER] = "uniform_buffer",
        [DESCRIPTOR_STORAGE_BUFFER] = "storage_buffer",
        [DESCRIPTOR_TEXTURE] = "texture",
        [DESCRIPTOR_SAMPLER] = "sampler",
        [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "combined_image_sampler",
        [DESCRIPTOR_STORAGE_TEXTURE] = "storage_texture",
        [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
        [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
        [DESCRIPTOR_INPUT_ATTACHMENT] = "input_attachment",
        [DESCRIPTOR_ACCELERATION_STRUCTURE] = "acceleration_structure",
    };
    return names[kind];
}

static bool fits_combined(DescriptorKind kind) {
    return kind == DESCRIPTOR_TEXTURE || kind == DESCRIPTOR_SAMPLER ||
           kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
}

bool descriptor_kinds_agree(DescriptorKind a, DescriptorKind b) {
    return a == b || (fits_combined(a) && fits_combined(b));
}

const Inst *descriptor_image_type(const Inst *variable) {
    const Inst *type = element_type(variable);
    type = type && type->op == SpvOpTypeSampledImage ? operand(type, 0) : type;
    return type && type->op == SpvOpTypeImage ? type : NULL;
}
