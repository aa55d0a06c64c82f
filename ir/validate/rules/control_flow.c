// The graph of a function's blocks: its edges, the order of its blocks and how deep they nest.
#include "ir/validate/rules/chapters.h"
#include "ir/validate/rules/flow_graph.h"

static bool is_block_of(const Body *body, const Instruction *label) {
    return label->op == SpvOpLabel && label->block->body == body;
}

static bool check_targets(Checker *checker, const BasicBlock *block, uint32_t merge_mark) {
    static const char no_block[] = "branch-target: what it names is not a block of its function";
    const Body *body = block->body;
    if (block->merge) {
        FOR_EACH_ARG (label, at, block->merge)
            if (!is_block_of(body, label))
                return report(checker, block->merge, no_block);
        Instruction *merge = block->merge->ids[0];
        if (is_loop_header(block) && (merge == block->label || merge == block->merge->ids[1]))
            return report(
                checker, block->merge,
                "loop-merge: its merge block may be neither its header nor its continue target");
        if (merge->mark == merge_mark)
            return report(checker, block->merge,
                          "merge-shared: its merge block is another header's too");
        merge->mark = merge_mark;
    }
    FOR_EACH_TARGET (label, block->terminator) {
        if (!is_block_of(body, label))
            return report(checker, block->terminator, no_block);
        if (label->block == body->blocks)
            return report(checker, block->terminator,
                          "branch-first: nothing may branch to a function's first block");
    }
    if (block->merge && (block->merge->ids[0] == body->blocks->label ||
                         arg(block->merge, 1) == body->blocks->label))
        give_up(checker, block->merge, "a header", "that names its function's first block");
    return true;
}

// For each block, the header that names it as its merge block or its continue target.
static const BasicBlock **find_headers(Checker *checker, const Body *body) {
    const BasicBlock **headers = NEW_ARRAY(checker->scratch, const BasicBlock *, body->block_count);
    for (const BasicBlock *block = body->blocks; block != body->blocks + body->block_count; block++)
        if (block->merge)
            FOR_EACH_ARG (label, at, block->merge)
                if (label->block != block)
                    headers[label->block->index] = block;
    return headers;
}

static void check_depth(Checker *checker, const Body *body, const Dominators *tree) {
    uint32_t limit = checker->rules->limits[LIMIT_NESTING_DEPTH];
    const BasicBlock **headers = find_headers(checker, body);
    uint32_t *depths = NEW_ARRAY(checker->scratch, uint32_t, body->block_count);
    for (uint32_t i = 1; i < tree->count; i++) {
        const BasicBlock *block = &body->blocks[tree->order[i]], *header = headers[block->index];
        const BasicBlock *parent = &body->blocks[tree->parent[block->index]];
        bool continues_itself = block->merge && arg(block->merge, 1) == block->label;
        uint32_t depth = continues_itself ? depths[parent->index] + 1
                         : header ? depths[header->index] + (arg(header->merge, 0) != block->label)
                                  : depths[parent->index] + (parent->merge != NULL);
        if ((depths[block->index] = depth) > limit) {
            report(
                checker, block->label,
                breach(checker, "limit-nesting: constructs are nested more than %u deep", limit));
            return;
        }
    }
}

static void check_reconvergence(Checker *checker, const Body *body) {
    const BasicBlock **headers = find_headers(checker, body);
    for (const BasicBlock *block = body->blocks; block != body->blocks + body->block_count; block++)
        if (block->terminator->op == SpvOpSwitch)
            FOR_EACH_TARGET (label, block->terminator)
                headers[label->block->index] = block;
    for (const BasicBlock *block = body->blocks; block != body->blocks + body->block_count; block++)
        if (block->predecessor_count > 1 && !headers[block->index] && !is_loop_header(block) &&
            !(block->merge && arg(block->merge, 0) == block->label))
            report(checker, block->label,
                   "reconvergence: with maximal reconvergence, paths may join only where a header "
                   "says");
}

static void note_graph(Checker *checker, Body *body, const FlowGraph *graph,
                       const Dominators *tree) {
    for (uint32_t i = 0; i < body->block_count; i++) {
        BasicBlock *block = &body->blocks[i];
        block->predecessors = graph->predecessors.ends + graph->predecessors.first[i];
        block->predecessor_count = graph->predecessors.first[i + 1] - graph->predecessors.first[i];
        block->dominance_first = tree->first[i];
        block->dominance_last = tree->last[i];
        if (tree->parent[i] != NO_BLOCK && tree->parent[i] > i)
            report(checker, block->label,
                   "block-order: a block must come after the blocks that dominate it");
    }
}

bool check_control_flow(Checker *checker, Body *body) {
    uint32_t merge_mark = new_mark(checker);
    bool is_graph = true;
    for (uint32_t i = 0; i < body->block_count; i++)
        is_graph &= check_targets(checker, &body->blocks[i], merge_mark);
    if (!is_graph || !body->block_count)
        return is_graph;
    if (body->block_count == 1 && !body->blocks->merge) {
        body->blocks->dominance_first = body->blocks->dominance_last = 1;
        return true;
    }
    FlowGraph graph = make_flow_graph(checker, body, false);
    ArenaMark start = arena_mark(checker->scratch);
    Dominators tree = find_dominators(checker, &graph);
    note_graph(checker, body, &graph, &tree);
    if (body->callers & HAS_MAXIMAL_RECONVERGENCE)
        check_reconvergence(checker, body);
    if (ENABLES(checker, Shader)) {
        if (body->block_count > checker->rules->limits[LIMIT_NESTING_DEPTH])
            check_depth(checker, body, &tree);
        check_constructs(checker, body, &graph);
    }
    arena_release(checker->scratch, start);
    return true;
}
