// The primitives that change control flow. An edit can break structure, so passes go through
// these. Each keeps phis in step, and none needs a current Cfg unless it says so.
#pragma once

#include "ir/core/builder.h"

void block_set_selection_merge(Block *header, Block *merge);
void block_set_loop_merge(Block *header, Block *merge, Block *continue_target);
void block_clear_merge(Block *header);

// Removes what the phis of `to` take from `from`. Here and below, a NULL `to` means every block.
void phis_forget_edge(Block *from, Block *to);
// Removes what the phis of any block but `to` take from `from`.
void phis_keep_only_edge(Block *from, const Block *to);
// Has the phis of `to` take from `now` what they took from `before`.
void phis_rename_edge(Block *before, Block *now, Block *to);

// Has the edges from `from` to `before` lead to `now`. Phis are the caller's.
void block_redirect_edges(Block *from, const Block *before, Block *now);

// Removes the terminator, and its edges from the successors' phis. The merge stays.
void block_remove_terminator(Block *block);

// Moves `inst` and all after it into a new block, and returns that. The old block is left without
// a terminator. It must not be a loop header. The cost is that of the part moved, so to split one
// block many times, go backwards.
Block *block_split_open(Inst *inst);
// Leaves a loop header with only its phis and a branch to a new block, which it returns.
Block *loop_header_split(Block *header);
// Puts a new block on every edge from `from` to `to`.
Block *edge_split(Block *from, Block *to);
// Puts a new block before `block`, through which `predecessors` then reach it, with phis where
// their values differ.
Block *block_gather_predecessors(Block *block, Block *const *predecessors, uint32_t count);
// Appends to `block` the one that it branches to, which must have no other predecessor.
void blocks_join(Block *block, Block *successor);

// Makes a conditional branch or a switch go to `target` alone, and drops its selection merge.
// The caller has made sure that no nested break needs the construct.
void branch_fold(Block *block, Block *target);

// Removes the blocks that can never run. Merge and continue blocks that a header needs are emptied.
bool function_prune_blocks(Function *function);

// An `if` at the cursor. `else_block` is NULL unless asked for; without it, `header` is the merge's
// other predecessor. Each arm already branches to the merge, where the cursor then stands.
typedef struct IfBlocks {
    Block *header, *then_block, *else_block, *merge;
} IfBlocks;

IfBlocks build_if(Builder *builder, Inst *condition, bool with_else);

// `for (counter = first; counter < end; counter += step) body` at the cursor, compared unsigned.
// The cursor then stands after the loop.
typedef struct CountedLoop {
    Block *header, *body;
    Inst *counter;
} CountedLoop;

CountedLoop build_counted_loop(Builder *builder, Inst *first, Inst *end, Inst *step);

// Splits the block at the cursor, loop headers too. The cursor's block is left without a
// terminator, with the cursor at its end; the rest is returned.
Block *builder_split_block(Builder *builder);
