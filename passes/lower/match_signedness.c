// Gives the operands and the result of each integer operation the one signedness that the operation
// implies, with bitcasts round it. SPIR-V lets them differ, but naga picks the operation by type.

#include "ir/edit/clone.h"
#include "passes/lower/passes.h"

typedef enum Sign { SIGN_FREE, SIGN_SAME, SIGN_SIGNED, SIGN_UNSIGNED } Sign;

// Operands from `first` up to `end` follow the sign. Any after them are counts of bits.
typedef struct Rule {
    Sign sign;
    uint32_t first, end;
} Rule;

static Rule glsl_rule(const Inst *inst) {
    Rule rule = {SIGN_FREE, EXT_FIRST_ARGUMENT, inst->operand_count};
    switch (glsl_op(inst)) {
    case GLSLstd450SAbs:
    case GLSLstd450SSign:
    case GLSLstd450SMin:
    case GLSLstd450SMax:
    case GLSLstd450SClamp:
    case GLSLstd450FindSMsb:
    case GLSLstd450Ldexp: rule.sign = SIGN_SIGNED; break;
    case GLSLstd450UMin:
    case GLSLstd450UMax:
    case GLSLstd450UClamp:
    case GLSLstd450FindUMsb:
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450PackHalf2x16:
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8:
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
    case GLSLstd450UnpackHalf2x16: rule.sign = SIGN_UNSIGNED; break;
    case GLSLstd450FindILsb: rule.sign = SIGN_SAME; break;
    default: break;
    }
    return rule;
}

static Rule rule_for(const Inst *inst) {
    switch (inst->op) {
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpNot:
    case SpvOpBitCount:
    case SpvOpBitFieldInsert:
    case SpvOpIEqual:
    case SpvOpINotEqual: return (Rule){SIGN_SAME, 0, 2};
    case SpvOpSNegate:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpSLessThan:
    case SpvOpSLessThanEqual:
    case SpvOpSGreaterThan:
    case SpvOpSGreaterThanEqual:
    case SpvOpConvertFToS:
    case SpvOpConvertSToF: return (Rule){SIGN_SIGNED, 0, 2};
    case SpvOpULessThan:
    case SpvOpULessThanEqual:
    case SpvOpUGreaterThan:
    case SpvOpUGreaterThanEqual:
    case SpvOpConvertUToF: return (Rule){SIGN_UNSIGNED, 0, 2};
    case SpvOpShiftLeftLogical: return (Rule){SIGN_SAME, 0, 1};
    case SpvOpShiftRightArithmetic:
    case SpvOpBitFieldSExtract: return (Rule){SIGN_SIGNED, 0, 1};
    case SpvOpShiftRightLogical:
    case SpvOpBitFieldUExtract: return (Rule){SIGN_UNSIGNED, 0, 1};
    case SpvOpGroupNonUniformSMin:
    case SpvOpGroupNonUniformSMax: return (Rule){SIGN_SIGNED, 2, 3};
    case SpvOpGroupNonUniformUMin:
    case SpvOpGroupNonUniformUMax: return (Rule){SIGN_UNSIGNED, 2, 3};
    default: return glsl_rule(inst);
    }
}

static Inst *type_with_sign(Module *module, Inst *type, bool is_signed) {
    if (!type_is_int(type) || type_is_signed(type) == is_signed)
        return type;
    return type_vector(module, type_int(module, type_width(type), is_signed),
                       type_lane_count(type));
}

static bool cast_operand(Inst *inst, uint32_t index, bool is_signed) {
    Module *module = inst_module(inst);
    Inst *value = operand(inst, index);
    Inst *type = type_with_sign(module, value->type, is_signed);
    if (type == value->type)
        return false;
    uint64_t bits = 0;
    Builder builder = builder_before(inst);
    inst_set_operand(inst, index,
                     constant_splat_bits(value, &bits) ? constant_splat(module, type, bits)
                                                       : build_bitcast(&builder, type, value));
    return true;
}

static bool cast_result(Inst *inst, bool is_signed) {
    Module *module = inst_module(inst);
    Inst *type = type_with_sign(module, inst->type, is_signed);
    if (type == inst->type)
        return false;
    Builder builder = builder_before(inst);
    Inst *operation = builder_insert(&builder, inst_clone(module, inst));
    operation->type = type;
    inst_replace(inst, build_bitcast(&builder, inst->type, operation));
    return true;
}

static bool match(Inst *inst) {
    Rule rule = rule_for(inst);
    if (rule.sign == SIGN_FREE || type_contains(inst->type, CONTAINS_COOPERATIVE))
        return false;
    const Inst *model = type_is_int(inst->type) ? inst->type : operand(inst, rule.first)->type;
    bool is_signed = rule.sign == SIGN_SAME ? type_is_signed(model) : rule.sign == SIGN_SIGNED;
    bool changed = false;
    for (uint32_t at = rule.first; at < inst->operand_count; at++)
        changed |= cast_operand(inst, at, at < rule.end && is_signed);
    return cast_result(inst, is_signed) || changed;
}

bool match_signedness(Module *module) {
    // A kernel has no signed types.
    return !module_has_capability(module, SpvCapabilityKernel) && rewrite_each_inst(module, match);
}
