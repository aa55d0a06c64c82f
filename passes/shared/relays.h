// Has a jump leave the constructs that it crosses one by one, through their merge blocks. It sets a
// flag, and a new merge block on each construct passes it on.
#pragma once

#include "ir/core/module.h"

// Each break that is relayed out of ifs nests what follows it one deeper, and Direct3D allows 64
// levels in all.
enum { MAX_UNWRAPPED_BREAKS = 32 };

typedef struct Jump {
    Block *from, *to;
    Block *header; // of the innermost construct to stop at, which may be `from`
} Jump;

typedef VECTOR(Jump) Jumps;

// The header of the construct to stop at after this one; NULL if the jump can go straight on.
typedef Block *NextStop(const Block *header);

// Needs a current Cfg and a function without phis. All jumps out of one construct must have one
// target. It leaves blocks that never run, and uses for function_repair_dominance to mend.
void relay_jumps(Function *function, const Jumps *jumps, NextStop *next_stop);

// Gives an `if` or a switch a new merge block, which branches to the old one. It goes by the Cfg as
// it was last built.
Block *selection_add_merge(Block *header);

bool function_has_phis(const Function *function);
