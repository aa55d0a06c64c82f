// Tensor layouts and views, and the loads and stores of cooperative matrices that go by them.
#include "ir/interpret/machine.h"

enum { MAX_DIMENSIONS = 5 };

// Where each field starts among the cells of a layout or a view.
enum {
    DIMENSION = 0,
    STRIDE = MAX_DIMENSIONS,
    OFFSET = 2 * MAX_DIMENSIONS,
    SPAN = 3 * MAX_DIMENSIONS,
    BLOCK_SIZE = 4 * MAX_DIMENSIONS,
    CLAMP_VALUE = 5 * MAX_DIMENSIONS,
    CLIP = OFFSET, // of a view: an offset and a span for rows, then for columns
};

_Static_assert(CLAMP_VALUE + 1 == TENSOR_CELLS, "a layout has room for its fields");

typedef enum Clamp {
    CLAMP_UNDEFINED,
    CLAMP_CONSTANT,
    CLAMP_TO_EDGE,
    CLAMP_REPEAT,
    CLAMP_MIRROR
} Clamp;

enum { WITH_VIEW = 1, WITH_DECODER = 2 };

typedef struct Tensor {
    const Inst *type;
    uint32_t rank;
    uint32_t fields[TENSOR_CELLS];
    uint32_t sources;
    bool undefined;
} Tensor;

static uint32_t type_parameter(Machine *machine, const Tensor *tensor, uint32_t index) {
    return (uint32_t)operand_scalar(machine, tensor->type, index).bits;
}

static Tensor tensor_of(Machine *machine, const Inst *inst) {
    Value value = value_of(machine, inst);
    Tensor tensor = {.type = inst->type};
    if (inst->type->op != SpvOpTypeTensorLayoutNV && inst->type->op != SpvOpTypeTensorViewNV)
        machine_refuse(machine, inst);
    tensor.rank = type_parameter(machine, &tensor, 0);
    if (!tensor.rank || tensor.rank > MAX_DIMENSIONS)
        machine_refuse(machine, inst);
    for (uint32_t i = 0; i < TENSOR_CELLS; i++) {
        tensor.fields[i] = (uint32_t)value.cells[i].bits;
        tensor.sources |= value.cells[i].sources;
        tensor.undefined |= value.cells[i].undefined;
    }
    return tensor;
}

static uint32_t argument(Machine *machine, const Inst *inst, uint32_t index, Tensor *tensor) {
    Cell cell = operand_scalar(machine, inst, 1 + index);
    tensor->sources |= cell.sources;
    tensor->undefined |= cell.undefined;
    return (uint32_t)cell.bits;
}

static void set_fields(Machine *machine, const Inst *inst, Tensor *tensor, uint32_t first,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        tensor->fields[first + i] = argument(machine, inst, i, tensor);
}

static void set_dimensions(Machine *machine, const Inst *inst, Tensor *tensor) {
    bool is_layout = tensor->type->op == SpvOpTypeTensorLayoutNV;
    uint32_t *fields = tensor->fields;
    set_fields(machine, inst, tensor, DIMENSION, tensor->rank);
    uint32_t stride = 1;
    for (uint32_t i = tensor->rank; i-- > 0;) {
        uint32_t block = is_layout && fields[BLOCK_SIZE + i] ? fields[BLOCK_SIZE + i] : 1;
        fields[STRIDE + i] = stride;
        stride *= (uint32_t)(round_up(fields[DIMENSION + i], block) / block);
        if (is_layout) {
            fields[OFFSET + i] = 0;
            fields[SPAN + i] = fields[DIMENSION + i];
        }
    }
}

static Tensor tensor_create(Machine *machine, const Inst *inst) {
    Tensor tensor = {.type = tensor_of(machine, inst).type};
    for (uint32_t i = 0; i < MAX_DIMENSIONS; i++)
        tensor.fields[BLOCK_SIZE + i] = 1;
    if (inst->op == SpvOpCreateTensorViewNV)
        tensor.fields[CLIP + 1] = tensor.fields[CLIP + 3] = UINT32_MAX;
    return tensor;
}

static Tensor tensor_edit(Machine *machine, const Inst *inst) {
    Tensor tensor = tensor_of(machine, id_operand(machine, inst, 0));
    switch (inst->op) {
    case SpvOpTensorLayoutSetDimensionNV:
    case SpvOpTensorViewSetDimensionNV: set_dimensions(machine, inst, &tensor); break;
    case SpvOpTensorLayoutSetBlockSizeNV:
        set_fields(machine, inst, &tensor, BLOCK_SIZE, tensor.rank);
        break;
    case SpvOpTensorLayoutSetClampValueNV:
        set_fields(machine, inst, &tensor, CLAMP_VALUE, 1);
        break;
    case SpvOpTensorViewSetClipNV: set_fields(machine, inst, &tensor, CLIP, 4); break;
    case SpvOpTensorLayoutSliceNV:
        for (uint32_t i = 0; i < tensor.rank; i++) {
            tensor.fields[OFFSET + i] += argument(machine, inst, 2 * i, &tensor);
            tensor.fields[SPAN + i] = argument(machine, inst, 2 * i + 1, &tensor);
        }
        break;
    default: set_fields(machine, inst, &tensor, STRIDE, tensor.rank);
    }
    return tensor;
}

// Addressing

typedef struct Access {
    Machine *machine;
    Tensor layout, view; // the view has no type if there is none
    const Inst *decoder;
} Access;

typedef enum Spot { SPOT_INSIDE, SPOT_CLIPPED, SPOT_OUTSIDE, SPOT_UNDEFINED } Spot;

typedef struct Place {
    uint32_t index; // of the element or the block
    Cell block[MAX_DIMENSIONS], within[MAX_DIMENSIONS];
} Place;

static Spot apply_view(const Access *access, const uint32_t position[2], uint32_t columns,
                       uint32_t *index) {
    const Tensor *view = &access->view;
    const uint32_t *clip = &view->fields[CLIP];
    if (position[0] - clip[0] >= clip[1] || position[1] - clip[2] >= clip[3] ||
        position[0] < clip[0] || position[1] < clip[2])
        return SPOT_CLIPPED;
    uint32_t rest =
        (position[0] - clip[0]) * (columns < clip[3] ? columns : clip[3]) + position[1] - clip[2];
    bool has_dimensions = type_parameter(access->machine, view, 1);
    const uint32_t *sizes =
        has_dimensions ? &view->fields[DIMENSION] : &access->layout.fields[SPAN];
    *index = 0;
    for (uint32_t i = view->rank; i-- > 0;) {
        uint32_t axis = type_parameter(access->machine, view, 2 + i);
        if (axis >= view->rank || !sizes[axis])
            return SPOT_UNDEFINED;
        uint32_t stride = has_dimensions ? view->fields[STRIDE + axis] : 1;
        for (uint32_t later = axis + 1; !has_dimensions && later < view->rank; later++)
            stride *= sizes[later];
        *index += rest % sizes[axis] * stride;
        rest /= sizes[axis];
    }
    return SPOT_INSIDE;
}

static int64_t clamped(Clamp mode, int64_t at, int64_t size) {
    if (mode == CLAMP_TO_EDGE || size == 1)
        return at < 0 ? 0 : size - 1;
    int64_t period = mode == CLAMP_REPEAT ? size : 2 * size - 2;
    at = (at % period + period) % period;
    return at < size ? at : period - at;
}

static Spot apply_layout(const Access *access, uint32_t rest, bool stores, Place *place) {
    const uint32_t *fields = access->layout.fields;
    Clamp mode = (Clamp)type_parameter(access->machine, &access->layout, 1);
    place->index = 0;
    for (uint32_t i = access->layout.rank; i-- > 0;) {
        if (!fields[SPAN + i] || !fields[BLOCK_SIZE + i])
            return SPOT_UNDEFINED;
        int64_t at = int_from_bits(rest % fields[SPAN + i] + fields[OFFSET + i], 32);
        rest /= fields[SPAN + i];
        if (at < 0 || at >= fields[DIMENSION + i]) {
            if (mode == CLAMP_UNDEFINED || stores || mode == CLAMP_CONSTANT ||
                !fields[DIMENSION + i])
                return mode == CLAMP_UNDEFINED ? SPOT_UNDEFINED : SPOT_OUTSIDE;
            at = clamped(mode, at, fields[DIMENSION + i]);
        }
        place->block[i] = (Cell){.bits = (uint64_t)at / fields[BLOCK_SIZE + i]};
        place->within[i] = (Cell){.bits = (uint64_t)at % fields[BLOCK_SIZE + i]};
        place->index += (uint32_t)place->block[i].bits * fields[STRIDE + i];
    }
    return SPOT_INSIDE;
}

// The decoder takes an address, so each buffer has a twin in physical memory, which is only read.
static Cell decode(const Access *access, const Inst *inst, Place *place) {
    Machine *machine = access->machine;
    const Inst *parameter = access->decoder->op == SpvOpFunction
                                ? inst_function(access->decoder)->signature.first
                                : NULL;
    const Shape *block = parameter && parameter->next ? pointee_shape(machine, parameter) : NULL;
    const Shape *coordinates = block ? value_of(machine, parameter->next).shape : NULL;
    if (!block || coordinates->cell_count > MAX_DIMENSIONS)
        machine_refuse(machine, inst);
    Cell pointer = pointer_operand(machine, inst, 0);
    Address buffer = pointer_address(machine, pointer);
    pointer.bits = (hash_with(buffer.major, buffer.minor) << ELEMENT_SHIFT) + buffer.offset +
                   place->index * block->size;
    const Value arguments[] = {{&pointer, value_of(machine, parameter).shape},
                               {place->block, coordinates},
                               {place->within, coordinates}};
    return machine->call_back(machine, access->decoder, arguments, COUNT_OF(arguments));
}

static Access access_of(Machine *machine, const Inst *inst) {
    Access access = {.machine = machine,
                     .layout = tensor_of(machine, id_operand(machine, inst, 2))};
    uint32_t at = literal(inst, 3) & SpvMemoryAccessAlignedMask ? 5 : 4;
    while (at < inst->operand_count && operand(inst, at))
        at++;
    uint32_t mask = at < inst->operand_count ? literal(inst, at++) : 0;
    if (mask & WITH_VIEW)
        access.view = tensor_of(machine, id_operand(machine, inst, at++));
    if (mask & WITH_DECODER)
        access.decoder = id_operand(machine, inst, at);
    return access;
}

static void transfer_element(const Access *access, const Inst *inst, Value matrix,
                             uint32_t element) {
    Machine *machine = access->machine;
    bool stores = !inst->type;
    uint32_t position[2];
    if (!matrix_position(machine, matrix.shape, element, position))
        return;
    Place place = {.index = position[0] * matrix.shape->matrix_columns + position[1]};
    Spot spot = access->layout.undefined || access->view.undefined ? SPOT_UNDEFINED : SPOT_INSIDE;
    if (spot == SPOT_INSIDE && access->view.type)
        spot = apply_view(access, position, matrix.shape->matrix_columns, &place.index);
    if (spot == SPOT_INSIDE)
        spot = apply_layout(access, place.index, stores, &place);
    if (spot == SPOT_UNDEFINED)
        note_trouble(machine, access->layout.sources | access->view.sources);
    if (spot == SPOT_UNDEFINED && stores)
        machine_stop(machine, OUTCOME_UNDEFINED, "it stores outside a tensor");
    if (spot == SPOT_INSIDE && access->decoder)
        matrix.cells[element] = decode(access, inst, &place);
    else if (spot == SPOT_INSIDE)
        access_matrix_element(machine, inst, place.index * matrix.shape->element->size,
                              value_part(matrix, element), stores);
    else if (!stores && spot != SPOT_CLIPPED)
        matrix.cells[element] =
            (Cell){.bits = access->layout.fields[CLAMP_VALUE], .undefined = spot == SPOT_UNDEFINED};
}

static void transfer_tensor(Machine *machine, const Inst *inst) {
    enum { STEPS_PER_ELEMENT = 8 };
    Access access = access_of(machine, inst);
    Value matrix = operand_value(machine, inst, 1);
    if (!matrix.shape->holders)
        machine_refuse(machine, inst);
    if (inst->type) {
        value_copy(machine, value_of(machine, inst), matrix);
        matrix.cells = value_of(machine, inst).cells;
    }
    machine_spend(machine, (uint64_t)matrix.shape->length * STEPS_PER_ELEMENT);
    for (uint32_t i = 0; i < matrix.shape->length; i++)
        transfer_element(&access, inst, matrix, i);
}

bool execute_tensor(Machine *machine, const Inst *inst) {
    Tensor tensor;
    switch (inst->op) {
    case SpvOpCooperativeMatrixLoadTensorNV:
    case SpvOpCooperativeMatrixStoreTensorNV: transfer_tensor(machine, inst); return true;
    case SpvOpCreateTensorLayoutNV:
    case SpvOpCreateTensorViewNV: tensor = tensor_create(machine, inst); break;
    case SpvOpTensorLayoutSetDimensionNV:
    case SpvOpTensorLayoutSetStrideNV:
    case SpvOpTensorLayoutSliceNV:
    case SpvOpTensorLayoutSetClampValueNV:
    case SpvOpTensorLayoutSetBlockSizeNV:
    case SpvOpTensorViewSetDimensionNV:
    case SpvOpTensorViewSetStrideNV:
    case SpvOpTensorViewSetClipNV: tensor = tensor_edit(machine, inst); break;
    default: return false;
    }
    Cell cells[TENSOR_CELLS];
    for (uint32_t i = 0; i < TENSOR_CELLS; i++)
        cells[i] = (Cell){
            .bits = tensor.fields[i], .sources = tensor.sources, .undefined = tensor.undefined};
    value_copy(
        machine, value_of(machine, inst),
        (Value){cells, value_of(machine, inst->operand_count ? operand(inst, 0) : inst).shape});
    return true;
}
