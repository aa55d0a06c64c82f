// Turns multiplication, unsigned division and unsigned remainder by a power of two into a shift or
// a mask.

#include "passes/optimize/passes.h"

static bool is_constant_power_of_two(const Inst *value, uint64_t *bits) {
    return constant_splat_bits(value, bits) && *bits && !(*bits & (*bits - 1));
}

static void rewrite(Inst *inst, SpvOp op, Inst *value, uint64_t number) {
    Inst *constant = constant_splat(inst_module(inst), inst->type, number);
    inst_rewrite(inst, op, WORDS(ID(value), ID(constant)));
    // The top bit is a negative factor, but a shift by it overflows for other values.
    undecorate(inst, SpvDecorationNoSignedWrap);
}

static bool reduce(Inst *inst) {
    if ((inst->op != SpvOpIMul && inst->op != SpvOpUDiv && inst->op != SpvOpUMod) ||
        !type_is_int(inst->type))
        return false;
    uint64_t bits = 0;
    Inst *value = operand(inst, 0);
    if (!is_constant_power_of_two(operand(inst, 1), &bits)) {
        if (inst->op != SpvOpIMul || !is_constant_power_of_two(value, &bits))
            return false;
        value = operand(inst, 1);
    }
    if (inst->op == SpvOpUMod)
        rewrite(inst, SpvOpBitwiseAnd, value, bits - 1);
    else
        rewrite(inst, inst->op == SpvOpIMul ? SpvOpShiftLeftLogical : SpvOpShiftRightLogical, value,
                lowest_set_bit(bits));
    return true;
}

bool strength_reduction(Module *module) {
    return rewrite_each_inst(module, reduce);
}
