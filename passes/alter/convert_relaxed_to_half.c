// Computes RelaxedPrecision arithmetic on scalars and vectors in 16-bit floats, converting where a
// value enters or leaves it, and removes every RelaxedPrecision decoration. Memory, matrices and
// the interface keep their types.
#include "passes/alter/passes.h"

typedef struct Halver {
    Module *module;
    uint32_t is_widening; // marks our conversions back to 32 bits
    InstVector narrowings, widenings;
} Halver;

static bool is_float32(const Inst *type) {
    return type_is_float32(type) && type->op != SpvOpTypeMatrix;
}

static bool has_half_form(const Inst *inst) {
    if (inst->op == SpvOpExtInst) {
        enum GLSLstd450 op = glsl_op(inst);
        return (op >= GLSLstd450Round && op <= GLSLstd450InverseSqrt) ||
               (op >= GLSLstd450FMin && op <= GLSLstd450Fma) ||
               (op >= GLSLstd450Length && op <= GLSLstd450Refract) ||
               (op >= GLSLstd450NMin && op <= GLSLstd450NClamp);
    }
    return (inst->op >= SpvOpSNegate && inst->op <= SpvOpDot) ||
           (inst->op >= SpvOpVectorExtractDynamic && inst->op <= SpvOpCopyObject) ||
           inst->op == SpvOpConvertSToF || inst->op == SpvOpConvertUToF ||
           inst->op == SpvOpSelect || inst->op == SpvOpPhi;
}

static bool should_halve(const Inst *inst) {
    if (!(inst->decorated & DECORATED_RELAXED))
        return false;
    bool compares = inst->op >= SpvOpFOrdEqual && inst->op <= SpvOpFUnordGreaterThanEqual;
    if (compares ? !is_float32(operand(inst, 0)->type)
                 : !is_float32(inst->type) || !has_half_form(inst))
        return false;
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *type = use->def->type;
        if (type && !is_float32(type) && !type_is_int(type) && !type_is_bool(type))
            return false;
    }
    return true;
}

static Inst *half_type(Module *module, const Inst *type) {
    return type_vector(module, type_float(module, 16), type_lane_count(type));
}

static Inst *narrow(Halver *halver, Builder *builder, Inst *value) {
    Module *module = halver->module;
    Inst *type = half_type(module, value->type);
    uint64_t bits = 0;
    if (constant_splat_bits(value, &bits))
        return constant_splat(module, type, float_to_bits(float_from_bits(bits, 32), 16));
    Inst *narrowing = BUILD(builder, SpvOpFConvert, type, value);
    PUSH(module->scratch, &halver->narrowings, narrowing);
    return narrowing;
}

static void halve(Halver *halver, Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst) {
        if (!is_float32(use->def->type))
            continue;
        Builder builder =
            inst->op == SpvOpPhi ? builder_at_end(use_block(use)) : builder_before(inst);
        use_set(use, narrow(halver, &builder, use->def));
    }
    if (!is_float32(inst->type))
        return;
    Builder builder = builder_after(inst);
    Inst *widening = build_words(&builder, SpvOpFConvert, inst->type, WORDS(LITERAL(0)));
    inst_replace_uses(inst, widening);
    inst_set_operand(widening, 0, inst);
    inst->type = half_type(halver->module, inst->type);
    inst_mark(widening, halver->is_widening, NULL);
    PUSH(halver->module->scratch, &halver->widenings, widening);
}

static void remove_round_trips(Halver *halver) {
    FOR_EACH (Inst, narrowing, &halver->narrowings)
        if (inst_is_marked(operand(narrowing, 0), halver->is_widening))
            inst_replace(narrowing, operand(operand(narrowing, 0), 0));
    FOR_EACH (Inst, widening, &halver->widenings)
        if (!widening->uses)
            inst_remove(widening);
}

bool convert_relaxed_to_half(Module *module) {
    InstVector relaxed = {0};
    FOR_EACH_MODULE_INST (inst, module)
        if (should_halve(inst))
            PUSH(module->scratch, &relaxed, inst);
    if (relaxed.count) {
        module_add_capability(module, SpvCapabilityFloat16);
        module_host_changes(module)->lowers_precision = true;
    }
    Halver halver = {.module = module, .is_widening = module_new_mark(module)};
    FOR_EACH (Inst, inst, &relaxed)
        halve(&halver, inst);
    remove_round_trips(&halver);

    return undecorate_everywhere(module, SpvDecorationRelaxedPrecision) || relaxed.count;
}
