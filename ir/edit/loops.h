// A normal form for loops, for passes that move code out of one or copy its body.
#pragma once

#include "ir/core/inst_map.h"
#include "ir/core/operands.h"

// Gives each loop a preheader: a plain block that is the only way in, and leads nowhere else.
// It is then the header's dominator. Blocks that never run must have been pruned.
bool function_add_preheaders(Function *function);

typedef struct Loop {
    Block *preheader, *header, *merge;
    BlockVector blocks; // in structured order, the header first
    uint32_t size;      // in instructions
} Loop;

// Needs preheaders and a current Cfg, and outlasts both.
Loop loop_collect(Block *header);

// Whether loop_close can do its work: the loop ends, and a phi can carry all that leaves it.
bool loop_can_close(const Loop *loop);

// Has every value that outlives the loop pass through a phi of the merge block, so that a copy of
// the loop needs only to add to those phis. Needs a current Cfg, and keeps it so.
void loop_close(const Loop *loop);

// Has the phis of `block` take from the copies of their predecessors what those copies compute.
// Only the first `pair_count` pairs of each phi are looked at.
void phis_add_copied_edges(Block *block, uint32_t pair_count, const InstMap *copies);

// A phi of the merge block that takes the value from every predecessor.
Inst *exit_phi_create(Block *merge, Inst *value);

// Folds a branch that leaves for `merge` on one side.
void exit_test_fold(Block *test, const Block *merge, bool leaves);

// Whether a header chooses between two blocks of the body, which a copy could not do without a
// construct of its own.
static inline bool header_has_selection(const Block *header) {
    return header->last->op != SpvOpBranch &&
           !block_branches_to(header, block_merge_target(header));
}
