#include "passes/shared/descriptors.h"

#include "ir/core/ir.h"
#include "ir/edit/cfg_edit.h"
#include "ir/edit/clone.h"
#include "passes/shared/gradients.h"
#include "passes/shared/outlining.h"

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

// Consumers of one shape share a function if that saves more cases than this.
enum { MAX_REPEATED_CASES = 512 };

typedef struct Switcher {
    Module *module;
    uint32_t assumed_length;
    InstMap arrays;     // for each consumer, the variables that it picks from by a variable index
    InstVector pending; // consumers
} Switcher;

static void add_pending(Switcher *switcher, Inst *consumer, const Inst *original) {
    inst_map_set(&switcher->arrays, consumer, inst_map_get(&switcher->arrays, original));
    PUSH(switcher->module->scratch, &switcher->pending, consumer);
}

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
static void switch_over(Switcher *switcher, Inst *consumer, Inst *index, uint32_t length) {
    Module *module = switcher->module;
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
        add_pending(switcher, copy, consumer);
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

// NULL if none is left. `length` gets that of the dimension which it indexes.
static Inst *next_dynamic_index(const Switcher *switcher, const Inst *consumer, uint32_t *length) {
    const InstVector *variables = inst_map_get(&switcher->arrays, consumer);
    FOR_EACH (Inst, variable, variables) {
        FOR_EACH_ID_OPERAND (use, consumer) {
            const Inst *array = NULL;
            Inst *index = handle_dynamic_index(use->def, variable, &array);
            if (index) {
                *length = dimension_length(array, switcher->assumed_length);
                return index;
            }
        }
    }
    return NULL;
}

static void note_array(Switcher *switcher, const Inst *consumer, Inst *variable) {
    Arena *scratch = switcher->module->scratch;
    if (!inst_map_get(&switcher->arrays, consumer))
        inst_map_set(&switcher->arrays, consumer, NEW(scratch, InstVector));
    InstVector *variables = inst_map_get(&switcher->arrays, consumer);
    PUSH(scratch, variables, variable);
}

// In the order of each block, so that popping them splits it from its end, which is linear.
static InstVector find_dynamic_consumers(Switcher *switcher, const InstVector *variables) {
    Module *module = switcher->module;
    InstMap is_listed = inst_map_create(module);
    BlockVector blocks = {0};
    FOR_EACH (Inst, variable, variables) {
        UseVector uses = descriptor_consumers(variable);
        FOR_EACH (Operand, use, &uses) {
            Block *block = use->user->block;
            if (!handle_dynamic_index(use->def, variable, NULL))
                continue;
            if (!inst_map_get(&is_listed, block->label))
                PUSH(module->scratch, &blocks, block);
            inst_map_set(&is_listed, block->label, block);
            note_array(switcher, use->user, variable);
        }
    }
    InstVector consumers = {0};
    FOR_EACH (Block, block, &blocks)
        FOR_EACH_INST (inst, block)
            if (inst_map_get(&switcher->arrays, inst))
                PUSH(module->scratch, &consumers, inst);
    return consumers;
}

// The consumers of one shape.
typedef struct Kin {
    uint64_t count;
    Function *outlined;
} Kin;

// NULL for a consumer that cannot leave its function.
static Kin *join_kin(Module *module, WordMap *by_shape, const Inst *consumer) {
    ConsumerShape shape;
    if (!consumer_shape(consumer, &shape))
        return NULL;
    void **place = word_map_at(module, by_shape, shape.key.items, shape.key.count);
    if (!*place)
        *place = NEW(module->scratch, Kin);
    Kin *kin = *place;
    kin->count++;
    return kin;
}

static void call_outlined(Switcher *switcher, Inst *consumer, Kin *kin) {
    // Taken anew, as an argument may be a consumer that has become a call.
    ConsumerShape shape;
    consumer_shape(consumer, &shape);
    if (!kin->outlined) {
        Inst *copy = consumer_outline(consumer, &shape);
        add_pending(switcher, copy, consumer);
        kin->outlined = inst_function(copy);
    }
    consumer_replace_by_call(consumer, &shape, kin->outlined);
}

static void plan_switches(Switcher *switcher, const InstVector *consumers) {
    Module *module = switcher->module;
    WordMap by_shape = {0};
    Kin **kin = NEW_ARRAY(module->scratch, Kin *, consumers->count);
    for (uint32_t at = 0; at < consumers->count; at++)
        kin[at] = join_kin(module, &by_shape, consumers->items[at]);
    for (uint32_t at = 0; at < consumers->count; at++) {
        Inst *consumer = consumers->items[at];
        uint32_t length = 0;
        next_dynamic_index(switcher, consumer, &length);
        if (kin[at] && (kin[at]->count - 1) * length > MAX_REPEATED_CASES)
            call_outlined(switcher, consumer, kin[at]);
        else
            PUSH(module->scratch, &switcher->pending, consumer);
    }
}

bool descriptor_arrays_switch(Module *module, const InstVector *variables,
                              uint32_t assumed_length) {
    ArenaMark mark = arena_mark(module->scratch);
    Switcher switcher = {module, assumed_length, inst_map_create(module), {0}};
    InstVector consumers = find_dynamic_consumers(&switcher, variables);
    plan_switches(&switcher, &consumers);
    while (switcher.pending.count) {
        Inst *consumer = POP(&switcher.pending);
        uint32_t length = 0;
        Inst *index = next_dynamic_index(&switcher, consumer, &length);
        if (index)
            switch_over(&switcher, consumer, index, length);
    }
    arena_release(module->scratch, mark);
    return consumers.count > 0;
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
    stable_sort(sorted, uses.count, sizeof *sorted, compare_uses);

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
