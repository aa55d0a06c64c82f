// Keeps the Volatile and Coherent of a parameter that goes away. They move to the variable or the
// parameter that its argument comes from, and so hold for more accesses, never for fewer.
#pragma once

#include "ir/core/module.h"

// False if an argument that needs them comes from something that cannot be decorated.
bool call_can_pass_on_qualifiers(const Inst *call);
void pass_on_qualifiers(const Inst *parameter, Inst *argument);
