// Computes OpSMod from OpSRem. naga goes through floats, which is wrong for large operands, and
// fails on vectors.

#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"

static bool expand(Inst *inst) {
    if (inst->op != SpvOpSMod)
        return false;
    Builder builder = builder_before(inst);
    Inst *divisor = operand(inst, 1);
    Inst *remainder = BUILD(&builder, SpvOpSRem, inst->type, operand(inst, 0), divisor);
    Inst *signs = build_binary(&builder, SpvOpBitwiseXor, remainder, divisor);
    Inst *signs_differ = build_comparison_with_zero(&builder, SpvOpSLessThan, signs);
    Inst *is_zero = build_comparison_with_zero(&builder, SpvOpIEqual, remainder);
    Inst *sum = build_binary(&builder, SpvOpIAdd, remainder, divisor);
    Inst *unless_zero = build_select(&builder, signs_differ, sum, remainder);
    inst_replace(inst, build_select(&builder, is_zero, remainder, unless_zero));
    return true;
}

bool expand_signed_modulo(Module *module) {
    return rewrite_each_inst(module, expand);
}
