// Operations on numbers, which ir/eval computes.
#include "ir/interpret/machine.h"

enum { MAX_NUMERIC_OPERANDS = 4 };

static bool shape_numeric(const Shape *shape, Numeric *numeric) {
    bool is_address = shape->is_leaf && shape->leaf.kind == LEAF_ADDRESS;
    numeric->kind = is_address ? NUMBER_INT : shape->leaf.kind;
    numeric->width = shape->leaf.width;
    numeric->rows = is_address ? 1 : shape->rows;
    numeric->columns = is_address ? 1 : shape->columns;
    numeric->undefined = 0;
    return numeric->rows != 0;
}

static bool value_to_numeric(Value value, Numeric *numeric) {
    if (!shape_numeric(value.shape, numeric))
        return false;
    uint64_t mask = width_mask(numeric->width);
    for (uint32_t i = 0; i < value.shape->cell_count; i++) {
        numeric->lanes[i] = value.cells[i].bits & mask;
        numeric->undefined |= (uint32_t)value.cells[i].undefined << i;
    }
    return true;
}

static void value_from_numeric(Value value, const Numeric *numeric) {
    for (uint32_t i = 0; i < value.shape->cell_count; i++)
        value.cells[i] =
            (Cell){.bits = numeric->lanes[i], .undefined = numeric->undefined >> i & 1};
}

Cell combine_scalars(SpvOp op, enum GLSLstd450 glsl, Leaf leaf, Cell a, Cell b) {
    uint64_t mask = width_mask(leaf.width);
    Numeric operands[2] = {{leaf.kind, leaf.width, 1, 1, a.undefined, {a.bits & mask}},
                           {leaf.kind, leaf.width, 1, 1, b.undefined, {b.bits & mask}}};
    Numeric result = operands[0];
    bool known = op == SpvOpExtInst ? eval_glsl(glsl, operands, 2, &result)
                                    : eval_op(op, operands, 2, &result);
    return known ? (Cell){.bits = result.lanes[0],
                          .sources = a.sources | b.sources,
                          .undefined = result.undefined != 0}
                 : UNDEFINED_CELL;
}

static bool evaluate(const Inst *inst, Numeric *operands, uint32_t count, Numeric *result) {
    switch (inst->op) {
    case SpvOpExtInst: return eval_glsl(glsl_op(inst), operands, count, result);
    case SpvOpConvertUToPtr:
    case SpvOpConvertPtrToU: return eval_op(SpvOpUConvert, operands, count, result);
    default: return eval_op((SpvOp)inst->op, operands, count, result);
    }
}

static bool evaluate_pair(const Inst *inst, const Numeric *operands, uint32_t count,
                          const Value parts[2]) {
    Numeric results[2];
    if (!shape_numeric(parts[0].shape, &results[0]) || !shape_numeric(parts[1].shape, &results[1]))
        return false;
    if (inst->op == SpvOpExtInst ? count != 1 || !eval_glsl_pair(glsl_op(inst), operands, results)
                                 : count != 2 || !eval_op_pair((SpvOp)inst->op, operands, results))
        return false;
    value_from_numeric(parts[0], &results[0]);
    value_from_numeric(parts[1], &results[1]);
    return true;
}

// Modf and Frexp, which give their second result through a pointer.
static bool execute_split(Machine *machine, const Inst *inst) {
    Cell second[MAX_LANES];
    Numeric x;
    const Shape *shape = pointee_shape(machine, id_operand(machine, inst, EXT_FIRST_ARGUMENT + 1));
    Value parts[2] = {value_of(machine, inst), {second, shape}};
    if (!shape || !value_to_numeric(operand_value(machine, inst, EXT_FIRST_ARGUMENT), &x) ||
        !evaluate_pair(inst, &x, 1, parts))
        machine_refuse(machine, inst);
    memory_store(machine, pointer_operand(machine, inst, EXT_FIRST_ARGUMENT + 1), parts[1]);
    return true;
}

static void pass_on_sources(Machine *machine, const Inst *inst, Value result) {
    uint32_t sources = 0, distance = MAX_DETAIL;
    FOR_EACH_ID_OPERAND (use, inst) {
        Value value = use->def->type ? value_of(machine, use->def) : (Value){0};
        for (uint32_t i = 0; value.cells && i < value.shape->cell_count; i++) {
            sources |= value.cells[i].sources;
            distance = value.cells[i].detail < distance ? value.cells[i].detail : distance;
        }
    }
    machine_spend(machine, 2 * (uint64_t)result.shape->cell_count);
    for (uint32_t i = 0; i < result.shape->cell_count; i++) {
        result.cells[i].sources = sources;
        result.cells[i].detail = distance & MAX_DETAIL;
    }
}

bool execute_arithmetic(Machine *machine, const Inst *inst) {
    bool is_extended = inst->op == SpvOpExtInst;
    if (!inst->type || (is_extended && inst->ext_set != EXT_SET_GLSL))
        return false;
    if (is_extended && (glsl_op(inst) == GLSLstd450Modf || glsl_op(inst) == GLSLstd450Frexp))
        return execute_split(machine, inst);
    Numeric operands[MAX_NUMERIC_OPERANDS];
    uint32_t count = 0;
    for (uint32_t i = is_extended ? EXT_FIRST_ARGUMENT : 0;
         i < inst->operand_count && operand(inst, i); i++)
        if (count == MAX_NUMERIC_OPERANDS || !operand(inst, i)->type ||
            !value_to_numeric(operand_value(machine, inst, i), &operands[count++]))
            return false;
    Value value = value_of(machine, inst);
    if (value.shape->members && value.shape->length == 2)
        return evaluate_pair(inst, operands, count,
                             (Value[]){value_part(value, 0), value_part(value, 1)});
    Numeric result;
    if (!shape_numeric(value.shape, &result) || !evaluate(inst, operands, count, &result))
        return false;
    value_from_numeric(value, &result);
    pass_on_sources(machine, inst, value);
    return true;
}
