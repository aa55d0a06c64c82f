// Atomics are plain loads and stores here, as only one invocation runs at a time.
#include "ir/interpret/machine.h"

enum { ATOMIC_POINTER, ATOMIC_VALUE = 3, EXCHANGE_VALUE = 4, EXCHANGE_COMPARATOR };

static Cell updated(Machine *machine, const Inst *inst, Leaf leaf, Cell old, uint32_t lane) {
    if (inst->op == SpvOpAtomicIIncrement || inst->op == SpvOpAtomicIDecrement)
        return combine_scalars(inst->op == SpvOpAtomicIIncrement ? SpvOpIAdd : SpvOpISub, 0, leaf,
                               old, (Cell){.bits = 1});
    if (inst->op == SpvOpAtomicCompareExchange || inst->op == SpvOpAtomicCompareExchangeWeak) {
        Cell equal = combine_scalars(SpvOpIEqual, 0, leaf, old,
                                     operand_scalar(machine, inst, EXCHANGE_COMPARATOR));
        Cell result = equal.bits ? operand_scalar(machine, inst, EXCHANGE_VALUE) : old;
        result.undefined |= equal.undefined;
        return result;
    }
    Cell value = value_lane(operand_value(machine, inst, ATOMIC_VALUE), lane);
    switch (inst->op) {
    case SpvOpAtomicExchange: return value;
    case SpvOpAtomicIAdd: return combine_scalars(SpvOpIAdd, 0, leaf, old, value);
    case SpvOpAtomicISub: return combine_scalars(SpvOpISub, 0, leaf, old, value);
    case SpvOpAtomicAnd: return combine_scalars(SpvOpBitwiseAnd, 0, leaf, old, value);
    case SpvOpAtomicOr: return combine_scalars(SpvOpBitwiseOr, 0, leaf, old, value);
    case SpvOpAtomicXor: return combine_scalars(SpvOpBitwiseXor, 0, leaf, old, value);
    case SpvOpAtomicFAddEXT: return combine_scalars(SpvOpFAdd, 0, leaf, old, value);
    case SpvOpAtomicSMin: return combine_scalars(SpvOpExtInst, GLSLstd450SMin, leaf, old, value);
    case SpvOpAtomicUMin: return combine_scalars(SpvOpExtInst, GLSLstd450UMin, leaf, old, value);
    case SpvOpAtomicSMax: return combine_scalars(SpvOpExtInst, GLSLstd450SMax, leaf, old, value);
    case SpvOpAtomicUMax: return combine_scalars(SpvOpExtInst, GLSLstd450UMax, leaf, old, value);
    case SpvOpAtomicFMinEXT: return combine_scalars(SpvOpExtInst, GLSLstd450NMin, leaf, old, value);
    case SpvOpAtomicFMaxEXT: return combine_scalars(SpvOpExtInst, GLSLstd450NMax, leaf, old, value);
    default: machine_refuse(machine, inst);
    }
}

bool execute_atomic(Machine *machine, const Inst *inst) {
    if (!inst_has(inst, TRAIT_ATOMIC))
        return false;
    Cell pointer = pointer_operand(machine, inst, ATOMIC_POINTER);
    if (inst->op == SpvOpAtomicStore) {
        memory_store(machine, pointer, operand_value(machine, inst, ATOMIC_VALUE));
        return true;
    }
    Value old = value_of(machine, inst);
    memory_load(machine, pointer, old);
    if (machine->invocation->is_helper)
        value_fill(machine, old, UNDEFINED_CELL);
    if (inst->op == SpvOpAtomicLoad)
        return true;
    if (!old.shape->rows)
        machine_refuse(machine, inst);
    Cell cells[MAX_LANES];
    for (uint32_t lane = 0; lane < old.shape->cell_count; lane++)
        cells[lane] = updated(machine, inst, old.shape->leaf, old.cells[lane], lane);
    memory_store(machine, pointer, (Value){cells, old.shape});
    return true;
}
