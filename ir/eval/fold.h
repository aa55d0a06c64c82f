// Between constants and the values that ir/eval computes with.
#pragma once

#include "ir/eval/eval.h"

// False unless it is a constant boolean, number, vector or matrix, with no undefined part.
bool numeric_from_constant(const Inst *constant, Numeric *value);
Inst *constant_from_numeric(Module *module, Inst *type, const Numeric *value);

enum { MAX_EVAL_OPERANDS = 4 };

// The operands of an instruction that fold_inst takes start here.
static inline uint32_t first_argument(const Inst *inst) {
    return inst->op == SpvOpExtInst ? EXT_FIRST_ARGUMENT : 0;
}

// Whether no execution mode changes rounding or flushes denormals.
bool module_has_default_floats(const Module *module);

// Devices differ on denormals, infinities and NaNs, so no operation that meets one is folded.
bool numeric_is_portable(const Numeric *value);

// What an instruction gives for those operands on every device. False if that is unknown, not
// wholly defined, or up to the device.
bool fold_inst(const Inst *inst, const Numeric *operands, bool default_floats, Numeric *result);
// The same for one whose result is a struct of two.
bool fold_inst_pair(const Inst *inst, const Numeric *operands, bool default_floats,
                    Numeric results[2]);
