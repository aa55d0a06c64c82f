// Vulkan's types of descriptor.
#pragma once

#include "ir/analysis/resources.h"

typedef enum DescriptorKind {
    DESCRIPTOR_OTHER,
    DESCRIPTOR_PUSH_CONSTANTS,
    DESCRIPTOR_UNIFORM_BUFFER,
    DESCRIPTOR_STORAGE_BUFFER,
    DESCRIPTOR_TEXTURE,
    DESCRIPTOR_SAMPLER,
    DESCRIPTOR_COMBINED_IMAGE_SAMPLER,
    DESCRIPTOR_STORAGE_TEXTURE,
    DESCRIPTOR_UNIFORM_TEXEL_BUFFER,
    DESCRIPTOR_STORAGE_TEXEL_BUFFER,
    DESCRIPTOR_INPUT_ATTACHMENT,
    DESCRIPTOR_ACCELERATION_STRUCTURE,
} DescriptorKind;

DescriptorKind descriptor_kind(const Inst *variable);
// Such as "uniform_buffer".
const char *descriptor_kind_name(DescriptorKind kind);
// Whether one descriptor can serve both. A combined image sampler also serves as either part.
bool descriptor_kinds_agree(DescriptorKind a, DescriptorKind b);
// Of an image or a sampled image, or of an array of them; otherwise NULL.
const Inst *descriptor_image_type(const Inst *variable);
