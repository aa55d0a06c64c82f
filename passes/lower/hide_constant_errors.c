// WGSL evaluates what is made of constants and overrides when it compiles, and refuses the shader
// if that overflows or leaves a domain, though the code may never run. It checks some operands by
// themselves too, such as a divisor. This passes one operand of each such operation through a local
// variable, which makes it an ordinary operation and is as uniform as before.
//
// Only the value of a literal is looked at. Of anything else the worst is assumed.

#include "ir/eval/fold.h"
#include "passes/lower/passes.h"
#include "passes/shared/spills.h"

enum { MAX_SUBGROUP_SIZE = 128 };

typedef struct Hider {
    Spiller spiller;
    uint32_t foreseen; // marks the instructions that WGSL may evaluate early
    bool changed;
} Hider;

static bool is_foreseen(const Hider *hider, const Inst *value) {
    return is_constant(value) || is_spec_constant(value) || inst_is_marked(value, hider->foreseen);
}

static void hide(Hider *hider, Inst *inst, uint32_t index) {
    Inst *value = operand(inst, index);
    if (!is_foreseen(hider, value) || !can_spill(value))
        return;
    Builder builder = builder_before(inst);
    inst_set_operand(inst, index, build_reload(&hider->spiller, &builder, value));
    hider->changed = true;
}

// Operands that WGSL checks by themselves

static double lane_value(const Numeric *value, uint32_t lane, bool is_signed) {
    uint64_t bits = value->lanes[lane];
    if (value->kind == NUMBER_FLOAT)
        return float_from_bits(bits, value->width);
    return is_signed ? (double)int_from_bits(bits, value->width) : (double)bits;
}

static void require_within(Hider *hider, Inst *inst, uint32_t index, double least, double most) {
    Numeric value;
    bool holds = numeric_from_constant(operand(inst, index), &value);
    for (uint32_t lane = 0; holds && lane < numeric_lane_count(&value); lane++)
        holds = least <= lane_value(&value, lane, true) && lane_value(&value, lane, true) <= most;
    if (!holds)
        hide(hider, inst, index);
}

static void require_nonzero(Hider *hider, Inst *inst, uint32_t index) {
    Numeric value;
    bool holds = numeric_from_constant(operand(inst, index), &value);
    for (uint32_t lane = 0; holds && lane < numeric_lane_count(&value); lane++)
        holds = lane_value(&value, lane, false) != 0;
    if (!holds)
        hide(hider, inst, index);
}

typedef bool Relation(double a, double b);

static bool are_ordered(double low, double high) {
    return low <= high;
}

static bool differ(double low, double high) {
    return low != high;
}

static bool fit_a_word(double offset, double count) {
    return offset + count <= 32;
}

// For an operand and the next, which are checked only if both are foreseen.
static void require_pair(Hider *hider, Inst *inst, uint32_t first, Relation *relation) {
    if (!is_foreseen(hider, operand(inst, first)))
        return;
    bool is_signed = glsl_op(inst) == GLSLstd450SClamp;
    Numeric a;
    Numeric b;
    bool holds = numeric_from_constant(operand(inst, first), &a) &&
                 numeric_from_constant(operand(inst, first + 1), &b);
    for (uint32_t lane = 0; holds && lane < numeric_lane_count(&a); lane++)
        holds = relation(lane_value(&a, lane, is_signed), lane_value(&b, lane, is_signed));
    if (!holds)
        hide(hider, inst, first + 1);
}

static void require_element(Hider *hider, Inst *inst, uint32_t index, const Inst *composite) {
    uint32_t count = type_element_count(composite);
    require_within(hider, inst, index, 0, count ? count - 1 : INT32_MAX);
}

static void check_indices(Hider *hider, Inst *chain) {
    const Inst *type = pointer_pointee(chain_base(chain));
    for (uint32_t at = 0; at < chain_index_count(chain); at++) {
        const Inst *element = type_at_index(type, chain_index(chain, at));
        if (type->op != SpvOpTypeStruct && !type_contains(type, CONTAINS_HANDLE))
            require_element(hider, chain, at + 1, type);
        type = element;
    }
}

static void check_arguments(Hider *hider, Inst *inst) {
    enum { FIRST = EXT_FIRST_ARGUMENT, SECOND };
    switch (glsl_op(inst)) {
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
    case GLSLstd450SClamp:
    case GLSLstd450UClamp: require_pair(hider, inst, SECOND, are_ordered); break;
    case GLSLstd450SmoothStep: require_pair(hider, inst, FIRST, differ); break;
    case GLSLstd450Ldexp:
        require_within(hider, inst, SECOND, INT32_MIN, type_width(inst->type) == 16 ? 16 : 128);
        break;
    default: break;
    }
}

static void check_operands(Hider *hider, Inst *inst) {
    switch (inst->op) {
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod: require_nonzero(hider, inst, 1); break;
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        require_within(hider, inst, 1, 0, type_width(inst->type) - 1.0);
        break;
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        require_pair(hider, inst, inst->operand_count - 2, fit_a_word);
        break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        require_element(hider, inst, inst->operand_count - 1, operand(inst, 0)->type);
        break;
    case SpvOpGroupNonUniformShuffle:
    case SpvOpGroupNonUniformShuffleXor:
    case SpvOpGroupNonUniformShuffleUp:
    case SpvOpGroupNonUniformShuffleDown:
        require_within(hider, inst, 2, 0, MAX_SUBGROUP_SIZE - 1);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: check_indices(hider, inst); break;
    default: check_arguments(hider, inst); break;
    }
}

// Operations that WGSL evaluates whole

// A shuffle's unused operand is not written out.
static bool operands_are_foreseen(const Hider *hider, const Inst *inst) {
    if (inst->op == SpvOpVectorShuffle) {
        uint32_t first_lanes = type_lane_count(operand(inst, 0)->type);
        for (uint32_t at = SHUFFLE_FIRST_LANE; at < inst->operand_count; at++)
            if (literal(inst, at) != UNDEFINED_LANE &&
                !is_foreseen(hider, operand(inst, literal(inst, at) >= first_lanes)))
                return false;
        return true;
    }
    for (uint32_t at = first_argument(inst); at < inst->operand_count; at++)
        if (operand(inst, at) && !is_foreseen(hider, operand(inst, at)))
            return false;
    return inst->operand_count > first_argument(inst) && operand(inst, first_argument(inst));
}

// Integers wrap, so few of their operations can. Nearly all that makes or converts a float can.
static bool can_fail(const Inst *inst) {
    switch (inst->op) {
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpCopyObject:
    case SpvOpSelect:
    case SpvOpFNegate: return false;
    case SpvOpShiftLeftLogical:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod: return true;
    default:
        return type_is_float(inst->type) ||
               (!type_is_bool(inst->type) &&
                type_is_float(operand(inst, first_argument(inst))->type));
    }
}

static void visit(Hider *hider, Inst *inst) {
    check_operands(hider, inst);
    bool is_arithmetic = inst_is_pure(inst) && inst->op != SpvOpPhi &&
                         type_is_plain_value(inst->type) &&
                         (inst->op != SpvOpExtInst || inst->ext_set == EXT_SET_GLSL);
    if (!is_arithmetic || !operands_are_foreseen(hider, inst))
        return;
    if (can_fail(inst))
        hide(hider, inst, first_argument(inst));
    else
        inst_mark_only(inst, hider->foreseen);
}

bool hide_constant_errors(Module *module) {
    Hider hider = {spiller_create(module), module_new_mark(module), false};
    FOR_EACH_MODULE_INST (inst, module)
        visit(&hider, inst);
    return hider.changed;
}
