#include "passes/shared/descriptors.h"

#include "ir/core/ir.h"
#include "ir/edit/cfg_edit.h"
#include "ir/edit/clone.h"
#include "passes/shared/gradients.h"

// Combined image samplers

bool variable_is_combined_sampler(const Inst *variable) {
    return is_variable_in(variable, SpvStorageClassUniformConstant) &&
           type_without_arrays(variable_store_type(variable))->op == SpvOpTypeSampledImage;
}

static void combine_for(Operand *use, Inst *load, HandleEdit to_sampler) {
    Builder builder = builder_before(use->user);
    Inst *image = build_handle_copy(&builder, load, (HandleEdit){0});
    if (use->user->op == SpvOpImage) {
        inst_replace(use->user, image);
        return;
    }
    Inst *sampler = build_handle_copy(&builder, load, to_sampler);
    Inst *combined = BUILD(&builder, SpvOpSampledImage, load->type, image, sampler);
    decorate_with_bits(combined, image->decorated);
    use_set(use, combined);
}

Inst *combined_sampler_split(Inst *variable) {
    Module *module = inst_module(variable);
    Inst *image_type = operand(type_without_arrays(variable_store_type(variable)), 0);
    resource_origin_of(variable)->views |= VIEW_OF_COMBINED;
    Inst *sampler_type = type_shared(module, SpvOpTypeSampler, NULL, 0);
    Inst *sampler = descriptor_twin_create(variable, sampler_type, "sampler");

    UseVector loads = variable_accesses(variable);
    descriptor_set_element_type(variable, image_type);
    FOR_EACH (Operand, load, &loads)
        FOR_EACH_USE (use, load->user)
            combine_for(use, load->user, (HandleEdit){variable, sampler});
    remove_unused_steps(variable);
    return sampler;
}

// Switches

bool variable_is_descriptor_array(const Inst *variable) {
    if (variable->op != SpvOpVariable || !variable_has_slot(variable) ||
        !descriptor_depth(variable))
        return false;
    const Inst *element = type_without_arrays(variable_store_type(variable));
    if (is_variable_in(variable, SpvStorageClassUniformConstant))
        return element->op != SpvOpTypeStruct && type_contains(element, CONTAINS_HANDLE);
    return has_decoration(element, SpvDecorationBlock) ||
           has_decoration(element, SpvDecorationBufferBlock);
}

// 0 if it is not known.
static uint32_t dimension_length(const Inst *array, uint32_t assumed_length) {
    return array->op == SpvOpTypeRuntimeArray ? assumed_length : type_element_count(array);
}

const char *descriptor_switch_obstacle(const Inst *variable, uint32_t assumed_length) {
    const Inst *outermost = variable_store_type(variable);
    uint64_t length = 1;
    for (const Inst *type = outermost; type_is_array(type); type = type_element(type, 0)) {
        if (type != outermost && !type_element_count(type))
            return "an inner dimension has no fixed length";
        if (length <= UINT32_MAX)
            length *= dimension_length(type, assumed_length);
    }
    if (length > UINT32_MAX)
        return "it has too many elements";
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses) {
        if (!handle_dynamic_index(use->def, variable, NULL))
            continue;
        if (!length)
            return outermost->op == SpvOpTypeRuntimeArray
                       ? "it is unsized, and an index into it is not constant"
                       : "a specialization constant sizes it, and an index is not constant";
        if (length > MAX_SWITCHED_ELEMENTS)
            return "it has too many elements for a switch";
        if (has_value(use->user) && !type_is_plain_value(use->user->type))
            return "what is read from it cannot pass through a phi";
    }
    return NULL;
}

static Inst *build_consumer_copy(Builder *builder, const Inst *consumer, HandleEdit edit) {
    Inst *copy = inst_clone(builder->module, consumer);
    FOR_EACH_ID_OPERAND (use, copy)
        use_set(use, build_handle_copy(builder, use->def, edit));
    return builder_insert(builder, copy);
}

// An OpSampledImage must be in the block of its consumer, which a split may have undone.
static void recombine_in(Block *block) {
    FOR_EACH_INST (inst, block) {
        FOR_EACH_ID_OPERAND (use, inst) {
            if (use->def->op == SpvOpSampledImage && use->def->block != block) {
                Builder builder = builder_before(inst);
                consumer_set_handle(use, build_handle_copy(&builder, use->def, (HandleEdit){0}));
            }
        }
    }
}

// WebGPU has gradients for no depth comparison, and for no 1D texture.
static void take_gradients(Inst *consumer) {
    if (consumer->op != SpvOpImageSampleImplicitLod)
        return;
    const Inst *image = accessed_image_type(consumer);
    Inst *coordinate = operand(consumer, IMAGE_OP_COORDINATE);
    const Inst *bias = image_operands(consumer).bias;
    if (image_axis_count(image) == 1 || type_width(coordinate->type) != 32 ||
        (bias && type_width(bias->type) != 32))
        return;
    Builder builder = builder_before(consumer);
    sample_with_gradients(consumer, build_gradients(&builder, image, coordinate));
}

// The last element is also the default. A consumer that needs its neighbouring fragments runs for
// every element, and the switch only picks a result.
static void switch_over(Inst *consumer, Inst *index, uint32_t length, InstVector *copies) {
    Module *module = inst_module(consumer);
    take_gradients(consumer);
    bool runs_ahead = inst_has(consumer, TRAIT_DERIVATIVE) &&
                      !inst_has(consumer, TRAIT_WRITES | TRAIT_OBSERVABLE);
    Builder header = builder_before(consumer);
    Block *merge = builder_split_block(&header);
    Inst *phi = has_value(consumer) ? phi_create(merge, consumer->type, length) : NULL;
    Inst *branch = build_words(&header, SpvOpSwitch, NULL, WORDS(ID(index), ID(merge->label)));
    block_set_selection_merge(header.block, merge);
    header.before = branch;

    Block *previous = header.block;
    for (uint32_t element = 0; element < length; element++) {
        Builder arm = {module, block_create(merge->function, previous), NULL, header.location};
        HandleEdit edit = {index, constant_u32(module, element)};
        Inst *copy = build_consumer_copy(runs_ahead ? &header : &arm, consumer, edit);
        PUSH(module->scratch, copies, copy);
        build_branch(&arm, merge);
        if (element + 1 < length)
            switch_add_case(branch, element, arm.block);
        else
            inst_set_operand(branch, SWITCH_DEFAULT, arm.block->label);
        if (phi)
            phi_add(phi, copy, arm.block);
        previous = arm.block;
    }
    function_invalidate_cfg(merge->function);
    if (phi) {
        decorate_with_bits(phi, consumer->decorated & (DECORATED_RELAXED | DECORATED_NON_UNIFORM));
        inst_replace_uses(consumer, phi);
    }
    consumer_remove(consumer);
    recombine_in(merge);
}

static Inst *consumer_dynamic_index(Inst *consumer, const Inst *variable, const Inst **array) {
    Inst *index = NULL;
    FOR_EACH_ID_OPERAND (use, consumer)
        index = index ? index : handle_dynamic_index(use->def, variable, array);
    return index;
}

// In the order of each block, so that popping them splits it from its end, which is linear.
static InstVector dynamic_consumers(const Inst *variable) {
    Module *module = inst_module(variable);
    InstMap is_wanted = inst_map_create(module);
    UseVector uses = descriptor_consumers(variable);
    BlockVector blocks = {0};
    FOR_EACH (Operand, use, &uses) {
        Block *block = use->user->block;
        if (!handle_dynamic_index(use->def, variable, NULL))
            continue;
        if (!inst_map_get(&is_wanted, block->label))
            PUSH(module->scratch, &blocks, block);
        inst_map_set(&is_wanted, block->label, block);
        inst_map_set(&is_wanted, use->user, use);
    }
    InstVector consumers = {0};
    FOR_EACH (Block, block, &blocks)
        FOR_EACH_INST (inst, block)
            if (inst_map_get(&is_wanted, inst))
                PUSH(module->scratch, &consumers, inst);
    return consumers;
}

bool descriptor_array_switch(Inst *variable, uint32_t assumed_length) {
    Arena *scratch = inst_module(variable)->scratch;
    ArenaMark mark = arena_mark(scratch);
    InstVector pending = dynamic_consumers(variable);
    bool any = pending.count > 0;
    while (pending.count) {
        Inst *consumer = POP(&pending);
        const Inst *array = NULL;
        Inst *index = consumer_dynamic_index(consumer, variable, &array);
        if (index)
            switch_over(consumer, index, dimension_length(array, assumed_length), &pending);
    }
    arena_release(scratch, mark);
    return any;
}

// Elements

// An index out of range, which may pick anything, picks the last element.
static uint32_t flat_index(PointerPath path) {
    uint32_t flat = 0;
    const Inst *type = variable_store_type(path.root);
    for (uint32_t at = 0; type_is_array(type); at++, type = type_element(type, 0)) {
        uint32_t length = type_element_count(type);
        uint32_t index = 0;
        constant_index(path.indices[at], &index);
        flat = flat * length + (length && index >= length ? length - 1 : index);
    }
    return flat;
}

static Inst *element_create(Inst *array, uint32_t index, uint32_t assumed_length) {
    Module *module = inst_module(array);
    Inst *type = type_without_arrays(variable_store_type(array));
    Inst *element = descriptor_twin_create(array, type, arena_format(module->scratch, "%u", index));
    element->type = type_pointer(module, pointer_storage_class(array), type);
    ResourceOrigin *origin = resource_origin_of(element);
    origin->element = index;
    if (variable_store_type(array)->op == SpvOpTypeRuntimeArray)
        origin->assumed_length = assumed_length;
    return element;
}

typedef struct ElementUse {
    Operand *use;
    PointerPath path;
    uint32_t index, order;
} ElementUse;

static int compare_uses(const void *left, const void *right) {
    const ElementUse *a = left;
    const ElementUse *b = right;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

DescriptorElements descriptor_array_split(Inst *variable, uint32_t assumed_length) {
    Arena *scratch = inst_module(variable)->scratch;
    remove_unused_steps(variable);
    UseVector uses = variable_accesses(variable);
    ElementUse *sorted = NEW_ARRAY(scratch, ElementUse, uses.count);
    for (uint32_t at = 0; at < uses.count; at++) {
        PointerPath path = pointer_path(uses.items[at]->def);
        sorted[at] = (ElementUse){uses.items[at], path, flat_index(path), at};
    }
    qsort(sorted, uses.count, sizeof *sorted, compare_uses);

    uint32_t depth = descriptor_depth(variable);
    DescriptorElements elements = {0};
    for (const ElementUse *at = sorted; at != sorted + uses.count; at++) {
        if (!elements.count || LAST(&elements).index != at->index)
            PUSH(scratch, &elements,
                 (DescriptorElement){element_create(variable, at->index, assumed_length),
                                     at->index});
        Builder builder = builder_before(at->use->user);
        use_set(at->use, build_access_chain(&builder, LAST(&elements).variable,
                                            at->path.indices + depth, at->path.count - depth));
    }
    remove_unused_chains(variable);
    inst_remove(variable);
    return elements;
}
