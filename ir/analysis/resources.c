#include "ir/analysis/resources.h"

#include "ir/core/annotations.h"

int compare_slots(const void *left, const void *right) {
    const Slot *a = left;
    const Slot *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

typedef struct Tenant {
    Slot slot;
    Inst *variable;
} Tenant;

static int compare_tenants(const void *left, const void *right) {
    const Tenant *a = left;
    const Tenant *b = right;
    int order = compare_slots(&a->slot, &b->slot);
    return order ? order
                 : (a->variable->index > b->variable->index) -
                       (a->variable->index < b->variable->index);
}

// Each slot is looked up once, not at every comparison.
void sort_variables_by_slot(InstVector *variables) {
    VECTOR(Tenant) tenants = {0};
    FOR_EACH (Inst, variable, variables)
        PUSH(inst_module(variable)->scratch, &tenants, (Tenant){variable_slot(variable), variable});
    SORT(&tenants, compare_tenants);
    for (uint32_t at = 0; at < tenants.count; at++)
        variables->items[at] = tenants.items[at].variable;
}

bool variable_has_slot(const Inst *variable) {
    return is_any_variable(variable) && has_decoration(variable, SpvDecorationBinding);
}

Slot variable_slot(const Inst *variable) {
    return (Slot){decoration_value(variable, SpvDecorationDescriptorSet, 0),
                  decoration_value(variable, SpvDecorationBinding, 0)};
}

bool variable_is_sampler(const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    return type && type_without_arrays(type)->op == SpvOpTypeSampler;
}

Inst *variable_image_type(const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassUniformConstant))
        return NULL;
    Inst *type = type_without_arrays(variable_store_type(variable));
    return type->op == SpvOpTypeImage ? type : NULL;
}

bool variable_is_storage_image(const Inst *variable) {
    const Inst *image = variable_image_type(variable);
    return image && literal(image, IMAGE_SAMPLED) == 2 &&
           literal(image, IMAGE_DIM) != SpvDimSubpassData;
}

uint32_t descriptor_depth(const Inst *variable) {
    uint32_t depth = 0;
    for (const Inst *type = pointer_pointee(variable); type && type_is_array(type); depth++)
        type = type_element(type, 0);
    return depth;
}

Inst *buffer_block_type(const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassUniform) &&
        !is_variable_in(variable, SpvStorageClassStorageBuffer))
        return NULL;
    Inst *type = type_without_arrays(variable_store_type(variable));
    return type->op == SpvOpTypeStruct ? type : NULL;
}

bool buffer_is_storage(const Inst *variable) {
    return is_variable_in(variable, SpvStorageClassStorageBuffer) ||
           has_decoration(buffer_block_type(variable), SpvDecorationBufferBlock);
}

static bool is_handle(const Inst *inst) {
    return inst->type && type_contains(inst->type, CONTAINS_HANDLE) &&
           !type_is_aggregate(inst->type);
}

static bool is_handle_load(const Inst *inst) {
    return inst->op == SpvOpLoad && is_handle(inst) &&
           pointer_storage_class(access_pointer(inst)) == SpvStorageClassUniformConstant;
}

// An OpImage of an OpSampledImage is none, so that steps never nest more than three deep.
bool is_descriptor_step(const Inst *inst) {
    if (inst->op == SpvOpImage)
        return is_handle_load(operand(inst, 0));
    return is_access_chain(inst) || is_handle_load(inst) || inst->op == SpvOpSampledImage ||
           inst->op == SpvOpImageTexelPointer;
}

static bool consumes_directly(const Operand *use) {
    const Inst *user = use->user;
    if (!use_is_direct_access(use) || (user->type && type_contains(user->type, CONTAINS_HANDLE)))
        return false;
    if (!type_is_pointer(use->def->type) || use->def->op == SpvOpImageTexelPointer)
        return true;
    PointerPath path = pointer_path(use->def);
    return path.count >= descriptor_depth(path.root);
}

Inst *descriptor_obstacle(const Inst *variable) {
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses)
        if (!consumes_directly(use))
            return use->user;
    return NULL;
}
