// Structured control flow. The constructs of a function form a tree, which follows from dominance
// in the graph where a header also leads to its merge block and its continue target.
#include "ir/validate/rules/flow_graph.h"

typedef enum ConstructKind { WHOLE_FUNCTION, SELECTION, SWITCH, LOOP, CONTINUE } ConstructKind;

typedef struct Construct Construct;
struct Construct {
    ConstructKind kind;
    uint32_t header, merge, continue_target; // a continue construct has its loop's
    const Construct *loop;      // the nearest loop or continue construct, itself included
    const Construct *breakable; // the nearest switch within that
    bool is_in_continue;        // of any loop
};

typedef struct Node {
    const Construct *outer, *inner; // they differ for a header
    Construct own, continued;       // the constructs that it begins
    uint32_t latch;                 // of a loop header
    uint32_t next_edge, caller;     // of the search
    uint32_t case_start;            // the target of a switch that it lies under
    uint32_t falls_to;              // of such a target
    bool is_visited, is_open, is_announced, is_case, is_fallen_into;
} Node;

typedef struct Structure {
    Checker *checker;
    BasicBlock *blocks;
    const FlowGraph *branches;
    FlowGraph graph;
    Dominators tree;
    Node *nodes;
    uint32_t *postorder, finished_count;
    bool is_sound;
} Structure;

static void refuse(Structure *structure, const Instruction *inst, Breach what) {
    report(structure->checker, inst, what);
    structure->is_sound = false;
}

static uint32_t named_by_merge(const BasicBlock *block, uint32_t operand) {
    return block->merge && operand < 1U + is_loop_header(block)
               ? arg(block->merge, operand)->block->index
               : NO_BLOCK;
}

static bool branches_to(const Structure *structure, uint32_t from, uint32_t target) {
    FOR_EACH_EDGE (to, structure->branches->successors, from)
        if (to == target)
            return true;
    return false;
}

static void note_back_edge(Structure *structure, uint32_t from, uint32_t to) {
    const BasicBlock *source = &structure->blocks[from];
    if ((to == named_by_merge(source, 0) || to == named_by_merge(source, 1)) &&
        !branches_to(structure, from, to))
        return;
    if (!is_loop_header(&structure->blocks[to]))
        refuse(structure, source->terminator,
               "back-edge: it branches back to a block that is not a loop header");
    else if (structure->nodes[to].latch != NO_BLOCK && structure->tree.first[to])
        refuse(structure, source->terminator, "back-edge-count: a loop has exactly one back edge");
    structure->nodes[to].latch = from;
}

static void open_node(Structure *structure, uint32_t block, uint32_t caller) {
    structure->nodes[block] = (Node){.latch = NO_BLOCK,
                                     .next_edge = structure->graph.successors.first[block],
                                     .caller = caller,
                                     .falls_to = NO_BLOCK,
                                     .is_visited = true,
                                     .is_open = true};
}

static void search_from(Structure *structure, uint32_t root) {
    const Edges *edges = &structure->graph.successors;
    open_node(structure, root, NO_BLOCK);
    for (uint32_t at = root; at != NO_BLOCK;) {
        Node *node = &structure->nodes[at];
        if (node->next_edge == edges->first[at + 1]) {
            structure->postorder[structure->finished_count++] = at;
            node->is_open = false;
            at = node->caller;
            continue;
        }
        uint32_t to = edges->ends[node->next_edge++];
        if (structure->nodes[to].is_open) {
            note_back_edge(structure, at, to);
        } else if (!structure->nodes[to].is_visited) {
            open_node(structure, to, at);
            at = to;
        }
    }
}

// Blocks that never run may not make cycles without a loop either.
static void find_back_edges(Structure *structure) {
    const uint32_t *first = structure->graph.predecessors.first;
    search_from(structure, 0);
    for (int takes_any = 0; takes_any < 2; takes_any++)
        for (uint32_t i = 1;
             i < structure->graph.count && structure->finished_count < structure->graph.count; i++)
            if (!structure->nodes[i].is_visited && (takes_any || first[i] == first[i + 1]))
                search_from(structure, i);
}

static const char wrong_exit[] =
    "construct-exit: it leaves its construct by neither a break nor a continue";
static const char wrong_continue[] =
    "continue-exit: every path from a continue target must reach the loop's back edge";

static Breach check_loop(Structure *structure, uint32_t header) {
    const Dominators *tree = &structure->tree;
    const BasicBlock *block = &structure->blocks[header];
    uint32_t target = named_by_merge(block, 1), latch = structure->nodes[header].latch;
    if (latch == NO_BLOCK)
        return "back-edge-count: a loop has exactly one back edge";
    if (!tree_dominates(tree, target, latch))
        return "continue-dominance: its continue target must dominate its back edge";
    if (target == header)
        return latch == header ? NULL : wrong_continue;
    if (tree->parent[target] == header)
        return NULL;
    structure->is_sound = false;
    bool is_entered = false;
    FOR_EACH_EDGE (from, structure->branches->predecessors, target)
        is_entered |= tree->first[from] && !tree_dominates(tree, header, from);
    return breach_or_doubt(structure->checker, block->merge,
                           is_entered && !is_loop_header(&structure->blocks[target]),
                           "continue-entry: its continue target is entered from outside the loop");
}

static void check_headers(Structure *structure) {
    for (uint32_t i = 0; i < structure->graph.count; i++) {
        const BasicBlock *block = &structure->blocks[i];
        if (!structure->tree.first[i] && is_loop_header(block) &&
            structure->tree.first[named_by_merge(block, 1)])
            doubt(structure->checker, block->merge,
                  "its continue target is reached, and it is not");
    }
    for (uint32_t i = 0; i < structure->tree.count; i++) {
        uint32_t header = structure->tree.order[i];
        const BasicBlock *block = &structure->blocks[header];
        if (!block->merge)
            continue;
        Breach found = structure->tree.parent[named_by_merge(block, 0)] != header
                           ? "merge-dominance: a header must strictly dominate its merge block"
                       : is_loop_header(block) ? check_loop(structure, header)
                                               : NULL;
        if (found)
            refuse(structure, block->merge, found);
    }
}

static void begin_construct(Structure *structure, uint32_t header) {
    Node *node = &structure->nodes[header];
    const BasicBlock *block = &structure->blocks[header];
    Construct *own = &node->own;
    *own = (Construct){SELECTION,
                       header,
                       named_by_merge(block, 0),
                       named_by_merge(block, 1),
                       node->outer->loop,
                       node->outer->breakable,
                       node->outer->is_in_continue};
    node->inner = own;
    if (is_loop_header(block)) {
        own->kind = own->continue_target == header ? CONTINUE : LOOP;
        own->loop = own;
        own->breakable = NULL;
        node->continued = *own;
        node->continued.kind = CONTINUE;
        node->continued.is_in_continue = true;
        node->continued.loop = &node->continued;
    } else if (block->terminator->op == SpvOpSwitch) {
        own->kind = SWITCH;
        own->breakable = own;
    }
}

static void assign_constructs(Structure *structure, const Construct *whole) {
    for (uint32_t i = 0; i < structure->tree.count; i++) {
        uint32_t at = structure->tree.order[i], above = structure->tree.parent[at];
        Node *node = &structure->nodes[at];
        node->outer = whole;
        if (above != NO_BLOCK) {
            const Node *parent = &structure->nodes[above];
            bool is_under_header = parent->inner != parent->outer;
            bool is_merge = is_under_header && parent->inner->merge == at;
            node->outer = is_merge ? parent->outer
                          : is_under_header && parent->inner->continue_target == at
                              ? &parent->continued
                              : parent->inner;
            node->case_start = is_under_header && !is_merge ? at : parent->case_start;
        }
        node->inner = node->outer;
        if (structure->blocks[at].merge)
            begin_construct(structure, at);
    }
}

// An edge from one case of a switch to a block outside that case.
static Breach note_fall(Structure *structure, uint32_t from, uint32_t to) {
    const Node *source = &structure->nodes[from];
    bool runs = is_reachable(&structure->blocks[source->inner->header]);
    if (runs && !is_reachable(&structure->blocks[from]))
        return NULL;
    Node *start = &structure->nodes[source->case_start], *target = &structure->nodes[to];
    if (start->falls_to == to)
        return NULL;
    bool is_single = target->is_case && start->falls_to == NO_BLOCK && !target->is_fallen_into;
    start->falls_to = to;
    target->is_fallen_into = true;
    return is_single ? NULL
                     : breach_or_doubt(structure->checker, structure->blocks[from].terminator, runs,
                                       "fall-through: a case may fall into one other case, which "
                                       "no third falls into");
}

static Breach check_edge(Structure *structure, uint32_t from, uint32_t to) {
    const Construct *within = structure->nodes[from].inner, *loop = within->loop;
    const Node *target = &structure->nodes[to];
    if (within->kind == CONTINUE && (to == within->header || to == within->merge))
        return from == structure->nodes[within->header].latch ? NULL : wrong_continue;
    if (is_loop_header(&structure->blocks[to]) && target->latch == from)
        return wrong_exit;
    if (target->outer == within) {
        bool leaves_case = within->kind == SWITCH && from != within->header &&
                           structure->tree.parent[to] == within->header;
        return leaves_case ? note_fall(structure, from, to) : NULL;
    }
    if (to == within->merge || (within->breakable && to == within->breakable->merge))
        return NULL;
    if (loop && loop->kind == LOOP && (to == loop->merge || to == loop->continue_target))
        return NULL;
    return loop && loop->kind == CONTINUE && to == loop->merge ? wrong_continue : wrong_exit;
}

static Breach mark_cases(Structure *structure, uint32_t header) {
    FOR_EACH_EDGE (to, structure->branches->successors, header) {
        if (structure->tree.parent[to] != header)
            return "case-dominance: a switch must dominate its cases";
        structure->nodes[to].is_case = true;
    }
    return NULL;
}

static Breach check_case_order(Structure *structure, const BasicBlock *block) {
    const Instruction *inst = block->terminator;
    uint32_t by_default = arg(inst, 1)->block->index, previous = NO_BLOCK, expected = NO_BLOCK;
    bool default_is_listed = false, is_in_order = true;
    FOR_EACH_TARGET (label, inst)
        default_is_listed |= label_at > 1 && label->block->index == by_default;
    FOR_EACH_TARGET (label, inst) {
        uint32_t target = label->block->index;
        if (label_at == 1 || target == previous)
            continue;
        is_in_order &= expected == NO_BLOCK || expected == target;
        previous = target;
        expected =
            target == named_by_merge(block, 0) ? NO_BLOCK : structure->nodes[target].falls_to;
        if (expected == by_default && !default_is_listed)
            expected = structure->nodes[by_default].falls_to;
    }
    return is_in_order && expected == NO_BLOCK
               ? NULL
               : breach_or_doubt(
                     structure->checker, inst, is_reachable(block),
                     "case-order: a case that falls into another must be listed right before it");
}

// Each block's branch may begin one new path without a selection merge; the other must be
// announced.
static Breach check_selection(Structure *structure, const BasicBlock *block) {
    const Instruction *terminator = block->terminator;
    if (block->merge)
        FOR_EACH_ARG (label, at, block->merge)
            structure->nodes[label->block->index].is_announced = true;
    uint32_t new_paths = 0;
    if (terminator->op != SpvOpBranch)
        FOR_EACH_TARGET (label, terminator) {
            new_paths += !structure->nodes[label->block->index].is_announced;
            structure->nodes[label->block->index].is_announced = true;
        }
    bool is_selection = block->merge && !is_loop_header(block);
    return !is_selection && (terminator->op == SpvOpSwitch || new_paths > 1)
               ? "selection-merge: this branch needs an OpSelectionMerge"
               : NULL;
}

static Breach check_branch(Structure *structure, uint32_t at) {
    const Construct *within = structure->nodes[at].inner;
    const Edges *edges = &structure->branches->successors;
    Breach found = check_selection(structure, &structure->blocks[at]);
    if (!found && within->kind == SWITCH && within->header == at)
        found = mark_cases(structure, at);
    FOR_EACH_EDGE (to, *edges, at)
        found = found ? found : check_edge(structure, at, to);
    return !found && within->is_in_continue && edges->first[at] == edges->first[at + 1]
               ? wrong_continue
               : found;
}

void check_constructs(Checker *checker, Body *body, const FlowGraph *branches) {
    static const Construct whole = {WHOLE_FUNCTION, NO_BLOCK, NO_BLOCK, NO_BLOCK,
                                    NULL,           NULL,     false};
    Structure structure = {
        .checker = checker, .blocks = body->blocks, .branches = branches, .is_sound = true};
    structure.graph = make_flow_graph(checker, body, true);
    structure.tree = find_dominators(checker, &structure.graph);
    structure.nodes = NEW_ARRAY(checker->scratch, Node, body->block_count);
    structure.postorder = NEW_ARRAY(checker->scratch, uint32_t, body->block_count);
    find_back_edges(&structure);
    check_headers(&structure);
    if (!structure.is_sound)
        return;
    assign_constructs(&structure, &whole);
    for (uint32_t i = structure.tree.count; i--;) {
        uint32_t at = structure.postorder[i];
        structure.is_sound &=
            report(checker, body->blocks[at].terminator, check_branch(&structure, at));
    }
    for (uint32_t i = 0; i < structure.tree.count && structure.is_sound; i++) {
        const BasicBlock *block = &body->blocks[structure.tree.order[i]];
        if (block->terminator->op == SpvOpSwitch && block->merge)
            report(checker, block->terminator, check_case_order(&structure, block));
    }
}
