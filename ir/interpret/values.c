// Copies values, takes them apart and puts them together.
#include "ir/interpret/machine.h"

enum { CELLS_PER_STEP = 8 };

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
    bool replicates = inst->op != SpvOpCompositeConstruct;
    Cell *next = result.cells;
    Cell *end = next + result.shape->cell_count;
    for (uint32_t i = 0; next != end; i++) {
        Value part = operand_value(machine, inst, replicates ? 0 : i);
        if (part.shape->cell_count > end - next || (replicates && !part.shape->cell_count))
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

static bool select_whole(Machine *machine, const Inst *inst) {
    Value result = value_of(machine, inst);
    if (result.shape->rows)
        return false;
    if (operand_value(machine, inst, 0).shape->cell_count != 1)
        machine_refuse(machine, inst);
    Cell condition = operand_scalar(machine, inst, 0);
    value_copy(machine, result, operand_value(machine, inst, condition.bits ? 1 : 2));
    for (uint32_t i = 0; condition.undefined && i < result.shape->cell_count; i++)
        result.cells[i].undefined = true;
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
    case SpvOpSelect: return select_whole(machine, inst);
    default: return false;
    }
    return true;
}
