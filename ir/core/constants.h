// Making and reading constants. Equal ones are one instruction. "Constant" here never includes
// specialization constants, whose values are unknown.
#pragma once

#include "ir/core/module.h"

// A boolean, integer or float from its bits; those beyond the type's width are dropped.
Inst *constant_scalar(Module *module, Inst *type, uint64_t bits);
// The same, in every component if the type is a vector.
Inst *constant_splat(Module *module, Inst *type, uint64_t bits);
Inst *constant_bool(Module *module, bool value);
Inst *constant_u32(Module *module, uint32_t value);
Inst *constant_i32(Module *module, int32_t value);
Inst *constant_f32(Module *module, float value);
Inst *constant_composite(Module *module, Inst *type, Inst *const *elements, uint32_t count);
Inst *constant_null(Module *module, Inst *type);
Inst *constant_undef(Module *module, Inst *type);

// True, false, a number, a null, or a composite.
static inline bool is_constant(const Inst *inst) {
    return inst_has(inst, TRAIT_CONSTANT);
}

static inline bool is_spec_constant(const Inst *inst) {
    return inst_has(inst, TRAIT_SPEC_CONSTANT);
}

static inline bool is_undef(const Inst *inst) {
    return inst->op == SpvOpUndef;
}

// Whether this is a scalar constant; `bits` then gets its value, zero-extended.
bool constant_bits(const Inst *inst, uint64_t *bits);
// The same for an integer that is neither negative nor above UINT32_MAX.
bool constant_index(const Inst *inst, uint32_t *index);
// The same for a scalar, or a vector whose components are all equal.
bool constant_splat_bits(const Inst *inst, uint64_t *bits);

// An element of a composite constant, null or undef; NULL for anything else.
Inst *constant_element(Module *module, const Inst *composite, uint32_t index);

// It takes NULL.
static inline bool is_splat_of(const Inst *inst, uint64_t wanted) {
    uint64_t bits;
    return inst && constant_splat_bits(inst, &bits) && bits == wanted;
}
