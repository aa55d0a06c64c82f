// Makes each combined image sampler an image and a sampler, both at its binding.

#include "passes/rebind/passes.h"
#include "passes/shared/descriptors.h"

static void split(Module *module, Inst *image) {
    const char *name = inst_name(image);
    name = name ? arena_format(module->scratch, "%s", name) : NULL;
    Inst *sampler = combined_sampler_split(image);
    if (name) {
        set_name(image, arena_format(module->scratch, "%s_image", name));
        set_name(sampler, arena_format(module->scratch, "%s_sampler", name));
    }
}

bool split_combined_image_sampler(Module *module) {
    InstVector variables = globals_where(module, variable_is_combined_sampler);
    bool changed = expose_descriptors(module, &variables);
    FOR_EACH (Inst, variable, &variables) {
        if (descriptor_can_be_rewritten(variable)) {
            split(module, variable);
            changed = true;
        }
    }
    return changed;
}
