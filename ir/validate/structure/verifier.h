// Checks, in linear time, all that passes and the interpreter rely on. It is no second spirv-val,
// and must never refuse what that accepts.
#pragma once

#include "ir/core/module.h"

// Takes a module fresh from the reader, and fails its context with the place and the cause.
void verify_module(Module *module);
