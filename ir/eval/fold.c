#include "ir/eval/fold.h"

#include "ir/core/constants.h"
#include "ir/core/entry_points.h"

#include <math.h>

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

bool module_has_default_floats(const Module *module) {
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES]) {
        switch (literal(mode, MODE_KIND)) {
        case SpvExecutionModeDenormFlushToZero:
        case SpvExecutionModeRoundingModeRTZ:
        case SpvExecutionModeRoundingModeRTPINTEL:
        case SpvExecutionModeRoundingModeRTNINTEL:
        case SpvExecutionModeFloatingPointModeALTINTEL: return false;
        default: break;
        }
    }
    return true;
}

bool numeric_is_portable(const Numeric *value) {
    for (uint32_t i = 0; value->kind == NUMBER_FLOAT && i < numeric_lane_count(value); i++)
        if (float_is_denormal(value->lanes[i], value->width) ||
            !isfinite(float_from_bits(value->lanes[i], value->width)))
            return false;
    return true;
}

static bool is_same_everywhere(const Inst *inst, const Numeric *value, bool default_floats) {
    bool has_halves =
        glsl_op(inst) == GLSLstd450PackHalf2x16 || glsl_op(inst) == GLSLstd450UnpackHalf2x16;
    if (has_halves && value->kind == NUMBER_INT) {
        Numeric halves = {
            NUMBER_FLOAT, 16, 2, 1, 0, {value->lanes[0] & 0xFFFF, value->lanes[0] >> 16}};
        return numeric_is_portable(&halves);
    }
    if (value->kind != NUMBER_FLOAT || inst->op == SpvOpBitcast)
        return true;
    return default_floats && numeric_is_portable(value);
}

static bool all_same_everywhere(const Inst *inst, const Numeric *values, uint32_t count,
                                bool default_floats) {
    for (uint32_t i = 0; i < count; i++)
        if (values[i].undefined || !is_same_everywhere(inst, &values[i], default_floats))
            return false;
    return true;
}

bool fold_inst(const Inst *inst, const Numeric *operands, bool default_floats, Numeric *result) {
    uint32_t count = inst->operand_count - first_argument(inst);
    if (!numeric_shape(inst->type, result) ||
        !all_same_everywhere(inst, operands, count, default_floats))
        return false;
    bool known = inst->op == SpvOpExtInst ? eval_glsl(glsl_op(inst), operands, count, result)
                                          : eval_op(inst->op, operands, count, result);
    return known && all_same_everywhere(inst, result, 1, default_floats);
}

bool fold_inst_pair(const Inst *inst, const Numeric *operands, bool default_floats,
                    Numeric results[2]) {
    uint32_t count = inst->operand_count - first_argument(inst);
    if (inst->type->operand_count != 2 ||
        !numeric_shape(type_element(inst->type, 0), &results[0]) ||
        !numeric_shape(type_element(inst->type, 1), &results[1]) ||
        !all_same_everywhere(inst, operands, count, default_floats))
        return false;
    bool known = inst->op == SpvOpExtInst ? eval_glsl_pair(glsl_op(inst), operands, results)
                                          : eval_op_pair(inst->op, operands, results);
    return known && all_same_everywhere(inst, results, 2, default_floats);
}
