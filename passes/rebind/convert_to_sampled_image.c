// Makes the image at each given set and binding a combined image and sampler. Where it was paired
// with the sampler at the same binding, the combined descriptor stands for the pair.

#include "ir/edit/repair.h"
#include "passes/rebind/passes.h"
#include "passes/shared/descriptors.h"

const char *parse_slot_list(FlagText flag, SlotList *slots) {
    static const char blanks[] = " \t\r\n";
    const char *text = flag.text;
    do {
        Slot slot = {0};
        text = parse_slot(text + strspn(text, blanks), &slot);
        PUSH(flag.arena, slots, slot);
    } while (text && text[strspn(text, blanks)]);
    return text ? NULL : "it takes pairs of numbers, as \"SET:BINDING SET:BINDING\"";
}

static InstVector variables_at(Module *module, Slot slot, SpvOp type) {
    InstVector variables = {0};
    FOR_EACH_GLOBAL (inst, module)
        if (is_variable_in(inst, SpvStorageClassUniformConstant) &&
            type_without_arrays(variable_store_type(inst))->op == type && variable_has_slot(inst) &&
            slots_equal(variable_slot(inst), slot))
            PUSH(module->scratch, &variables, inst);
    return variables;
}

static const char *obstacle_to_combining(const Inst *image, const UseVector *uses) {
    enum { STORAGE_IMAGE = 2 };
    const Inst *type = variable_image_type(image);
    if (literal(type, IMAGE_SAMPLED) == STORAGE_IMAGE || literal(type, IMAGE_DIM) == SpvDimBuffer)
        return "it is not a kind of image that can be sampled";
    FOR_EACH (Operand, use, uses)
        if (use->user->op != SpvOpLoad || use->user->type != type)
            return "it is used other than by loading one image";
    return NULL;
}

// Whether the user pairs an image with the sampler of the same binding and element.
static bool pairs_with_own_sampler(const Inst *user, PointerPath image, uint32_t own_sampler) {
    if (user->op != SpvOpSampledImage)
        return false;
    PointerPath sampler = value_origin(operand(user, 1));
    if (!sampler.root || !inst_is_marked(sampler.root, own_sampler))
        return false;
    sampler.root = image.root;
    return paths_equal(sampler, image);
}

static void load_combined(Inst *load, uint32_t own_sampler) {
    Builder builder = builder_before(load);
    PointerPath path = pointer_path(access_pointer(load));
    Inst *combined = build_load(&builder, build_path(&builder, path));
    pass_on_non_uniform(load, combined);
    inst_rewrite(load, SpvOpImage, WORDS(ID(combined)));
    InstVector users = inst_users(builder.module->scratch, load);
    FOR_EACH (Inst, user, &users) {
        if (user->type == combined->type && pairs_with_own_sampler(user, path, own_sampler)) {
            pass_on_non_uniform(user, combined);
            inst_replace(user, combined);
        }
    }
    if (!load->uses)
        inst_remove(load);
}

// spirv-opt passes over arrays, so a script that works with it may name any.
static void refuse(Module *module, const Inst *variable, const char *reason) {
    (descriptor_depth(variable) ? module_warn
                                : module_error)(module, NULL, "cannot make %s a sampled image: %s",
                                                inst_describe(module, variable), reason);
}

static void combine(Module *module, Inst *image, uint32_t own_sampler) {
    UseVector uses = variable_accesses(image);
    const char *obstacle = obstacle_to_combining(image, &uses);
    if (obstacle) {
        refuse(module, image, obstacle);
        return;
    }
    Inst *type = type_shared(module, SpvOpTypeSampledImage, WORDS(ID(variable_image_type(image))));
    descriptor_set_element_type(image, type);
    FOR_EACH (Operand, use, &uses)
        load_combined(use->user, own_sampler);
    remove_unused_chains(image);
}

static bool convert_slot(Module *module, Slot slot) {
    InstVector images = variables_at(module, slot, SpvOpTypeImage);
    InstVector samplers = variables_at(module, slot, SpvOpTypeSampler);
    bool changed = expose_descriptors(module, &images);
    changed |= expose_descriptors(module, &samplers);
    uint32_t own_sampler = module_new_mark(module);
    FOR_EACH (Inst, sampler, &samplers) {
        inst_mark(sampler, own_sampler, NULL);
        if (!images.count && !variables_at(module, slot, SpvOpTypeSampledImage).count)
            refuse(module, sampler, "no image has its binding");
    }
    FOR_EACH (Inst, image, &images)
        combine(module, image, own_sampler);
    return changed || images.count;
}

bool convert_to_sampled_image(Module *module, const SlotList *argument) {
    bool changed = false;
    for (uint32_t at = 0; at < argument->count; at++)
        changed |= convert_slot(module, argument->items[at]);
    if (changed)
        FOR_EACH_FUNCTION (function, module)
            function_rebind_handles(function);
    return changed;
}
