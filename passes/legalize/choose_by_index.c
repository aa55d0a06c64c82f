// No phi or select may carry a resource. Where all that one chooses from are elements of one array
// of descriptors, it chooses the index instead.

#include "ir/analysis/uniformity.h"
#include "passes/legalize/legality.h"
#include "passes/legalize/passes.h"

// The pointer to a buffer, or that which an image or a sampler is loaded from. NULL for all else.
static Inst *descriptor_pointer(Inst *value) {
    if (type_is_pointer(value->type))
        return value;
    return value->op == SpvOpLoad && type_is_pointer(access_pointer(value)->type)
               ? access_pointer(value)
               : NULL;
}

// NULL unless each input is a whole element of it.
static Inst *common_array(const ChoiceWeb *web) {
    Inst *array = NULL;
    FOR_EACH (Inst, input, &web->inputs) {
        Inst *pointer = descriptor_pointer(input);
        PointerPath path = pointer ? pointer_path(pointer) : (PointerPath){0};
        if (!path.count || (array && path.root != array) || path.root->op != SpvOpVariable ||
            !variable_has_slot(path.root) || path.count != descriptor_depth(path.root))
            return NULL;
        array = path.root;
    }
    return array;
}

static SpvCapability non_uniform_capability(const Inst *array) {
    const Inst *image = variable_image_type(array);
    if (buffer_block_type(array))
        return buffer_is_storage(array) ? SpvCapabilityStorageBufferArrayNonUniformIndexing
                                        : SpvCapabilityUniformBufferArrayNonUniformIndexing;
    bool is_storage = image && literal(image, IMAGE_SAMPLED) == 2;
    if (image && literal(image, IMAGE_DIM) == SpvDimSubpassData)
        return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
    if (image && literal(image, IMAGE_DIM) == SpvDimBuffer)
        return is_storage ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                          : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    return is_storage ? SpvCapabilityStorageImageArrayNonUniformIndexing
                      : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

static void mark_non_uniform(Inst *pointer, const Inst *array) {
    Module *module = inst_module(array);
    InstVector steps = derived_values(pointer, is_descriptor_step);
    FOR_EACH (Inst, step, &steps)
        decorate_with_bits(step, DECORATED_NON_UNIFORM);
    module_add_capability(module, SpvCapabilityShaderNonUniform);
    module_add_capability(module, non_uniform_capability(array));
    if (module->version < SPIRV_VERSION(1, 5))
        module_add_extension(module, "SPV_EXT_descriptor_indexing");
}

// Each choice has as its scratch the choices of its indices, one for each dimension.
static Inst *index_of(Inst *value, uint32_t dimension, uint32_t mark) {
    Inst **indices = inst_scratch(value, mark);
    if (indices)
        return indices[dimension];
    Module *module = inst_module(value);
    if (is_undef(value))
        return constant_u32(module, 0);
    Inst *pointer = descriptor_pointer(value);
    Inst *index = pointer_path(pointer).indices[dimension];
    uint32_t known = 0;
    Builder builder = builder_before(pointer);
    return constant_index(index, &known) ? constant_u32(module, known)
                                         : build_index_u32(&builder, index);
}

static void build_index_choices(const ChoiceWeb *web, uint32_t depth, uint32_t mark) {
    Module *module = inst_module(web->choices.items[0]);
    FOR_EACH (Inst, choice, &web->choices) {
        Inst **indices = NEW_ARRAY(module->scratch, Inst *, depth);
        for (uint32_t at = 0; at < depth; at++) {
            indices[at] = inst_create(module, choice->op, type_u32(module), choice->operand_count);
            inst_insert(choice->block, choice, indices[at]);
        }
        inst_mark(choice, mark, indices);
    }
    FOR_EACH (Inst, choice, &web->choices)
        for (uint32_t at = 0; at < depth; at++)
            FOR_EACH_ID_OPERAND (use, choice)
                inst_set_operand(index_of(choice, at, mark), use_index(use),
                                 use->def->type == choice->type ? index_of(use->def, at, mark)
                                                                : use->def);
}

static void choose_indices(const ChoiceWeb *web, Inst *array, const Uniformity *uniformity) {
    uint32_t depth = descriptor_depth(array), mark = module_new_mark(inst_module(array));
    bool varies = false;
    FOR_EACH (Inst, choice, &web->choices)
        varies |= value_is_divergent(uniformity, choice);
    build_index_choices(web, depth, mark);
    InstVector pointers = {0};
    FOR_EACH (Inst, choice, &web->choices) {
        Builder builder = builder_after(choice);
        Inst *pointer = build_access_chain(&builder, array, choice->scratch, depth);
        PUSH(builder.module->scratch, &pointers, pointer);
        inst_replace(choice,
                     type_is_pointer(choice->type) ? pointer : build_load(&builder, pointer));
    }
    if (varies)
        FOR_EACH (Inst, pointer, &pointers)
            mark_non_uniform(pointer, array);
}

bool choose_by_index(Module *module) {
    InstVector choices = {0};
    FOR_EACH_MODULE_INST (inst, module)
        if (is_illegal_choice(inst))
            PUSH(module->scratch, &choices, inst);
    if (!choices.count)
        return false;
    Uniformity uniformity = uniformity_analyze(module);
    uint32_t seen = module_new_mark(module);
    bool changed = false;
    FOR_EACH (Inst, choice, &choices) {
        if (inst_is_removed(choice) || inst_is_marked(choice, seen))
            continue;
        ChoiceWeb web = choice_web(choice, seen);
        Inst *array = common_array(&web);
        if (array)
            choose_indices(&web, array, &uniformity);
        changed |= array != NULL;
    }
    return changed;
}
