// What depends on which invocations run it together. Code that leaves a loop or a branch is run by
// more of them at once, and later; code that enters one, by fewer.
#pragma once

#include "ir/core/module.h"

// Whether a pointer or a handle may come from an array of descriptors by an index that is neither
// constant nor NonUniform. All that use it together must agree on that index, which a branch or a
// trip of a loop can ensure though it varies outside.
bool needs_uniform_index(const Inst *value);

// Whether it does the same whoever runs it together, and no other invocation can tell when it ran.
bool inst_ignores_company(const Inst *inst);
