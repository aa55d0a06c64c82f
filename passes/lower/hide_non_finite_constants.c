// Makes each NaN and infinite constant of 16 or 32 bits at run time, from its bits in a local
// variable, as WGSL refuses such a value wherever it can foresee it. So too the largest float,
// which naga rounds up to a decimal that is out of range.

#include "passes/lower/passes.h"
#include "passes/shared/local_constants.h"

#include <float.h>
#include <math.h>

static double value_of(const Inst *constant) {
    return float_from_bits(literal(constant, 0), type_width(constant->type));
}

static bool is_out_of_range(const Inst *inst) {
    return type_is_float(inst->type) && type_width(inst->type) <= 32 &&
           type_is_plain_value(inst->type) && !type_contains(inst->type, CONTAINS_ODD_NUMBER) &&
           !isless(fabs(value_of(inst)), FLT_MAX);
}

static bool needs_hiding(const Inst *inst) {
    return inst->op == SpvOpConstant && is_out_of_range(inst);
}

static void warn_of_defaults(Module *module) {
    FOR_EACH_GLOBAL (inst, module)
        if (inst->op == SpvOpSpecConstant && is_out_of_range(inst))
            module_warn(module, inst,
                        "WGSL cannot state the default of %s, which is the largest float or not "
                        "finite; --specialize would help",
                        inst_describe(module, inst));
}

static Inst *build_from_bits(Builder *builder, const Inst *constant, void *context) {
    (void)context;
    Module *module = builder->module;
    bool is_half = type_width(constant->type) == 16;
    uint32_t bits =
        is_half ? (uint32_t)float_to_bits(value_of(constant), 32) : literal(constant, 0);
    Inst *variable = local_variable_create(builder->block->function, type_u32(module));
    variable_set_initializer(variable, constant_u32(module, bits));
    Inst *loaded = build_load(builder, variable);
    Inst *value = build_bitcast(builder, type_float(module, 32), loaded);
    return is_half ? BUILD(builder, SpvOpFConvert, constant->type, value) : value;
}

bool hide_non_finite_constants(Module *module) {
    if (!module_has_capability(module, SpvCapabilityShader))
        return false;
    warn_of_defaults(module);
    return localize_constants(module, (ConstantRule){needs_hiding, build_from_bits, NULL});
}
