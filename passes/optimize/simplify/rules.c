#include "passes/optimize/simplify/rules.h"

static bool has_invariant_output(const Module *module) {
    for (const Annotation *each = module->decorations.first; each; each = each->next_written)
        if (each->target && each->kind == SpvDecorationInvariant)
            return true;
    return false;
}

Rules rules_for(Module *module, const PassOptions *options) {
    Rules rules = {module, true, options->fast_math && !has_invariant_output(module)};
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES]) {
        switch (literal(mode, MODE_KIND)) {
        case SpvExecutionModeDenormFlushToZero:
        case SpvExecutionModeRoundingModeRTZ:
        case SpvExecutionModeRoundingModeRTPINTEL:
        case SpvExecutionModeRoundingModeRTNINTEL:
        case SpvExecutionModeFloatingPointModeALTINTEL:
            rules.default_floats = rules.fast_math = false;
            break;
        case SpvExecutionModeDenormPreserve:
        case SpvExecutionModeSignedZeroInfNanPreserve:
        case SpvExecutionModeRoundingModeRTE:
        case SpvExecutionModeContractionOff:
        case SpvExecutionModeFPFastMathDefault: rules.fast_math = false; break;
        default: break;
        }
    }
    return rules;
}

static Inst *simplify_copy(const Rules *rules, Inst *inst) {
    (void)rules;
    // A variable cannot carry NonUniform for one use alone.
    Inst *source = operand(inst, 0);
    bool is_carrier = (inst->decorated & DECORATED_NON_UNIFORM) && source->op == SpvOpVariable;
    return source->type == inst->type && !is_carrier ? source : NULL;
}

static Inst *simplify_undef(const Rules *rules, Inst *inst) {
    return constant_undef(rules->module, inst->type);
}

static Rule *rule_for(uint32_t op) {
    switch (op) {
    case SpvOpCopyObject: return simplify_copy;
    case SpvOpUndef: return simplify_undef;
    case SpvOpCompositeExtract: return simplify_extract;
    case SpvOpCompositeInsert: return simplify_insert;
    case SpvOpCompositeConstruct: return simplify_construct;
    case SpvOpCopyLogical: return simplify_relayout;
    case SpvOpVectorShuffle: return simplify_vector;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic: return simplify_any_lane;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSMod:
    case SpvOpSRem:
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return simplify_integer;
    case SpvOpBitcast: return simplify_bitcast;
    case SpvOpUConvert:
    case SpvOpSConvert: return simplify_conversion;
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFNegate:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
    case SpvOpTranspose:
    case SpvOpDot: return simplify_float;
    case SpvOpExtInst: return simplify_glsl;
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case SpvOpLogicalNot:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpAny:
    case SpvOpAll: return simplify_logic;
    case SpvOpSelect: return simplify_select;
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpULessThan:
    case SpvOpSLessThan:
    case SpvOpUGreaterThan:
    case SpvOpSGreaterThan:
    case SpvOpULessThanEqual:
    case SpvOpSLessThanEqual:
    case SpvOpUGreaterThanEqual:
    case SpvOpSGreaterThanEqual: return simplify_comparison;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return simplify_chain;
    default: return op >= SpvOpImageSampleImplicitLod && op <= SpvOpImage ? simplify_image : NULL;
    }
}

Inst *apply_rules(const Rules *rules, Inst *inst) {
    // Such a decoration may set a rounding mode, or saturate.
    if ((inst->decorated & DECORATED_OTHER) ||
        type_contains(inst->type, CONTAINS_COOPERATIVE | CONTAINS_ODD_NUMBER))
        return NULL;
    Inst *folded = fold_constants(rules, inst);
    if (folded)
        return folded;
    Rule *rule = rule_for(inst->op);
    return rule ? rule(rules, inst) : NULL;
}
