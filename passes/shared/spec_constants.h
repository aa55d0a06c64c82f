// Setting, fixing and folding specialization constants.
#pragma once

#include "ir/core/module.h"

// Settings are ID:VALUE pairs with commas or spaces between them. A value is true, false, or a
// number as C writes it.
bool spec_settings_are_well_formed(const char *settings);

// Sets the default value of each constant that the settings name, and returns those constants. A
// value that does not suit its constant's type is an error.
InstVector spec_settings_apply(Module *module, const char *settings, bool warn_of_unknown_ids);

// OpSpecConstant, OpSpecConstantTrue or OpSpecConstantFalse.
static inline bool is_spec_scalar(const Inst *inst) {
    return inst->op == SpvOpSpecConstant || inst->op == SpvOpSpecConstantTrue ||
           inst->op == SpvOpSpecConstantFalse;
}

// Makes such a one an ordinary constant with its default value. spec_constants_fold must follow.
void spec_constant_freeze(Inst *constant);

// Makes ordinary constants of the operations and composites that depend on no open constant, and
// brings the arrays that they size up to date.
bool spec_constants_fold(Module *module);
