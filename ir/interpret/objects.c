// Decides where each variable lives, and gives it its first value.
#include "ir/interpret/machine.h"

#include "ir/core/annotations.h"

uint32_t reserve_cells(Machine *machine, uint32_t *total, uint32_t count) {
    if (count > MAX_CELLS - *total)
        machine_stop(machine, OUTCOME_UNSUPPORTED, "its values need too much memory");
    *total += count;
    return *total - count;
}

static const Inst *initializer_of(const Inst *variable) {
    return variable->op == SpvOpVariable ? variable_initializer(variable) : NULL;
}

static Residence residence_of(const Machine *machine, const Object *object) {
    switch (object->storage_class) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassInput:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassHitObjectAttributeNV: return IN_INVOCATION;
    case SpvStorageClassOutput:
        return stage_shares_outputs(machine->stage) ? IN_WORKGROUP : IN_INVOCATION;
    case SpvStorageClassWorkgroup:
        // Blocks in workgroup memory have explicit layouts, and all lie over the same bytes.
        return object->shape->block_count && !initializer_of(object->variable) ? IN_WORLD_BYTES
                                                                               : IN_WORKGROUP;
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return machine->stage == SpvExecutionModelTaskEXT || machine->links_inputs ? IN_WORKGROUP
                                                                                   : IN_WORLD_CELLS;
    case SpvStorageClassHitAttributeKHR:
        return machine->stage == SpvExecutionModelIntersectionKHR ? IN_INVOCATION : IN_WORLD_CELLS;
    case SpvStorageClassUniformConstant:
        if (initializer_of(object->variable))
            return IN_WORKGROUP;
        return type_contains(object->shape->type, CONTAINS_HANDLE) ? IN_DESCRIPTORS
                                                                   : IN_WORLD_CELLS;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR: return IN_WORLD_BYTES;
    default: return IN_WORLD_CELLS;
    }
}

static Address address_of(const Machine *machine, const Object *object) {
    const Inst *variable = object->variable;

    uint32_t binding = decoration_value(variable, SpvDecorationBinding, 0);
    if (object->residence == IN_DESCRIPTORS)
        return resource_address(machine, SPACE_IMAGE, variable);
    switch (object->storage_class) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer: return resource_address(machine, SPACE_BUFFER, variable);
    case SpvStorageClassPushConstant: return (Address){.space = SPACE_PUSH_CONSTANTS};
    case SpvStorageClassWorkgroup: return (Address){.space = SPACE_WORKGROUP};
    default:
        return (Address){SPACE_OTHER, object->storage_class,
                         decoration_value(variable, SpvDecorationLocation, binding),
                         2 * (uint64_t)decoration_value(variable, SpvDecorationOffset, 0)};
    }
}

static const Shape *stored_shape(Machine *machine, const Inst *variable) {
    const Shape *shape = variable->op == SpvOpVariable
                             ? pointee_shape(machine, variable)
                             : slot_of(machine, id_operand(machine, variable, 1))->shape;
    if (!shape || (variable->op != SpvOpVariable && variable->operand_count > 2))
        machine_refuse(machine, variable);
    return shape;
}

Cell object_create(Machine *machine, const Inst *variable) {
    Object object = {.variable = variable,
                     .shape = stored_shape(machine, variable),
                     .storage_class = (SpvStorageClass)literal(variable, 0)};
    if (object.storage_class == SpvStorageClassCrossWorkgroup)
        machine_refuse(machine, variable);
    object.residence = residence_of(machine, &object);
    uint32_t count = object.shape->cell_count;
    if (object.residence == IN_INVOCATION)
        object.first_cell = reserve_cells(machine, &machine->invocation_cell_count, count);
    else if (object.residence == IN_WORKGROUP)
        object.first_cell = reserve_cells(machine, &machine->workgroup_cell_count, count);
    else
        object.address = address_of(machine, &object);
    uint32_t index = machine->objects.count;
    PUSH(machine->arena, &machine->objects, object);
    if (object.storage_class == SpvStorageClassInput ||
        object.storage_class == SpvStorageClassOutput)
        interface_add(machine, index, object.storage_class == SpvStorageClassOutput);
    return (Cell){.object = index, .is_volatile = has_decoration(variable, SpvDecorationVolatile)};
}

uint32_t object_create_in_invocation(Machine *machine, const Inst *owner, const Shape *shape,
                                     uint32_t first_cell) {
    PUSH(machine->arena, &machine->objects,
         (Object){.variable = owner,
                  .shape = shape,
                  .residence = IN_INVOCATION,
                  .storage_class = SpvStorageClassPrivate,
                  .first_cell = first_cell});
    return machine->objects.count - 1;
}

Value object_value(Machine *machine, const Object *object) {
    Cell *cells =
        object->residence == IN_WORKGROUP ? machine->workgroup_cells : machine->invocation->cells;
    return (Value){cells + object->first_cell, object->shape};
}

void object_initialize(Machine *machine, const Object *object) {
    const Inst *initializer = initializer_of(object->variable);
    if (initializer)
        value_copy(machine, object_value(machine, object), value_of(machine, initializer));
    else
        value_fill(machine, object_value(machine, object), UNDEFINED_CELL);
}
