#include "ir/interpret/hints.h"

#include "ir/core/ir.h"
#include "ir/eval/constant_values.h"

enum { LARGEST_SIZE = 4096 };

static void hint_constant(Arena *arena, Hints *hints, const Inst *value) {
    uint64_t bits;
    if (!constant_splat_bits(value, &bits) || type_contains(value->type, CONTAINS_ODD_NUMBER))
        return;
    if (type_is_int(value->type))
        PUSH(arena, &hints->ints, (uint64_t)int_from_bits(bits, type_width(value->type)));
    else if (type_is_float(value->type))
        PUSH(arena, &hints->floats, float_from_bits(bits, type_width(value->type)));
}

// 0 unless it is an integer constant, or a specialization constant with a default.
static uint64_t default_of(const Inst *value) {
    uint64_t bits = 0;
    if (!type_is_int(value->type))
        return 0;
    if (is_spec_scalar(value))
        return spec_scalar_default(value);
    return constant_splat_bits(value, &bits) ? bits : 0;
}

static uint64_t size_shown_by(const Inst *inst) {
    uint64_t bits = 0;
    switch (inst->op) {
    case SpvOpSpecConstant: return default_of(inst);
    case SpvOpTypeArray:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSMod:
    case SpvOpSRem: return default_of(operand(inst, 1));
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return (uint64_t)1 << default_of(operand(inst, 1)) % 64;
    case SpvOpBitwiseAnd:
        bits = default_of(operand(inst, 1));
        return bits & (bits + 1) ? bits & (0 - bits) : bits + 1;
    default: return 0;
    }
}

static void hint_operation(Arena *arena, Hints *hints, const Inst *inst) {
    hints->asks_array_lengths |=
        inst->op == SpvOpArrayLength || inst->op == SpvOpUntypedArrayLengthKHR;
    if (inst->op == SpvOpSwitch)
        for (uint32_t i = 0; i < switch_case_count(inst); i++)
            PUSH(arena, &hints->ints, switch_case_value(inst, i));
    if (inst->op >= SpvOpIEqual && inst->op <= SpvOpFUnordGreaterThanEqual)
        FOR_EACH_ID_OPERAND (use, inst)
            hint_constant(arena, hints, use->def);
}

static void note_size(bool *is_size, const Inst *inst) {
    uint64_t size = size_shown_by(inst);
    if (size <= LARGEST_SIZE)
        is_size[size] = true;
}

Hints hints_gather(Arena *arena, Module *module) {
    Hints hints = {.has_addresses = module_addressing_model(module) != SpvAddressingModelLogical};
    bool is_size[LARGEST_SIZE + 1] = {0};
    FOR_EACH_GLOBAL (inst, module)
        note_size(is_size, inst);
    FOR_EACH_MODULE_INST (inst, module) {
        note_size(is_size, inst);
        hint_operation(arena, &hints, inst);
    }
    for (uint64_t size = 2; size <= LARGEST_SIZE; size++)
        if (is_size[size])
            PUSH(arena, &hints.sizes, size);
    return hints;
}
