// Copies of instructions, regions and functions, with their annotations and debug information.
#pragma once

#include "ir/core/inst_map.h"

// A copy with the same operands that is in no block yet.
Inst *inst_clone(Module *module, const Inst *original);

// Copies blocks into `function`, in order after `after`, and returns the last copy. `copies` maps
// each original to its copy. Operands go through it, so the caller can put in what stands for
// parameters or outside values beforehand; an instruction that is in it already is not copied.
Block *region_clone(Function *function, Block *after, Block *const *blocks, uint32_t count,
                    InstMap *copies);

// What stands for an instruction in a copy: itself if it was not copied.
static inline Inst *copy_of(const InstMap *copies, Inst *original) {
    Inst *copy = inst_map_get(copies, original);
    return copy ? copy : original;
}

// The copy is not exported.
Function *function_clone(Function *original, InstMap *copies);
