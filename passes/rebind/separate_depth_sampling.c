// WebGPU has one type of texture and of sampler for depth comparisons, and another for the rest.
// This leaves no variable that is used both ways. Run it after --split-samplers.
//
// A texture's binding keeps the kind that its type declares, so that every stage agrees on it, and
// uses of the other kind go to a second binding. A sampler declares no kind, and gets a second
// binding for its comparisons only if it is used both ways.

#include "passes/rebind/passes.h"
#include "passes/shared/handles.h"
#include "passes/shared/slots.h"

// Queries are neither.
typedef enum Usage { USAGE_NEITHER = 0, USAGE_COMPARING = 1, USAGE_SAMPLING = 2 } Usage;

static Usage usage_of(const Inst *consumer) {
    switch (consumer->op) {
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples: return USAGE_NEITHER;
    default: return compares_depth(consumer) ? USAGE_COMPARING : USAGE_SAMPLING;
    }
}

static bool is_texture_or_sampler(const Inst *inst) {
    const Inst *image = variable_image_type(inst);
    return variable_has_slot(inst) &&
           (image ? literal(image, IMAGE_SAMPLED) != 2 : variable_is_sampler(inst));
}

static bool module_compares_depth(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (compares_depth(inst))
            return true;
    return false;
}

static bool separate(Inst *variable, uint32_t offset) {
    UseVector uses = descriptor_consumers(variable);
    unsigned usages = 0;
    FOR_EACH (Operand, use, &uses)
        usages |= usage_of(use->user);
    Inst *image = variable_image_type(variable);
    bool is_depth = image && literal(image, IMAGE_DEPTH) == 1;
    bool is_mixed = usages == (USAGE_COMPARING | USAGE_SAMPLING);
    if (!is_mixed && (usages != USAGE_COMPARING || !image || is_depth))
        return false;
    if (!descriptor_can_be_rewritten(variable))
        return false;

    Usage moved = is_depth ? USAGE_SAMPLING : USAGE_COMPARING;
    Inst *element = type_without_arrays(variable_store_type(variable));
    if (image) {
        ImageForm form = image_form(image);
        form.depth = !is_depth;
        element = type_image(form);
    }
    Inst *twin = descriptor_twin_create(variable, element, is_depth ? "sampled" : "compared");
    resource_origin_of(twin)->views |= is_depth ? VIEW_FOR_SAMPLING : VIEW_FOR_COMPARING;
    resource_move_by(twin, offset);
    FOR_EACH (Operand, use, &uses) {
        if (!is_mixed || usage_of(use->user) == moved) {
            Builder builder = builder_before(use->user);
            HandleEdit edit = {variable, twin};
            consumer_set_handle(use, build_handle_copy(&builder, use->def, edit));
        }
    }
    remove_unused_steps(variable);
    if (!is_mixed)
        inst_remove(variable);
    return true;
}

bool separate_depth_sampling(Module *module, const NumberArgument *argument) {
    if (!module_compares_depth(module))
        return false;
    InstVector variables = globals_where(module, is_texture_or_sampler);
    bool changed = expose_descriptors(module, &variables);
    uint32_t offset = argument->number ? argument->number : DEPTH_VIEW_OFFSET;
    FOR_EACH (Inst, variable, &variables)
        changed |= separate(variable, offset);
    if (changed)
        report_slot_collisions(module, "--separate-depth-sampling=OFFSET sets how far views move");
    return changed;
}
