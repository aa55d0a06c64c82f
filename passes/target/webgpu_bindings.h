// A ported module's resources, in the terms of WebGPU's bind group layouts.
#pragma once

#include "ir/analysis/resources.h"

typedef enum BindingKind {
    BINDING_UNIFORM_BUFFER,
    BINDING_STORAGE_BUFFER,
    BINDING_SAMPLER,
    BINDING_TEXTURE,
    BINDING_STORAGE_TEXTURE,
    BINDING_KIND_COUNT,
} BindingKind;

BindingKind webgpu_binding_kind(const Inst *variable);
// Those that an entry point's call tree names, by set and binding.
InstVector entry_point_bindings(const Inst *entry);

typedef enum StorageAccess { STORAGE_READ, STORAGE_WRITE, STORAGE_READ_WRITE } StorageAccess;

// As the variable is decorated, or every member of its block.
StorageAccess declared_storage_access(const Inst *variable);
bool binding_is_writable(const Inst *variable);

// Which devices have something. Each tier comes with the feature texture-formats-tierN.
typedef enum FormatTier { TIER_NONE, TIER_CORE, TIER_1, TIER_2 } FormatTier;

typedef struct StorageFormat {
    const char *name;
    FormatTier one_way, read_write; // to read or to write, and to do both
} StorageFormat;

// All zeros for a format that WebGPU lacks.
StorageFormat webgpu_storage_format(const Inst *image_type);
// For a storage image's format, with its access.
FormatTier webgpu_storage_tier(const Inst *variable);

// "float", "unfilterable-float", "depth", "sint" or "uint".
const char *webgpu_sample_type(const Inst *texture);
// "filtering", "non-filtering" or "comparison".
const char *webgpu_sampler_type(const Inst *sampler);
