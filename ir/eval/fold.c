#include "ir/eval/fold.h"

#include "ir/core/constants.h"

static bool append_lanes(const Inst *constant, Numeric *value, uint32_t first, uint32_t count) {
    if (constant->op == SpvOpConstantNull) {
        memset(&value->lanes[first], 0, count * sizeof value->lanes[0]);
        return true;
    }
    if (constant->op != SpvOpConstantComposite)
        return constant_bits(constant, &value->lanes[first]);
    uint32_t step = count / constant->operand_count;
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (!append_lanes(operand(constant, i), value, first + i * step, step))
            return false;
    return true;
}

bool numeric_from_constant(const Inst *constant, Numeric *value) {
    return is_constant(constant) && numeric_shape(constant->type, value) &&
           append_lanes(constant, value, 0, numeric_lane_count(value));
}

static Inst *constant_from_lanes(Module *module, Inst *type, const uint64_t *lanes) {
    if (type_is_scalar(type))
        return constant_scalar(module, type, lanes[0]);
    Inst *elements[MAX_LANES];
    Inst *element_type = type_element(type, 0);
    uint32_t count = type_element_count(type);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = constant_from_lanes(module, element_type,
                                          &lanes[(size_t)i * type_lane_count(element_type)]);
    return constant_composite(module, type, elements, count);
}

Inst *constant_from_numeric(Module *module, Inst *type, const Numeric *value) {
    return constant_from_lanes(module, type, value->lanes);
}

bool eval_inst(const Inst *inst, const Numeric *operands, Numeric *result) {
    if (!numeric_shape(inst->type, result))
        return false;
    uint32_t count = inst->operand_count - first_argument(inst);
    bool known = inst->op == SpvOpExtInst ? eval_glsl(glsl_op(inst), operands, count, result)
                                          : eval_op(inst->op, operands, count, result);
    return known && !result->undefined;
}
