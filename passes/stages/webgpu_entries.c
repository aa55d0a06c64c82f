#include "passes/stages/webgpu_entries.h"

// A float texture that one stage filters serves the other too.
static const char *texel_kind(const Inst *texture) {
    const char *type = webgpu_sample_type(texture);
    return strcmp(type, "unfilterable-float") != 0 ? type : "float";
}

static bool is_comparison_sampler(const Inst *sampler) {
    return !strcmp(webgpu_sampler_type(sampler), "comparison");
}

static bool views_agree(const Inst *a, const Inst *b) {
    static const uint32_t fields[] = {IMAGE_DIM, IMAGE_ARRAYED, IMAGE_MULTISAMPLED};
    for (size_t at = 0; at < COUNT_OF(fields); at++)
        if (literal(variable_image_type(a), fields[at]) !=
            literal(variable_image_type(b), fields[at]))
            return false;
    return true;
}

bool webgpu_entries_agree(const Inst *a, const Inst *b) {
    if (webgpu_binding_kind(a) != webgpu_binding_kind(b))
        return false;
    bool is_read_only = declared_storage_access(a) == STORAGE_READ;
    switch (webgpu_binding_kind(a)) {
    case BINDING_STORAGE_BUFFER:
        return is_read_only == (declared_storage_access(b) == STORAGE_READ);
    case BINDING_SAMPLER: return is_comparison_sampler(a) == is_comparison_sampler(b);
    case BINDING_TEXTURE: return views_agree(a, b) && !strcmp(texel_kind(a), texel_kind(b));
    case BINDING_STORAGE_TEXTURE:
        return views_agree(a, b) && declared_storage_access(a) == declared_storage_access(b) &&
               literal(variable_image_type(a), IMAGE_FORMAT) ==
                   literal(variable_image_type(b), IMAGE_FORMAT);
    default: return true;
    }
}
