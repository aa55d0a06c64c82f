// Fixing and folding specialization constants.
#pragma once

#include "ir/eval/constant_values.h"

// Makes a scalar an ordinary constant with its default value. spec_constants_fold must follow.
void spec_constant_freeze(Inst *constant);

// Makes ordinary constants of the operations and composites that depend on no open constant, and
// brings the arrays that they size up to date.
bool spec_constants_fold(Module *module);
