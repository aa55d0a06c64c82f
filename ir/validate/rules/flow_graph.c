#include "ir/validate/rules/flow_graph.h"

static uint32_t *new_numbers(Checker *checker, size_t count) {
    return NEW_ARRAY(checker->scratch, uint32_t, count);
}

static Edges reversed(Checker *checker, Edges edges, uint32_t count) {
    Edges back = {new_numbers(checker, count + 2), new_numbers(checker, edges.first[count])};
    for (uint32_t i = 0; i < edges.first[count]; i++)
        back.first[edges.ends[i] + 2]++;
    for (uint32_t i = 2; i < count + 2; i++)
        back.first[i] += back.first[i - 1];
    for (uint32_t from = 0; from < count; from++)
        FOR_EACH_EDGE (to, edges, from)
            back.ends[back.first[to + 1]++] = from;
    return back;
}

FlowGraph make_flow_graph(Checker *checker, const Body *body, bool is_structural) {
    uint32_t count = body->block_count, used = 0;
    size_t most = 0;
    for (uint32_t i = 0; i < count; i++)
        most += body->blocks[i].terminator->count + 2U;
    Edges edges = {new_numbers(checker, count + 1),
                   UNINITIALIZED_ARRAY(checker->scratch, uint32_t, most)};
    for (uint32_t i = 0; i < count; i++) {
        const BasicBlock *block = &body->blocks[i];
        uint32_t mark = new_mark(checker);
        if (is_structural && block->merge)
            FOR_EACH_ARG (label, at, block->merge) {
                label->block->mark = mark;
                edges.ends[used++] = label->block->index;
            }
        FOR_EACH_TARGET (label, block->terminator)
            if (label->block->mark != mark) {
                label->block->mark = mark;
                edges.ends[used++] = label->block->index;
            }
        edges.first[i + 1] = used;
    }
    return (FlowGraph){count, edges, reversed(checker, edges, count)};
}

// Lengauer and Tarjan's algorithm. Blocks go by their number in a depth-first search, from 1.
typedef struct Vertex {
    uint32_t block, next_edge;
    uint32_t parent, semi, dominator;
    uint32_t ancestor, best; // in the forest of those that are done
    uint32_t bucket, next_in_bucket;
    uint32_t size, next_free; // of its subtree of the dominator tree
} Vertex;

static uint32_t number_blocks(const FlowGraph *graph, Vertex *vertices, uint32_t *numbers) {
    uint32_t count = numbers[0] = 1;
    vertices[1] = (Vertex){.semi = 1, .best = 1, .size = 1};
    for (uint32_t at = 1; at;) {
        Vertex *vertex = &vertices[at];
        if (vertex->next_edge == graph->successors.first[vertex->block + 1]) {
            at = vertex->parent;
            continue;
        }
        uint32_t block = graph->successors.ends[vertex->next_edge++];
        if (numbers[block])
            continue;
        numbers[block] = ++count;
        vertices[count] = (Vertex){.block = block,
                                   .next_edge = graph->successors.first[block],
                                   .parent = at,
                                   .semi = count,
                                   .best = count,
                                   .size = 1};
        at = count;
    }
    return count;
}

// The vertex with the lowest semidominator on the way up the forest, which it shortens.
static uint32_t lowest_above(Vertex *vertices, uint32_t start, uint32_t *path) {
    uint32_t depth = 0;
    for (uint32_t at = start; vertices[at].ancestor && vertices[vertices[at].ancestor].ancestor;
         at = vertices[at].ancestor)
        path[depth++] = at;
    while (depth) {
        Vertex *vertex = &vertices[path[--depth]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (vertices[above->best].semi < vertices[vertex->best].semi)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static void find_parents(const FlowGraph *graph, Vertex *vertices, uint32_t count,
                         const uint32_t *numbers, uint32_t *path) {
    for (uint32_t at = count; at > 1; at--) {
        Vertex *vertex = &vertices[at], *parent = &vertices[vertex->parent];
        FOR_EACH_EDGE (from, graph->predecessors, vertex->block) {
            uint32_t semi =
                numbers[from] ? vertices[lowest_above(vertices, numbers[from], path)].semi : at;
            vertex->semi = semi < vertex->semi ? semi : vertex->semi;
        }
        vertex->next_in_bucket = vertices[vertex->semi].bucket;
        vertices[vertex->semi].bucket = at;
        vertex->ancestor = vertex->parent;
        for (; parent->bucket; parent->bucket = vertices[parent->bucket].next_in_bucket) {
            Vertex *waiting = &vertices[parent->bucket];
            uint32_t lowest = lowest_above(vertices, parent->bucket, path);
            waiting->dominator = vertices[lowest].semi < waiting->semi ? lowest : vertex->parent;
        }
    }
    for (uint32_t at = 2; at <= count; at++)
        if (vertices[at].dominator != vertices[at].semi)
            vertices[at].dominator = vertices[vertices[at].dominator].dominator;
}

Dominators find_dominators(Checker *checker, const FlowGraph *graph) {
    Dominators tree = {new_numbers(checker, graph->count), new_numbers(checker, graph->count),
                       new_numbers(checker, graph->count), new_numbers(checker, graph->count), 0};
    ArenaMark start = arena_mark(checker->scratch);
    Vertex *vertices = UNINITIALIZED_ARRAY(checker->scratch, Vertex, graph->count + 1);
    tree.count = number_blocks(graph, vertices, tree.first);
    find_parents(graph, vertices, tree.count, tree.first, tree.order);
    for (uint32_t i = 0; i < graph->count; i++)
        tree.parent[i] = NO_BLOCK;
    for (uint32_t at = tree.count; at > 1; at--)
        vertices[vertices[at].dominator].size += vertices[at].size;
    for (uint32_t at = 1; at <= tree.count; at++) {
        Vertex *vertex = &vertices[at];
        uint32_t first = 1;
        if (at > 1) {
            Vertex *dominator = &vertices[vertex->dominator];
            tree.parent[vertex->block] = dominator->block;
            first = dominator->next_free;
            dominator->next_free += vertex->size;
        }
        vertex->next_free = first + 1;
        tree.first[vertex->block] = first;
        tree.last[vertex->block] = first + vertex->size - 1;
        tree.order[at - 1] = vertex->block;
    }
    arena_release(checker->scratch, start);
    return tree;
}
