// Lets two branches share a value that each computes for itself.
#pragma once

#include "ir/core/module.h"

// Moves `earlier` to where it dominates `later`, if that is near and it is harmless to run there.
// Needs a current Cfg.
bool hoist_above(Inst *earlier, const Block *later);
