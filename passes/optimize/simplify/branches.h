// Branches whose way is known, during a walk that keeps using the Cfg from before them.
#pragma once

#include "ir/core/module.h"

// Folds the block's terminator, or makes it plainer, as far as its construct allows.
bool simplify_branch(Block *block);
