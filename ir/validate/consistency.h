// Checks a module as it is in memory. Writing and reading it again would repair what this finds.
#pragma once

#include "ir/core/module.h"

// NULL, or what is wrong with its lists, its uses, its intern tables or its cached analyses. It may
// come only between passes.
const char *module_find_inconsistency(Module *module);
