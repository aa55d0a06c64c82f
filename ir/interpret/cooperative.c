// Cooperative matrices. Which invocation holds which element is up to the device; here each holds
// a run of them, row by row. What works on elements alone is like an operation on a vector.
#include "ir/interpret/machine.h"

enum { SIGNED_A = 1, SIGNED_B = 2, SIGNED_C = 4 };
enum { REDUCE_ROWS = 1, REDUCE_COLUMNS = 2, REDUCE_2X2 = 4 };
enum { MAX_CALLBACK_ARGUMENTS = 16 };

bool is_collective(const Inst *inst) {
    return inst->op == SpvOpCooperativeMatrixMulAddKHR ||
           inst->op == SpvOpCooperativeMatrixMulAddNV ||
           inst->op == SpvOpCooperativeMatrixReduceNV ||
           inst->op == SpvOpCooperativeMatrixTransposeNV;
}

bool has_workgroup_scope(const Machine *machine, const Inst *collective) {
    return slot_of(machine, collective)->shape->holders > subgroup_size(machine);
}

static Value matrix_operand(Machine *machine, const Inst *inst, const Inst *matrix) {
    Value value = value_of(machine, matrix);
    if (!value.shape->holders)
        machine_refuse(machine, inst);
    return value;
}

bool matrix_position(const Machine *machine, const Shape *shape, uint32_t element,
                     uint32_t position[2]) {
    uint32_t index = machine->invocation->index % shape->holders * shape->length + element;
    position[0] = index / shape->matrix_columns;
    position[1] = index % shape->matrix_columns;
    return position[0] < shape->matrix_rows;
}

// Memory

// Memory that is made of cells holds numbers of one width, which the element's may differ from.
static void access_in_cells(Machine *machine, Cell pointer, const Shape *unit, uint64_t offset,
                            Value element, bool stores) {
    while (unit->element)
        unit = unit->element;
    uint32_t width = element.shape->leaf.width, unit_width = unit->leaf.width;
    if (!unit->is_leaf || unit_width < 8 || width < 8)
        machine_refuse(machine, machine->inst);
    uint32_t piece = width < unit_width ? width : unit_width;
    Cell loaded = {0};
    for (uint32_t done = 0; done < width; done += piece) {
        Cell at = pointer, word;
        at.bits += (8 * offset + done) / unit_width;
        uint32_t shift = (uint32_t)((8 * offset + done) % unit_width);
        if (!stores || piece < unit_width)
            memory_load(machine, at, (Value){&word, unit});
        else
            word = (Cell){0};
        loaded.bits |= (word.bits >> shift & width_mask(piece)) << done;
        loaded.undefined |= word.undefined;
        word.bits &= ~(width_mask(piece) << shift);
        word.bits |= (element.cells->bits >> done & width_mask(piece)) << shift;
        word.undefined = element.cells->undefined;
        if (stores)
            memory_store(machine, at, (Value){&word, unit});
    }
    if (!stores)
        *element.cells = loaded;
}

void access_matrix_element(Machine *machine, const Inst *inst, uint64_t offset, Value element,
                           bool stores) {
    Cell pointer = pointer_operand(machine, inst, 0);
    const Shape *unit = pointee_shape(machine, access_pointer(inst));
    if (unit && machine->objects.items[pointer.object].residence != IN_WORLD_BYTES) {
        access_in_cells(machine, pointer, unit, offset, element, stores);
        return;
    }
    pointer.undefined |= offset > UINT32_MAX;
    pointer.bits += offset;
    pointer.is_volatile |= (is_matrix_load(inst) || is_matrix_store(inst)) &&
                           access_mask(inst) & SpvMemoryAccessVolatileMask;
    (stores ? memory_store : memory_load)(machine, pointer, element);
}

static void transfer_matrix(Machine *machine, const Inst *inst) {
    bool stores = is_matrix_store(inst);
    bool is_khr =
        inst->op == SpvOpCooperativeMatrixLoadKHR || inst->op == SpvOpCooperativeMatrixStoreKHR;
    Value matrix = matrix_operand(machine, inst, stores ? id_operand(machine, inst, 1) : inst);
    uint32_t first = stores ? 2 : 1;
    bool by_columns = operand_scalar(machine, inst, first + !is_khr).bits & 1;
    Cell stride = first + is_khr < inst->operand_count
                      ? operand_scalar(machine, inst, first + is_khr)
                      : (Cell){0};
    if (stride.undefined)
        machine_stop(machine, OUTCOME_UNDEFINED, "a matrix has an undefined stride");
    const Shape *unit = pointee_shape(machine, access_pointer(inst));
    while (unit && type_is_array(unit->type))
        unit = unit->element;
    uint64_t size = matrix.shape->element->size;
    for (uint32_t i = 0, at[2]; i < matrix.shape->length; i++) {
        if (matrix_position(machine, matrix.shape, i, at))
            access_matrix_element(machine, inst,
                                  at[by_columns] * stride.bits * (unit ? unit->size : size) +
                                      at[!by_columns] * size,
                                  value_part(matrix, i), stores);
        else if (!stores)
            matrix.cells[i] = UNDEFINED_CELL;
    }
}

static void map_elements(Machine *machine, const Inst *inst) {
    Value result = matrix_operand(machine, inst, inst);
    const Inst *function = id_operand(machine, inst, 1);
    if (function->op != SpvOpFunction || !inst_function(function)->signature.first ||
        inst->operand_count >= MAX_CALLBACK_ARGUMENTS)
        machine_refuse(machine, inst);
    const Shape *index = value_of(machine, inst_function(function)->signature.first).shape;
    for (uint32_t i = 0, at[2]; i < result.shape->length; i++) {
        result.cells[i] = UNDEFINED_CELL;
        if (!matrix_position(machine, result.shape, i, at) || !index->is_leaf)
            continue;
        Cell position[2] = {{.bits = at[0]}, {.bits = at[1]}};
        Value arguments[MAX_CALLBACK_ARGUMENTS] = {{&position[0], index}, {&position[1], index}};
        uint32_t count = 2;
        FOR_EACH_ID_OPERAND (use, inst) {
            if (use->def == function)
                continue;
            Value value = value_of(machine, use->def);
            arguments[count++] =
                value.shape->holders && i < value.shape->length ? value_part(value, i) : value;
        }
        result.cells[i] = machine->call_back(machine, function, arguments, count);
    }
}

bool execute_cooperative(Machine *machine, const Inst *inst) {
    if (is_matrix_load(inst) || is_matrix_store(inst)) {
        transfer_matrix(machine, inst);
    } else if (inst->op == SpvOpCooperativeMatrixLengthKHR ||
               inst->op == SpvOpCooperativeMatrixLengthNV) {
        const Shape *shape = slot_of(machine, id_operand(machine, inst, 0))->shape;
        value_fill(machine, value_of(machine, inst),
                   shape ? (Cell){.bits = shape->length} : UNDEFINED_CELL);
    } else if (inst->op == SpvOpCooperativeMatrixPerElementOpNV) {
        map_elements(machine, inst);
    } else if (inst->op == SpvOpCooperativeMatrixConvertNV) {
        value_copy(machine, value_of(machine, inst), operand_value(machine, inst, 0));
    } else {
        return false;
    }
    return true;
}

// What needs all of a matrix

typedef struct Whole {
    Cell *cells;
    const Shape *shape;
    uint32_t rows, columns;
} Whole;

typedef struct Collective {
    Machine *machine;
    const Inst *inst;
    Invocation *const *holders;
    uint32_t count;
} Collective;

static Whole whole_create(Machine *machine, const Shape *shape) {
    uint64_t count = (uint64_t)shape->length * shape->holders;
    machine_spend(machine, count / 2);
    return (Whole){NEW_ARRAY(machine->arena, Cell, count), shape, shape->matrix_rows,
                   shape->matrix_columns};
}

static Whole gather(const Collective *collective, uint32_t index) {
    Machine *machine = collective->machine;
    const Inst *matrix = id_operand(machine, collective->inst, index);
    Whole whole = whole_create(machine, matrix_operand(machine, collective->inst, matrix).shape);
    uint32_t length = whole.shape->length, cell = slot_of(machine, matrix)->first_cell;
    for (uint32_t holder = 0; holder < whole.shape->holders; holder++) {
        const Invocation *invocation =
            holder < collective->count ? collective->holders[holder] : NULL;
        const Cell *constant = slot_of(machine, matrix)->constant;
        for (uint32_t i = 0; i < length; i++)
            whole.cells[holder * length + i] = constant     ? constant[i]
                                               : invocation ? invocation->cells[cell + i]
                                                            : UNDEFINED_CELL;
    }
    return whole;
}

// Numbers of an encoding that the interpreter lacks stand for made-up ones.
static double *as_numbers(Machine *machine, Whole whole, bool is_signed) {
    Leaf leaf = whole.shape->leaf;
    double *numbers = NEW_ARRAY(machine->arena, double, whole.rows *whole.columns);
    for (uint32_t i = 0; i < whole.rows * whole.columns; i++) {
        uint64_t bits = whole.cells[i].bits & width_mask(leaf.width);
        if (leaf.kind == LEAF_FLOAT)
            numbers[i] = float_from_bits(bits, leaf.width);
        else if (leaf.kind == LEAF_INT)
            numbers[i] = is_signed ? (double)int_from_bits(bits, leaf.width) : (double)bits;
        else
            numbers[i] = bits ? hash_fraction(hash_with(0, bits)) : 0;
    }
    return numbers;
}

static uint64_t number_bits(double number, Leaf leaf) {
    if (leaf.kind == LEAF_FLOAT)
        return float_to_bits(number, leaf.width);
    bool is_whole = leaf.kind == LEAF_INT && number > -0x1p62 && number < 0x1p62;
    return is_whole ? (uint64_t)(int64_t)number : hash_with(0, float_to_bits(number, 64));
}

static bool any_undefined(const Cell *cells, uint32_t count, uint32_t step) {
    for (uint32_t i = 0; i < count; i++)
        if (cells[(size_t)i * step].undefined)
            return true;
    return false;
}

static void multiply_and_add(const Collective *collective, Whole result) {
    Machine *machine = collective->machine;
    const Inst *inst = collective->inst;
    Whole a = gather(collective, 0), b = gather(collective, 1), c = gather(collective, 2);
    if (a.rows != result.rows || b.columns != result.columns || a.columns != b.rows ||
        c.rows != result.rows || c.columns != result.columns)
        machine_stop(machine, OUTCOME_UNDEFINED, "the sizes of cooperative matrices do not fit");
    machine_spend(machine, (uint64_t)result.rows * result.columns * a.columns / 8);
    uint32_t signs = inst->operand_count > 3 ? literal(inst, 3) : 0;
    const double *left = as_numbers(machine, a, signs & SIGNED_A),
                 *right = as_numbers(machine, b, signs & SIGNED_B);
    double *sums = as_numbers(machine, c, signs & SIGNED_C);
    bool *is_spoiled = NEW_ARRAY(machine->arena, bool, result.columns);
    for (uint32_t column = 0; column < result.columns; column++)
        is_spoiled[column] = any_undefined(&b.cells[column], b.rows, b.columns);
    for (size_t row = 0; row < result.rows; row++) {
        size_t first = row * result.columns;
        for (size_t k = 0; k < a.columns; k++)
            for (size_t column = 0; column < result.columns; column++)
                sums[first + column] += left[row * a.columns + k] * right[k * b.columns + column];
        bool undefined = any_undefined(&a.cells[row * a.columns], a.columns, 1);
        for (size_t at = first; at < first + result.columns; at++)
            result.cells[at] =
                (Cell){.bits = number_bits(sums[at], result.shape->leaf),
                       .undefined = undefined || is_spoiled[at - first] || c.cells[at].undefined};
    }
}

// Combines the elements of a rectangle, given by its first row and column and its size.
static Cell combine_all(const Collective *collective, Whole source, const uint32_t first[2],
                        const uint32_t size[2]) {
    if (first[0] + size[0] > source.rows || first[1] + size[1] > source.columns)
        return UNDEFINED_CELL;
    Cell pair[2];
    const Value arguments[2] = {{&pair[0], source.shape->element},
                                {&pair[1], source.shape->element}};
    pair[0] = source.cells[first[0] * source.columns + first[1]];
    for (uint32_t i = 1; i < size[0] * size[1]; i++) {
        pair[1] = source.cells[(first[0] + i / size[1]) * source.columns + first[1] + i % size[1]];
        pair[0] = collective->machine->call_back(
            collective->machine, id_operand(collective->machine, collective->inst, 2), arguments,
            2);
    }
    return pair[0];
}

static void reduce_matrix(const Collective *collective, Whole result) {
    Whole source = gather(collective, 0);
    uint32_t how = literal(collective->inst, 1);
    uint32_t scale = how & REDUCE_2X2 ? 2 : 1;
    const uint32_t size[2] = {how & REDUCE_COLUMNS ? source.rows : scale,
                              how & REDUCE_ROWS ? source.columns : scale};
    for (uint32_t at = 0; at < result.rows * result.columns; at++) {
        uint32_t row = how & REDUCE_COLUMNS ? 0 : at / result.columns;
        uint32_t column = how & REDUCE_ROWS ? 0 : at % result.columns;
        uint32_t twin = row * result.columns + column;
        result.cells[at] = twin < at ? result.cells[twin]
                                     : combine_all(collective, source,
                                                   (uint32_t[]){row * scale, column * scale}, size);
    }
}

static void transpose_matrix(const Collective *collective, Whole result) {
    Whole source = gather(collective, 0);
    if (source.rows != result.columns || source.columns != result.rows)
        machine_refuse(collective->machine, collective->inst);
    for (uint32_t at = 0; at < result.rows * result.columns; at++)
        result.cells[at] = source.cells[at % result.columns * source.columns + at / result.columns];
}

// A reduction runs the shader's function, which may take memory for itself.
void execute_collective(Machine *machine, const Inst *inst, Invocation *const *holders,
                        uint32_t count) {
    Collective collective = {machine, inst, holders, count};
    ArenaMark mark = arena_mark(machine->arena);
    Whole result = whole_create(machine, matrix_operand(machine, inst, inst).shape);
    if (inst->op == SpvOpCooperativeMatrixReduceNV)
        reduce_matrix(&collective, result);
    else if (inst->op == SpvOpCooperativeMatrixTransposeNV)
        transpose_matrix(&collective, result);
    else
        multiply_and_add(&collective, result);
    for (uint32_t i = 0; i < count; i++) {
        if (!holders[i])
            continue;
        machine->invocation = holders[i];
        size_t first = (size_t)(i % result.shape->holders) * result.shape->length;
        value_copy(machine, value_of(machine, inst), (Value){result.cells + first, result.shape});
    }
    if (inst->op != SpvOpCooperativeMatrixReduceNV)
        arena_release(machine->arena, mark);
}
