// A function's blocks as a graph, by their indices, and its dominator trees.
#pragma once

#include "ir/validate/words/checker.h"

enum { NO_BLOCK = UINT32_MAX / 2 };

// The edges of block `i` are `ends[first[i]]` up to `ends[first[i + 1]]`.
typedef struct Edges {
    uint32_t *first, *ends;
} Edges;

typedef struct FlowGraph {
    uint32_t count;
    Edges successors, predecessors; // distinct ones
} FlowGraph;

#define FOR_EACH_EDGE(end, edges, block)                                                           \
    for (uint32_t end##_at = (edges).first[block], end = 0;                                        \
         end##_at < (edges).first[(block) + 1] && (end = (edges).ends[end##_at], true);            \
         end##_at++)

// With `is_structural`, a header also leads to its merge block and its continue target, first.
// Every target must be a block of the function.
FlowGraph make_flow_graph(Checker *checker, const Body *body, bool is_structural);

typedef struct Dominators {
    uint32_t *parent;       // NO_BLOCK for the first block, and for those that it does not lead to
    uint32_t *first, *last; // the span of each block's subtree, from 1; 0 for those not reached
    uint32_t *order;        // the blocks that are reached, each after its dominators
    uint32_t count;         // of those
} Dominators;

Dominators find_dominators(Checker *checker, const FlowGraph *graph);

static inline bool tree_dominates(const Dominators *tree, uint32_t a, uint32_t b) {
    return tree->first[a] <= tree->first[b] && tree->first[b] <= tree->last[a];
}

// The operand at which a terminator's targets begin. Literals may come between them.
static inline uint32_t first_target(const Instruction *terminator) {
    return terminator->op == SpvOpBranch ? 0
           : terminator->op == SpvOpBranchConditional || terminator->op == SpvOpSwitch
               ? 1
               : terminator->count;
}

#define FOR_EACH_TARGET(label, terminator)                                                         \
    for (uint32_t label##_at = first_target(terminator); label##_at < (terminator)->count;         \
         label##_at++)                                                                             \
        for (Instruction *label = (terminator)->ids[label##_at]; label; label = NULL)

// constructs.c: the rules of structured control flow.
void check_constructs(Checker *checker, Body *body, const FlowGraph *branches);
