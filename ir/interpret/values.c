// Copies values, takes them apart and puts them together.
#include "ir/interpret/machine.h"

#include <math.h>

Cell *machine_spare_cells(Machine *machine, const Shape *shape) {
    if (shape->cell_count > MAX_CELLS)
        machine_refuse(machine, shape->type);
    if (shape->cell_count >= machine->spare_cell_count) {
        machine->spare_cell_count = 2 * shape->cell_count + 1;
        machine->spare_cells = NEW_ARRAY(machine->arena, Cell, machine->spare_cell_count);
    }
    return machine->spare_cells;
}

void value_copy(Machine *machine, Value to, Value from) {
    uint32_t count = to.shape->cell_count;
    if (count != from.shape->cell_count)
        machine_stop(machine, OUTCOME_UNSUPPORTED, "a value does not fit its type");
    machine_spend(machine, count / CELLS_PER_STEP);
    memmove(to.cells, from.cells, count * sizeof(Cell));
}

void value_fill(Machine *machine, Value value, Cell cell) {
    machine_spend(machine, value.shape->cell_count / CELLS_PER_STEP);
    for (uint32_t i = 0; i < value.shape->cell_count; i++)
        value.cells[i] = cell;
}

static void construct(Machine *machine, const Inst *inst) {
    Value result = value_of(machine, inst);
    bool replicates = inst->op != SpvOpCompositeConstruct || result.shape->holders;
    Cell *next = result.cells;
    Cell *end = next + result.shape->cell_count;
    for (uint32_t i = 0; next != end; i++) {
        Value part = operand_value(machine, inst, replicates ? 0 : i);
        if (part.shape->cell_count > (size_t)(end - next) ||
            (replicates && !part.shape->cell_count))
            machine_refuse(machine, inst);
        value_copy(machine, (Value){next, part.shape}, part);
        next += part.shape->cell_count;
    }
}

// The part that an instruction's literal indices lead to. Specialization can put one out of range.
static Value indexed_part(Machine *machine, const Inst *inst, uint32_t first, Value value) {
    for (uint32_t i = first; i < inst->operand_count; i++) {
        if (literal(inst, i) >= value.shape->length)
            machine_stop(machine, OUTCOME_UNDEFINED, "a composite has no such element");
        value = value_part(value, literal(inst, i));
    }
    return value;
}

static void insert(Machine *machine, const Inst *inst) {
    Value result = value_of(machine, inst);
    value_copy(machine, result, operand_value(machine, inst, INSERT_COMPOSITE));
    value_copy(machine, indexed_part(machine, inst, INSERT_FIRST_INDEX, result),
               operand_value(machine, inst, INSERT_OBJECT));
}

static void shuffle(Machine *machine, const Inst *inst) {
    Value result = value_of(machine, inst);
    Value first = operand_value(machine, inst, 0);
    Value second = operand_value(machine, inst, 1);
    if (inst->operand_count != SHUFFLE_FIRST_LANE + result.shape->cell_count)
        machine_refuse(machine, inst);
    for (uint32_t i = 0; i < result.shape->cell_count; i++) {
        uint32_t lane = literal(inst, SHUFFLE_FIRST_LANE + i);
        result.cells[i] = lane < first.shape->cell_count
                              ? value_lane(first, lane)
                              : value_lane(second, lane - first.shape->cell_count);
    }
}

static void access_lane(Machine *machine, const Inst *inst) {
    Value result = value_of(machine, inst);
    Value vector = operand_value(machine, inst, 0);
    Cell index = operand_scalar(machine, inst, inst->operand_count - 1);
    if (index.undefined || index.bits >= vector.shape->cell_count) {
        value_fill(machine, result, UNDEFINED_CELL);
    } else if (inst->op == SpvOpVectorExtractDynamic) {
        value_fill(machine, result, vector.cells[index.bits]);
    } else {
        value_copy(machine, result, vector);
        result.cells[index.bits] = operand_scalar(machine, inst, 1);
    }
}

// SPIR-V does not say which NaN an operation gives, so the bits of one are not defined.
static bool is_made_up_nan(Cell cell, Leaf leaf) {
    return leaf.kind == LEAF_FLOAT &&
           (cell.bits & width_mask(leaf.width - 1U)) == float_to_bits(NAN, leaf.width);
}

static bool bitcast(Machine *machine, const Inst *inst) {
    Value result = value_of(machine, inst), source = operand_value(machine, inst, 0);
    Leaf from = source.shape->leaf, to = result.shape->leaf;
    if (from.kind == LEAF_POINTER && to.kind == LEAF_POINTER) {
        value_copy(machine, result, source);
        return true;
    }
    uint64_t size = (uint64_t)result.shape->cell_count * to.width;
    uint32_t piece = from.width < to.width ? from.width : to.width;
    if (from.kind == LEAF_POINTER || to.kind == LEAF_POINTER || to.kind == LEAF_HANDLE ||
        size != (uint64_t)source.shape->cell_count * from.width || from.width % piece ||
        to.width % piece)
        return false;
    value_fill(machine, result, (Cell){0});
    for (uint64_t bit = 0; bit < size; bit += piece) {
        Cell part = source.cells[bit / from.width], *cell = &result.cells[bit / to.width];
        cell->bits |= (part.bits >> bit % from.width & width_mask(piece)) << bit % to.width;
        cell->sources |= part.sources;
        cell->undefined |= part.undefined || is_made_up_nan(part, from);
    }
    return true;
}

bool execute_composite(Machine *machine, const Inst *inst) {
    switch (inst->op) {
    case SpvOpUndef: value_fill(machine, value_of(machine, inst), UNDEFINED_CELL); break;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpExpectKHR:
        value_copy(machine, value_of(machine, inst), operand_value(machine, inst, 0));
        break;
    case SpvOpCompositeConstruct:
    case SpvOpCompositeConstructReplicateEXT: construct(machine, inst); break;
    case SpvOpCompositeExtract:
        value_copy(machine, value_of(machine, inst),
                   indexed_part(machine, inst, EXTRACT_FIRST_INDEX,
                                operand_value(machine, inst, EXTRACT_COMPOSITE)));
        break;
    case SpvOpCompositeInsert: insert(machine, inst); break;
    case SpvOpVectorShuffle: shuffle(machine, inst); break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic: access_lane(machine, inst); break;
    case SpvOpBitcast: return bitcast(machine, inst);
    case SpvOpSelect: machine_refuse(machine, inst);
    default: return false;
    }
    return true;
}
