#include "passes/shared/handles.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"
#include "ir/host/host_changes.h"
#include "passes/shared/gradients.h"

bool descriptor_can_be_rewritten(const Inst *variable) {
    Module *module = inst_module(variable);
    const Inst *obstacle = descriptor_obstacle(variable);
    if (obstacle)
        module_warn(module, obstacle,
                    "%s is left as it is, as %s passes it on; --legalize-hlsl may remove that",
                    inst_describe(module, variable), opcode_name(obstacle->op));
    return !obstacle;
}

// Has an element of an array that was loaded whole be loaded on its own.
static void load_element(Inst *extract, Inst *array) {
    Builder builder = builder_before(extract);
    Inst *pointer = access_pointer(array);
    for (uint32_t at = EXTRACT_FIRST_INDEX; at < extract->operand_count; at++)
        pointer = build_access_chain(&builder, pointer,
                                     INSTS(constant_u32(builder.module, literal(extract, at))));
    inst_replace(extract, build_load(&builder, pointer));
    if (!array->uses)
        inst_remove(array);
}

static bool skip_detour(Inst *inst) {
    if (!inst->type || !type_contains(inst->type, CONTAINS_HANDLE) || !inst->operand_count)
        return false;
    Inst *source = operand(inst, 0);
    if (inst->op == SpvOpCopyObject && source->op == SpvOpSampledImage) {
        // It must stand in the block of its consumer, as the copy need not.
        InstVector users = inst_users(inst_module(inst)->scratch, inst);
        FOR_EACH (Inst, user, &users)
            if (user->block != source->block || user->op == SpvOpPhi || user->op == SpvOpSelect)
                return false;
    }
    if (inst->op == SpvOpCopyObject) {
        if (!inst_is_global(source))
            decorate_with_bits(source, inst->decorated & DECORATED_NON_UNIFORM);
        inst_replace(inst, source);
    } else if (inst->op == SpvOpImage && source->op == SpvOpSampledImage &&
               operand(source, 0)->type == inst->type) {
        inst_replace(inst, operand(source, 0));
    } else if (inst->op == SpvOpCompositeExtract && source->op == SpvOpLoad &&
               pointer_storage_class(access_pointer(source)) == SpvStorageClassUniformConstant) {
        load_element(inst, source);
    } else {
        return false;
    }
    return true;
}

static bool is_loaded_descriptor(const Inst *value) {
    return value->op == SpvOpLoad && type_contains(value->type, CONTAINS_HANDLE) &&
           pointer_storage_class(access_pointer(value)) == SpvStorageClassUniformConstant;
}

// Passes a pointer for a parameter to which every call passes a loaded descriptor.
static bool pass_by_pointer(Inst *parameter, uint32_t index, const InstVector *calls) {
    FOR_EACH (Inst, call, calls)
        if (!is_loaded_descriptor(call_argument(call, index)))
            return false;
    FOR_EACH (Inst, call, calls) {
        Inst *load = call_argument(call, index);
        inst_set_operand(call, index + 1, access_pointer(load));
        if (!load->uses)
            inst_remove(load);
    }
    Builder builder = builder_at_start(inst_function(parameter)->first);
    Inst *load = BUILD(&builder, SpvOpLoad, parameter->type, parameter);
    FOR_EACH_USE (use, parameter)
        if (use->user != load)
            use_set(use, load);
    parameter->type = type_pointer(builder.module, SpvStorageClassUniformConstant, load->type);
    return true;
}

static bool expose_in(Function *function) {
    bool changed = false;
    InstVector calls = function_calls_to(function);
    if (calls.count && function->first && function_is_internal(function)) {
        uint32_t index = 0;
        FOR_EACH_PARAMETER (parameter, function)
            changed |= pass_by_pointer(parameter, index++, &calls);
        if (changed)
            function_update_type(function, function_return_type(function));
    }
    FOR_EACH_FUNCTION_INST (inst, function)
        changed |= skip_detour(inst);
    return changed;
}

static bool any_has_obstacle(const InstVector *variables) {
    FOR_EACH (Inst, variable, variables)
        if (descriptor_obstacle(variable))
            return true;
    return false;
}

bool expose_descriptors(Module *module, const InstVector *variables) {
    bool changed = false;
    if (any_has_obstacle(variables))
        for (FunctionVector functions = functions_bottom_up(module); functions.count;)
            changed |= expose_in(POP(&functions));
    return expose_accesses(module, variables) || changed;
}

ImageForm image_form(const Inst *image_type) {
    return (ImageForm){operand(image_type, IMAGE_SAMPLED_TYPE), literal(image_type, IMAGE_DIM),
                       literal(image_type, IMAGE_DEPTH),        literal(image_type, IMAGE_ARRAYED),
                       literal(image_type, IMAGE_MULTISAMPLED), literal(image_type, IMAGE_SAMPLED),
                       literal(image_type, IMAGE_FORMAT)};
}

Inst *type_image(ImageForm form) {
    return type_shared(inst_module(form.texel), SpvOpTypeImage,
                       WORDS(ID(form.texel), LITERAL(form.dim), LITERAL(form.depth),
                             LITERAL(form.arrayed), LITERAL(form.multisampled),
                             LITERAL(form.sampled), LITERAL(form.format)));
}

static Inst *with_element(Module *module, const Inst *type, Inst *element) {
    if (!type_is_array(type))
        return element;
    Inst *inner = with_element(module, type_element(type, 0), element);
    return type->op == SpvOpTypeArray ? type_array(module, inner, array_length(type))
                                      : type_new_array(module, inner, NULL, 0);
}

void descriptor_set_element_type(Inst *variable, Inst *element) {
    Module *module = inst_module(variable);
    Inst *type = with_element(module, variable_store_type(variable), element);
    variable->type = type_pointer(module, pointer_storage_class(variable), type);
}

Inst *descriptor_twin_create(Inst *variable, Inst *element, const char *name_suffix) {
    Module *module = inst_module(variable);
    Inst *twin = global_variable_create(module, pointer_storage_class(variable),
                                        variable_store_type(variable));
    descriptor_set_element_type(twin, element);
    annotations_copy_all(module, variable, twin);
    if (inst_name(variable))
        set_name(twin, arena_format(module->scratch, "%s_%s", inst_name(variable), name_suffix));
    resource_origin_inherit(twin, variable);
    return twin;
}

void descriptor_retype(Inst *variable, Inst *element) {
    UseVector uses = descriptor_consumers(variable);
    descriptor_set_element_type(variable, element);
    FOR_EACH (Operand, use, &uses) {
        Builder builder = builder_before(use->user);
        consumer_set_handle(use, build_handle_copy(&builder, use->def, (HandleEdit){0}));
    }
    remove_unused_steps(variable);
}

// Steps

static uint32_t picking_index_count(PointerPath path) {
    bool is_descriptor = variable_has_slot(path.root);
    uint32_t depth = is_descriptor ? descriptor_depth(path.root) : 0;
    return depth < path.count ? depth : path.count;
}

Inst *handle_dynamic_index(Inst *value, const Inst *variable, const Inst **array) {
    if (!is_descriptor_step(value))
        return NULL;
    if (!is_access_chain(value)) {
        Inst *index = handle_dynamic_index(operand(value, 0), variable, array);
        return index || value->op != SpvOpSampledImage
                   ? index
                   : handle_dynamic_index(operand(value, 1), variable, array);
    }
    PointerPath path = pointer_path(value);
    const Inst *type = pointer_pointee(path.root);
    uint32_t count = !variable || path.root == variable ? picking_index_count(path) : 0;
    for (uint32_t at = 0; at < count; at++, type = type_element(type, 0)) {
        if (is_constant(path.indices[at]))
            continue;
        if (array)
            *array = type;
        return path.indices[at];
    }
    return NULL;
}

static Inst *build_step_copy(Builder *builder, Inst *step, HandleEdit edit) {
    if (is_access_chain(step)) {
        PointerPath path = pointer_path(step);
        for (uint32_t at = picking_index_count(path); at-- > 0;)
            if (path.indices[at] == edit.from)
                path.indices[at] = edit.to;
        Inst *root = path.root == edit.from ? edit.to : path.root;
        return build_access_chain(builder, root, path.indices, path.count);
    }
    Inst *source = build_handle_copy(builder, operand(step, 0), edit);
    switch (step->op) {
    case SpvOpLoad: return build_load(builder, source);
    case SpvOpImage: return BUILD(builder, SpvOpImage, operand(source->type, 0), source);
    case SpvOpImageTexelPointer:
        return BUILD(builder, step->op, step->type, source, operand(step, 1), operand(step, 2));
    default: {
        Inst *sampler = build_handle_copy(builder, operand(step, 1), edit);
        Inst *type = type_shared(builder->module, SpvOpTypeSampledImage, WORDS(ID(source->type)));
        return BUILD(builder, SpvOpSampledImage, type, source, sampler);
    }
    }
}

Inst *build_handle_copy(Builder *builder, Inst *value, HandleEdit edit) {
    if (!is_descriptor_step(value))
        return value == edit.from && value->op == SpvOpVariable ? edit.to : value;
    Inst *copy = build_step_copy(builder, value, edit);
    if (!is_descriptor_step(copy))
        return copy;
    bool non_uniform = value->decorated & DECORATED_NON_UNIFORM;
    if (non_uniform && handle_dynamic_index(copy, NULL, NULL))
        decorate(copy, SpvDecorationNonUniform);
    decorate_with_bits(copy, value->decorated & DECORATED_RELAXED);
    return copy;
}

static void remove_if_unused(Inst *value) {
    while (!inst_is_removed(value) && !value->uses && is_descriptor_step(value)) {
        Inst *source = operand(value, 0);
        Inst *sampler = value->op == SpvOpSampledImage ? operand(value, 1) : NULL;
        inst_remove(value);
        if (sampler)
            remove_if_unused(sampler);
        value = source;
    }
}

void consumer_set_handle(Operand *use, Inst *handle) {
    Inst *old = use->def;
    use_set(use, handle);
    remove_if_unused(old);
}

void consumer_remove(Inst *consumer) {
    InstVector operands = {0};
    FOR_EACH_ID_OPERAND (use, consumer)
        PUSH(inst_module(consumer)->scratch, &operands, use->def);
    inst_remove(consumer);
    FOR_EACH (Inst, value, &operands)
        remove_if_unused(value);
}

void remove_unused_steps(Inst *variable) {
    for (InstVector steps = derived_values(variable, is_descriptor_step); steps.count > 1;)
        remove_if_unused(POP(&steps));
}

// A read may give fewer than the four components that a fetch must.
void replace_read_by_fetch(Inst *read, Inst *coordinate) {
    Builder builder = builder_before(read);
    Module *module = builder.module;
    Inst *type = type_vector(module, type_scalar(read->type), 4);
    Inst *texel = BUILD(&builder, SpvOpImageFetch, type, operand(read, IMAGE_OP_IMAGE), coordinate);
    ImageOperands old = image_operands(read);
    Inst *level = old.sample || old.lod ? old.lod : constant_i32(module, 0);
    uint32_t extension = SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask;
    set_image_operands(
        texel, (ImageOperands){.lod = level, .sample = old.sample, .flags = old.flags & extension});
    decorate_with_bits(texel, read->decorated & DECORATED_RELAXED);
    inst_replace(read, build_first_lanes(&builder, texel, type_lane_count(read->type)));
}
