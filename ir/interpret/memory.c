// Pointers, loads and stores. An index out of bounds makes an undefined pointer. A load through
// one gives an undefined value, and a store through one ends the run.
#include "ir/interpret/machine.h"

#include "ir/core/annotations.h"
#include "ir/core/memory_operands.h"

enum { BYTES_PER_CELL = 8, MAX_DESCRIPTOR_INDEX = 1 << 19, MAX_RUNTIME_INDEX = INT32_MAX };

// Each new place in the world costs much, so that the limit on steps bounds memory too.
enum { STEPS_PER_ACCESS = 6, STEPS_PER_GRANULE = 24 };

// A handle's bits are its set, its binding and its index in an array.
enum { HANDLE_BINDING = 20, HANDLE_SET = 52 };

static Cell handle_at(const Object *object, uint64_t element) {
    Address address = object->address;
    element += address.offset >> ELEMENT_SHIFT;
    uint64_t bits = (uint64_t)address.major << HANDLE_SET |
                    (uint64_t)address.minor << HANDLE_BINDING |
                    (element & width_mask(HANDLE_BINDING));
    return (Cell){.bits = bits, .object = (uint32_t)hash_with(0, bits)};
}

Address handle_address(Cell handle) {
    return (Address){SPACE_IMAGE, (uint32_t)(handle.bits >> HANDLE_SET),
                     (uint32_t)(handle.bits >> HANDLE_BINDING), handle.bits << ELEMENT_SHIFT};
}

Cell pointer_operand(Machine *machine, const Inst *inst, uint32_t index) {
    Value value = operand_value(machine, inst, index);
    if (!type_is_pointer(value.shape->type))
        machine_refuse(machine, inst);
    Cell pointer = value.cells[0];
    if (value.shape->leaf.kind == LEAF_ADDRESS)
        pointer.object = OBJECT_PHYSICAL;
    else if (pointer.object >= machine->objects.count)
        pointer.object = OBJECT_NONE;
    return pointer;
}

static const Object *object_of(const Machine *machine, Cell pointer) {
    return &machine->objects.items[pointer.object];
}

Address pointer_address(const Machine *machine, Cell pointer) {
    const Object *object = object_of(machine, pointer);
    Address address = object->address;
    address.offset +=
        object->residence == IN_WORLD_CELLS ? pointer.bits * BYTES_PER_CELL : pointer.bits;
    return address;
}

static uint64_t byte_stride(const Object *object, Cell pointer, const Shape *shape) {
    switch (shape->type->op) {
    case SpvOpTypeVector: return pointer.row_major ? pointer.detail : shape->stride;
    case SpvOpTypeMatrix:
        if (pointer.row_major)
            return shape->element->stride;
        return pointer.detail ? pointer.detail : shape->stride;
    default:
        if (shape->block_count && object->address.space == SPACE_BUFFER)
            return (uint64_t)shape->element->block_count << ELEMENT_SHIFT;
        return shape->stride;
    }
}

Cell pointer_to_part(const Machine *machine, Cell pointer, const Shape *shape, uint32_t index) {
    const Object *object = object_of(machine, pointer);
    pointer.is_volatile |= shape->members && shape->members[index].is_volatile;
    if (object->residence != IN_WORLD_BYTES) {
        pointer.bits += shape_part_cell(shape, index);
    } else if (shape->members) {
        pointer.bits += shape->members[index].offset;
        pointer.detail = shape->members[index].matrix_stride & MAX_DETAIL;
        pointer.row_major = shape->members[index].row_major;
    } else {
        pointer.bits += index * byte_stride(object, pointer, shape);
    }
    return pointer;
}

uint64_t runtime_length(Machine *machine, Cell pointer, const Shape *shape) {
    const Object *object = object_of(machine, pointer);
    if (object->residence == IN_DESCRIPTORS || (shape->block_count && pointer.bits == 0)) {
        uint32_t assumed = resource_assumed_length(machine, object->address);
        return assumed ? assumed : MAX_DESCRIPTOR_INDEX;
    }
    if (object->address.space != SPACE_BUFFER || !shape->stride)
        return MAX_RUNTIME_INDEX;
    Address array = pointer_address(machine, pointer);
    uint64_t size = world_buffer_size(machine->launch.world, machine->side, array, shape->stride);
    uint64_t offset = array.offset & OFFSET_MASK;
    uint64_t length = size > offset ? (size - offset) / shape->stride : 0;
    return length < MAX_RUNTIME_INDEX ? length : MAX_RUNTIME_INDEX;
}

static uint64_t signed_operand(Machine *machine, const Inst *inst, uint32_t at, Cell *pointer,
                               uint32_t *sources) {
    Value value = operand_value(machine, inst, at);
    Cell index = value_lane(value, 0);
    pointer->undefined |= index.undefined;
    *sources = index.sources;
    return (uint64_t)int_from_bits(index.bits, value.shape->leaf.width);
}

// How far apart the elements are that OpPtrAccessChain steps over.
static uint64_t element_stride(const Machine *machine, const Inst *base, Cell pointer,
                               const Shape *shape) {
    const Object *object = object_of(machine, pointer);
    if (object->residence != IN_WORLD_BYTES)
        return shape->cell_count;
    if (shape->block_count && object->address.space == SPACE_BUFFER)
        return (uint64_t)shape->block_count << ELEMENT_SHIFT;
    uint32_t stride = decoration_value(base->type, SpvDecorationArrayStride, 0);
    return stride ? stride : shape->size;
}

// A step within a buffer may not leave it.
static Cell stepped(Machine *machine, Cell pointer, uint64_t count, uint64_t stride) {
    Address from = pointer_address(machine, pointer);
    pointer.bits += count * stride;
    if (from.space == SPACE_BUFFER && object_of(machine, pointer)->residence == IN_WORLD_BYTES &&
        stride && stride <= OFFSET_MASK)
        pointer.undefined |=
            count + INT32_MAX > UINT32_MAX ||
            (from.offset & OFFSET_MASK) + count * stride >=
                world_buffer_size(machine->launch.world, machine->side, from, stride);
    return pointer;
}

static void access_chain(Machine *machine, const Inst *inst, bool is_untyped, bool has_element) {
    uint32_t next = is_untyped, sources = 0;
    const Inst *base = id_operand(machine, inst, next);
    Cell pointer = pointer_operand(machine, inst, next++);
    const Shape *shape = is_untyped ? slot_of(machine, id_operand(machine, inst, 0))->shape
                                    : pointee_shape(machine, base);
    if (!shape)
        machine_refuse(machine, inst);
    if (has_element) {
        uint64_t element = signed_operand(machine, inst, next++, &pointer, &sources);
        pointer = stepped(machine, pointer, element, element_stride(machine, base, pointer, shape));
    }
    for (; next < inst->operand_count && !pointer.undefined; next++) {
        if (shape->is_leaf)
            machine_refuse(machine, inst);
        uint64_t index = signed_operand(machine, inst, next, &pointer, &sources);
        bool is_runtime = shape->type->op == SpvOpTypeRuntimeArray;
        if (index >= (is_runtime ? runtime_length(machine, pointer, shape) : shape->length)) {
            note_trouble(machine, sources | shape->sources);
            pointer.undefined = true;
            break;
        }
        pointer = pointer_to_part(machine, pointer, shape, (uint32_t)index);
        shape = shape_part(shape, (uint32_t)index);
    }
    value_fill(machine, value_of(machine, inst), pointer);
}

void access_world(Machine *machine, Address address, Leaf leaf, Cell *cell, bool stores,
                  bool is_volatile) {
    World *world = machine->launch.world;
    if (stores && machine->invocation->is_helper)
        return;
    uint32_t known = world->granules.count;
    if (stores)
        world_write(world, machine->side, address, leaf, *cell);
    else
        *cell = world_read(world, machine->side, address, leaf);
    machine_spend(machine, STEPS_PER_ACCESS + (world->granules.count - known) * STEPS_PER_GRANULE);
    if (address.space == SPACE_PUSH_CONSTANTS || machine->invocation->is_helper)
        return;
    // Narrower accesses and atomics change in number when a buffer becomes words.
    bool is_countable = leaf.width >= 32 && !inst_has(machine->inst, TRAIT_ATOMIC);
    for (uint32_t bit = 0; bit < leaf.width; bit += 32, address.offset += 4) {
        touch(machine, &world_granule(world, address)->touches[address.offset / 4 % 2], stores,
              address.space == SPACE_IMAGE ? "an image" : "a buffer");
        note_volatility(machine, address, stores, is_volatile && is_countable);
    }
}

void note_store(Machine *machine, Value value) {
    Way *ways = machine->trace->ways[machine->inst->index];
    for (uint32_t i = 0; i < value.shape->cell_count && !machine->invocation->is_helper; i++) {
        if (value.cells[i].undefined)
            continue;
        ways[STORED_DEFINED].taken_in = machine->trace->trial;
        if (value.cells[i].bits)
            ways[STORED_NONZERO].taken_in = machine->trace->trial;
    }
}

static void transfer_leaf(Machine *machine, Cell pointer, Value value, bool stores) {
    const Object *object = object_of(machine, pointer);
    Leaf leaf = value.shape->leaf;
    if (object->residence == IN_DESCRIPTORS && leaf.kind == LEAF_HANDLE) {
        if (stores)
            return;
        *value.cells = handle_at(object, pointer.bits);
        value.cells->is_volatile = pointer.is_volatile;
    } else if (leaf.kind == LEAF_POINTER || leaf.kind == LEAF_HANDLE) {
        machine_stop(machine, OUTCOME_UNSUPPORTED, "it keeps a pointer or a handle in a buffer");
    } else {
        access_world(machine, pointer_address(machine, pointer), leaf, value.cells, stores,
                     pointer.is_volatile);
    }
}

static void transfer(Machine *machine, Cell pointer, Value value, bool stores) {
    machine_spend(machine, 1);
    if (value.shape->is_leaf)
        transfer_leaf(machine, pointer, value, stores);
    for (uint32_t i = 0; i < value.shape->length && value.shape->cell_count; i++)
        transfer(machine, pointer_to_part(machine, pointer, value.shape, i), value_part(value, i),
                 stores);
}

static bool is_made_of_cells(const Object *object) {
    return object->residence == IN_INVOCATION || object->residence == IN_WORKGROUP;
}

static bool may_access(const Machine *machine, Cell pointer, const Shape *shape) {
    const Object *object = object_of(machine, pointer);
    if (pointer.undefined || pointer.object == OBJECT_NONE)
        return false;
    if (!is_made_of_cells(object))
        return true;
    return pointer.bits <= object->shape->cell_count &&
           shape->cell_count <= object->shape->cell_count - pointer.bits;
}

static Value pointed_cells(Machine *machine, Cell pointer, const Shape *shape, bool stores) {
    const Object *object = object_of(machine, pointer);
    if (object->storage_class == SpvStorageClassWorkgroup) {
        machine_spend(machine, 1 + shape->cell_count);
        machine->conduct.volatile_workgroup_loads += pointer.is_volatile && !stores;
        for (uint32_t i = 0; i < shape->cell_count; i++)
            touch(machine, &machine->workgroup_touches[object->first_cell + pointer.bits + i],
                  stores, "workgroup memory");
    }
    return (Value){object_value(machine, object).cells + pointer.bits, shape};
}

void memory_load(Machine *machine, Cell pointer, Value to) {
    if (!may_access(machine, pointer, to.shape))
        value_fill(machine, to, UNDEFINED_CELL);
    else if (is_made_of_cells(object_of(machine, pointer)))
        value_copy(machine, to, pointed_cells(machine, pointer, to.shape, false));
    else
        transfer(machine, pointer, to, false);
}

void memory_store(Machine *machine, Cell pointer, Value from) {
    if (!may_access(machine, pointer, from.shape))
        machine_stop(machine, OUTCOME_UNDEFINED,
                     "it stores out of bounds or through an undefined pointer");
    note_store(machine, from);
    if (is_made_of_cells(object_of(machine, pointer)))
        value_copy(machine, pointed_cells(machine, pointer, from.shape, true), from);
    else
        transfer(machine, pointer, from, true);
}

static Cell with_volatility(Cell pointer, uint32_t access_mask) {
    pointer.is_volatile |= (access_mask & SpvMemoryAccessVolatileMask) != 0;
    return pointer;
}

static void copy_memory(Machine *machine, const Inst *inst) {
    const Shape *target = pointee_shape(machine, id_operand(machine, inst, 0));
    const Shape *source = pointee_shape(machine, id_operand(machine, inst, 1));
    if (!target || !source || target->cell_count != source->cell_count)
        machine_refuse(machine, inst);
    Cell *cells = machine_spare_cells(machine, source);
    MemoryOperands for_target, for_source;
    copy_operands(inst, &for_target, &for_source);
    memory_load(machine,
                with_volatility(pointer_operand(machine, inst, COPY_SOURCE), for_source.mask),
                (Value){cells, source});
    memory_store(machine,
                 with_volatility(pointer_operand(machine, inst, COPY_TARGET), for_target.mask),
                 (Value){cells, target});
}

static void query_array_length(Machine *machine, const Inst *inst) {
    bool is_untyped = inst->op != SpvOpArrayLength;
    const Inst *first = id_operand(machine, inst, 0);
    const Shape *shape =
        is_untyped ? slot_of(machine, first)->shape : pointee_shape(machine, first);
    Cell pointer = pointer_operand(machine, inst, is_untyped);
    uint32_t member = literal(inst, 1 + is_untyped);
    if (!shape || !shape->members || member >= shape->length)
        machine_refuse(machine, inst);
    uint64_t length = runtime_length(machine, pointer_to_part(machine, pointer, shape, member),
                                     shape_part(shape, member));
    value_fill(machine, value_of(machine, inst),
               (Cell){.bits = length, .undefined = pointer.undefined});
}

static void compare_pointers(Machine *machine, const Inst *inst) {
    Cell a = pointer_operand(machine, inst, 0);
    Cell b = pointer_operand(machine, inst, 1);
    Cell result = {.bits =
                       (a.object == b.object && a.bits == b.bits) == (inst->op == SpvOpPtrEqual),
                   .undefined = a.undefined || b.undefined};
    if (inst->op == SpvOpPtrDiff) {
        const Shape *shape = pointee_shape(machine, operand(inst, 0));
        uint64_t stride = shape ? element_stride(machine, operand(inst, 0), a, shape) : 0;
        if (!stride || stride > INT64_MAX)
            machine_refuse(machine, inst);
        result.bits = (uint64_t)(int_from_bits(a.bits - b.bits, 64) / (int64_t)stride);
        result.undefined |= a.object != b.object;
    }
    value_fill(machine, value_of(machine, inst), result);
}

bool execute_memory(Machine *machine, const Inst *inst) {
    switch (inst->op) {
    case SpvOpLoad:
        memory_load(machine, with_volatility(pointer_operand(machine, inst, 0), access_mask(inst)),
                    value_of(machine, inst));
        break;
    case SpvOpStore:
        memory_store(machine, with_volatility(pointer_operand(machine, inst, 0), access_mask(inst)),
                     operand_value(machine, inst, 1));
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: access_chain(machine, inst, false, false); break;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: access_chain(machine, inst, false, true); break;
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR: access_chain(machine, inst, true, false); break;
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR: access_chain(machine, inst, true, true); break;
    case SpvOpVariable:
        object_initialize(machine, object_of(machine, value_of(machine, inst).cells[0]));
        break;
    case SpvOpCopyMemory: copy_memory(machine, inst); break;
    case SpvOpUntypedArrayLengthKHR:
    case SpvOpArrayLength: query_array_length(machine, inst); break;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff: compare_pointers(machine, inst); break;
    case SpvOpCopyMemorySized: machine_refuse(machine, inst);
    default: return false;
    }
    return true;
}
