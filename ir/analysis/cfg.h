// Block order, predecessors, dominators and constructs. Results are fields of Block.
#pragma once

#include "ir/core/operands.h"

#define NOT_IN_CFG UINT32_MAX

struct Cfg {
    // In structured order: a block follows its predecessors but for back edges, and a construct's
    // blocks are contiguous, the continue construct last and the merge block next. Merge and
    // continue blocks that never run are here; other blocks that never run are not.
    Block **blocks;
    uint32_t count;
    bool has_loops;       // any edge leads backwards
    bool has_dead_blocks; // any block of the function never runs
    Block *lone_block;
    Block **storage;
    uint32_t storage_size;
};

// Recomputed only after control flow has changed, and in place: copy what must outlast that.
// The function must have a body, and each block a terminator.
const Cfg *function_cfg(Function *function);

// Lists the blocks in structured order, if control flow has changed since that was last done.
void function_order_blocks(Function *function);

// A block dominates itself, and a function's signature dominates all its blocks. A block that never
// runs neither dominates nor is dominated.
static inline bool block_dominates(const Block *a, const Block *b) {
    return a->dominance_first <= b->dominance_first && b->dominance_first <= a->dominance_last;
}

// Whether a block is the header or lies between it and its merge block.
static inline bool construct_contains(const Block *header, const Block *block) {
    return header->order <= block->order && block->order < block_merge_target(header)->order;
}

// The header of the innermost loop that a block is part of, itself included; NULL if there is none.
static inline Block *innermost_loop(const Block *block) {
    return block_is_loop_header(block) ? (Block *)block : block->loop;
}

// Sets Inst.position throughout, for value_is_available.
void function_number_insts(Function *function);
// Whether `value` is a global or is computed before `place` on every path.
bool value_is_available(const Inst *value, const Inst *place);
