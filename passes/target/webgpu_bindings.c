#include "passes/target/webgpu_bindings.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"
#include "ir/host/host_changes.h"

BindingKind webgpu_binding_kind(const Inst *variable) {
    if (buffer_block_type(variable))
        return buffer_is_storage(variable) ? BINDING_STORAGE_BUFFER : BINDING_UNIFORM_BUFFER;
    const Inst *image = variable_image_type(variable);
    if (!image)
        return BINDING_SAMPLER;
    return literal(image, IMAGE_SAMPLED) == 2 ? BINDING_STORAGE_TEXTURE : BINDING_TEXTURE;
}

InstVector entry_point_bindings(const Inst *entry) {
    InstVector used = entry_point_used_variables(entry);
    InstVector bound = {0};
    FOR_EACH (Inst, variable, &used)
        if (variable_has_slot(variable))
            PUSH(inst_module(entry)->scratch, &bound, variable);
    sort_variables_by_slot(&bound);
    return bound;
}

// Storage

static bool is_qualified(const Inst *variable, SpvDecoration kind) {
    const Inst *type = type_without_arrays(variable_store_type(variable));
    uint32_t members = 0;
    FOR_EACH_ANNOTATION (annotation, type)
        members += annotation->kind == kind && annotation->member != NO_MEMBER;
    return has_decoration(variable, kind) || (members && members >= type->operand_count);
}

StorageAccess declared_storage_access(const Inst *variable) {
    if (is_qualified(variable, SpvDecorationNonWritable))
        return STORAGE_READ;
    return is_qualified(variable, SpvDecorationNonReadable) ? STORAGE_WRITE : STORAGE_READ_WRITE;
}

bool binding_is_writable(const Inst *variable) {
    BindingKind kind = webgpu_binding_kind(variable);
    return (kind == BINDING_STORAGE_BUFFER || kind == BINDING_STORAGE_TEXTURE) &&
           declared_storage_access(variable) != STORAGE_READ;
}

static const StorageFormat storage_formats[] = {
    [SpvImageFormatR32f] = {"r32float", TIER_CORE, TIER_CORE},
    [SpvImageFormatR32i] = {"r32sint", TIER_CORE, TIER_CORE},
    [SpvImageFormatR32ui] = {"r32uint", TIER_CORE, TIER_CORE},
    [SpvImageFormatRg32f] = {"rg32float", TIER_CORE, TIER_NONE},
    [SpvImageFormatRg32i] = {"rg32sint", TIER_CORE, TIER_NONE},
    [SpvImageFormatRg32ui] = {"rg32uint", TIER_CORE, TIER_NONE},
    [SpvImageFormatRgba32f] = {"rgba32float", TIER_CORE, TIER_2},
    [SpvImageFormatRgba32i] = {"rgba32sint", TIER_CORE, TIER_2},
    [SpvImageFormatRgba32ui] = {"rgba32uint", TIER_CORE, TIER_2},
    [SpvImageFormatR16f] = {"r16float", TIER_1, TIER_2},
    [SpvImageFormatR16i] = {"r16sint", TIER_1, TIER_2},
    [SpvImageFormatR16ui] = {"r16uint", TIER_1, TIER_2},
    [SpvImageFormatR16] = {"r16unorm", TIER_1, TIER_NONE},
    [SpvImageFormatR16Snorm] = {"r16snorm", TIER_1, TIER_NONE},
    [SpvImageFormatRg16f] = {"rg16float", TIER_1, TIER_NONE},
    [SpvImageFormatRg16i] = {"rg16sint", TIER_1, TIER_NONE},
    [SpvImageFormatRg16ui] = {"rg16uint", TIER_1, TIER_NONE},
    [SpvImageFormatRg16] = {"rg16unorm", TIER_1, TIER_NONE},
    [SpvImageFormatRg16Snorm] = {"rg16snorm", TIER_1, TIER_NONE},
    [SpvImageFormatRgba16f] = {"rgba16float", TIER_CORE, TIER_2},
    [SpvImageFormatRgba16i] = {"rgba16sint", TIER_CORE, TIER_2},
    [SpvImageFormatRgba16ui] = {"rgba16uint", TIER_CORE, TIER_2},
    [SpvImageFormatRgba16] = {"rgba16unorm", TIER_1, TIER_NONE},
    [SpvImageFormatRgba16Snorm] = {"rgba16snorm", TIER_1, TIER_NONE},
    [SpvImageFormatR8i] = {"r8sint", TIER_1, TIER_2},
    [SpvImageFormatR8ui] = {"r8uint", TIER_1, TIER_2},
    [SpvImageFormatR8] = {"r8unorm", TIER_1, TIER_2},
    [SpvImageFormatR8Snorm] = {"r8snorm", TIER_1, TIER_NONE},
    [SpvImageFormatRg8i] = {"rg8sint", TIER_1, TIER_NONE},
    [SpvImageFormatRg8ui] = {"rg8uint", TIER_1, TIER_NONE},
    [SpvImageFormatRg8] = {"rg8unorm", TIER_1, TIER_NONE},
    [SpvImageFormatRg8Snorm] = {"rg8snorm", TIER_1, TIER_NONE},
    [SpvImageFormatRgba8i] = {"rgba8sint", TIER_CORE, TIER_2},
    [SpvImageFormatRgba8ui] = {"rgba8uint", TIER_CORE, TIER_2},
    [SpvImageFormatRgba8] = {"rgba8unorm", TIER_CORE, TIER_2},
    [SpvImageFormatRgba8Snorm] = {"rgba8snorm", TIER_CORE, TIER_NONE},
    [SpvImageFormatRgb10a2ui] = {"rgb10a2uint", TIER_1, TIER_NONE},
    [SpvImageFormatRgb10A2] = {"rgb10a2unorm", TIER_1, TIER_NONE},
    [SpvImageFormatR11fG11fB10f] = {"rg11b10ufloat", TIER_1, TIER_NONE},
};

StorageFormat webgpu_storage_format(const Inst *image_type) {
    uint32_t format = literal(image_type, IMAGE_FORMAT);
    return format < COUNT_OF(storage_formats) ? storage_formats[format] : (StorageFormat){0};
}

FormatTier webgpu_storage_tier(const Inst *variable) {
    StorageFormat format = webgpu_storage_format(variable_image_type(variable));
    return declared_storage_access(variable) == STORAGE_READ_WRITE ? format.read_write
                                                                   : format.one_way;
}

// Sampling

static bool is_depth_image(const Inst *image) {
    return literal(image, IMAGE_DEPTH) == 1;
}

// WebGPU filters no integers, no samples, and no depth but in a comparison.
static bool can_be_filtered(const Inst *texture) {
    const Inst *image = variable_image_type(texture);
    return type_is_float(operand(image, IMAGE_SAMPLED_TYPE)) && !is_depth_image(image) &&
           !literal(image, IMAGE_MULTISAMPLED) &&
           !(resource_origin(texture).views & VIEW_FOR_SAMPLING);
}

// A texture that is passed on is taken to meet one.
static bool meets_sampler(const Inst *texture) {
    UseVector uses = descriptor_consumers(texture);
    FOR_EACH (Operand, use, &uses)
        if (use->def->op == SpvOpSampledImage)
            return true;
    return descriptor_obstacle(texture) != NULL;
}

const char *webgpu_sample_type(const Inst *texture) {
    const Inst *image = variable_image_type(texture);
    const Inst *texel = operand(image, IMAGE_SAMPLED_TYPE);
    if (type_is_int(texel))
        return type_is_signed(texel) ? "sint" : "uint";
    if (is_depth_image(image))
        return "depth";
    return can_be_filtered(texture) && meets_sampler(texture) ? "float" : "unfilterable-float";
}

// The variable whose image an OpSampledImage takes, if it is in sight.
static const Inst *sampled_texture(const Inst *pair) {
    const Inst *image = pair->op == SpvOpSampledImage ? operand(pair, 0) : NULL;
    const Inst *source = image && image->op == SpvOpLoad ? access_pointer(image) : NULL;
    return source && variable_image_type(source) ? source : NULL;
}

const char *webgpu_sampler_type(const Inst *sampler) {
    bool may_filter = true;
    UseVector uses = descriptor_consumers(sampler);
    FOR_EACH (Operand, use, &uses) {
        if (compares_depth(use->user))
            return "comparison";
        const Inst *texture = sampled_texture(use->def);
        may_filter &= !texture || can_be_filtered(texture);
    }
    return may_filter ? "filtering" : "non-filtering";
}
