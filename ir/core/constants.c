#include "ir/core/constants.h"

#include "ir/core/intern.h"
#include "ir/core/types.h"

Inst *constant_scalar(Module *module, Inst *type, uint64_t bits) {
    if (type->op == SpvOpTypeBool)
        return intern(module, bits & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type, NULL, 0);
    uint32_t width = type_width(type);
    // A narrow signed integer fills its word with its sign.
    bits = type_is_signed(type) ? (uint64_t)int_from_bits(bits, width) : bits & width_mask(width);
    Word words[] = {LITERAL(bits), LITERAL(bits >> 32)};
    return intern(module, SpvOpConstant, type, words, width > 32 ? 2 : 1);
}

Inst *constant_splat(Module *module, Inst *type, uint64_t bits) {
    if (type->op != SpvOpTypeVector)
        return constant_scalar(module, type, bits);
    Inst *component = constant_scalar(module, type_element(type, 0), bits);
    uint32_t count = type_lane_count(type);
    Inst **components = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        components[i] = component;
    return constant_composite(module, type, components, count);
}

Inst *constant_bool(Module *module, bool value) {
    return constant_scalar(module, type_bool(module), value);
}

Inst *constant_u32(Module *module, uint32_t value) {
    return constant_scalar(module, type_u32(module), value);
}

Inst *constant_i32(Module *module, int32_t value) {
    return constant_scalar(module, type_i32(module), (uint32_t)value);
}

Inst *constant_f32(Module *module, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return constant_scalar(module, type_float(module, 32), bits);
}

Inst *constant_composite(Module *module, Inst *type, Inst *const *elements, uint32_t count) {
    return intern_with_ids(module, SpvOpConstantComposite, type, NULL, elements, count);
}

Inst *constant_null(Module *module, Inst *type) {
    return intern(module, SpvOpConstantNull, type, NULL, 0);
}

Inst *constant_undef(Module *module, Inst *type) {
    return intern(module, SpvOpUndef, type, NULL, 0);
}

bool constant_bits(const Inst *inst, uint64_t *bits) {
    switch (inst->op) {
    case SpvOpConstant:
        *bits = literal(inst, 0);
        if (inst->operand_count > 1)
            *bits |= (uint64_t)literal(inst, 1) << 32;
        *bits &= width_mask(literal(inst->type, 0));
        return inst->operand_count <= 2;
    case SpvOpConstantTrue: *bits = 1; return true;
    case SpvOpConstantFalse: *bits = 0; return true;
    case SpvOpConstantNull: *bits = 0; return type_is_scalar(inst->type);
    default: return false;
    }
}

bool constant_index(const Inst *inst, uint32_t *index) {
    uint64_t bits;
    if (!constant_bits(inst, &bits) || inst->type->op != SpvOpTypeInt || bits > UINT32_MAX)
        return false;
    *index = (uint32_t)bits;
    return !type_is_signed(inst->type) || int_from_bits(bits, type_width(inst->type)) >= 0;
}

bool constant_splat_bits(const Inst *inst, uint64_t *bits) {
    if (!is_constant(inst))
        return false;
    if (inst->type->op != SpvOpTypeVector)
        return constant_bits(inst, bits);
    *bits = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        uint64_t lane;
        if (!constant_bits(operand(inst, i), &lane) || (i > 0 && lane != *bits))
            return false;
        *bits = lane;
    }
    return true;
}

Inst *constant_element(Module *module, const Inst *composite, uint32_t index) {
    if (!composite->type || !type_is_composite(composite->type))
        return NULL;
    if (composite->op == SpvOpConstantComposite)
        return index < composite->operand_count ? operand(composite, index) : NULL;
    if (composite->op != SpvOpConstantNull && !is_undef(composite))
        return NULL;
    Inst *type = type_element(composite->type, index);
    if (is_undef(composite))
        return constant_undef(module, type);
    return type_is_scalar(type) ? constant_scalar(module, type, 0) : constant_null(module, type);
}
