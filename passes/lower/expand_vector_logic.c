// Replaces OpLogicalAnd and OpLogicalOr on vectors, which naga takes only on scalars, by selects.

#include "passes/lower/passes.h"

static bool expand(Inst *inst) {
    if ((inst->op != SpvOpLogicalAnd && inst->op != SpvOpLogicalOr) || type_is_scalar(inst->type))
        return false;
    Word a = ID(operand(inst, 0));
    Word b = ID(operand(inst, 1));
    bool is_and = inst->op == SpvOpLogicalAnd;
    inst_rewrite(inst, SpvOpSelect, WORDS(a, is_and ? b : a, is_and ? a : b));
    return true;
}

bool expand_vector_logic(Module *module) {
    return rewrite_each_inst(module, expand);
}
