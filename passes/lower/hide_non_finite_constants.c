// Makes each NaN and infinite 32-bit constant at run time, from its bits. WGSL refuses such a value
// wherever it can foresee it, so the bits are combined with a zero from a Private variable.

#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"
#include "passes/shared/local_constants.h"

static bool is_non_finite(const Inst *inst) {
    return inst->op == SpvOpConstant && type_is_float(inst->type) && type_width(inst->type) == 32 &&
           (literal(inst, 0) & FLOAT_EXPONENT_BITS) == FLOAT_EXPONENT_BITS;
}

static Inst *build_from_bits(Builder *builder, const Inst *constant, void *context) {
    Module *module = builder->module;
    Inst **zero = (Inst **)context;
    if (!*zero) {
        *zero = global_variable_create(module, SpvStorageClassPrivate, type_u32(module));
        variable_set_initializer(*zero, constant_u32(module, 0));
        set_name(*zero, "opaque_zero");
    }
    Inst *bits = constant_u32(module, literal(constant, 0));
    bits = BUILD(builder, SpvOpBitwiseOr, bits->type, build_load(builder, *zero), bits);
    return build_bitcast(builder, constant->type, bits);
}

bool hide_non_finite_constants(Module *module) {
    Inst *zero = NULL;
    return module_has_capability(module, SpvCapabilityShader) &&
           localize_constants(module,
                              (ConstantRule){is_non_finite, build_from_bits, (void *)&zero});
}
