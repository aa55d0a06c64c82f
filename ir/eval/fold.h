// Between constants and the values that ir/eval computes with.
#pragma once

#include "ir/eval/eval.h"

// False unless it is a constant boolean, number, vector or matrix, with no undefined part.
bool numeric_from_constant(const Inst *constant, Numeric *value);
Inst *constant_from_numeric(Module *module, Inst *type, const Numeric *value);

enum { MAX_EVAL_OPERANDS = 4 };

// The operands of an instruction that eval_inst takes start here.
static inline uint32_t first_argument(const Inst *inst) {
    return inst->op == SpvOpExtInst ? EXT_FIRST_ARGUMENT : 0;
}

// What an instruction gives for those operands. False if that is unknown or not wholly defined.
bool eval_inst(const Inst *inst, const Numeric *operands, Numeric *result);
