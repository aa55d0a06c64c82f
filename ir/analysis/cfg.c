#include "ir/analysis/cfg.h"

enum { UNSEEN = 0, SEEN = 1 };

// Each block's targets, listed once so that later steps need not read its instructions: its merge
// and continue targets, NULL, the targets of its edges from last to first, and NULL again. A search
// in that order puts a construct's body before the first two, and edges in the order of the branch.
typedef struct Targets {
    BlockVector all; // the function's blocks, as an array is faster to walk again than the list
    BlockVector lists;
} Targets;

typedef struct Frame {
    Block *block;
    Block **next;
    bool at_edges;
} Frame;

static Block **edge_targets(const Targets *targets, const Block *block) {
    Block **target = &targets->lists.items[block->first_target];
    while (*target)
        target++;
    return target + 1;
}

static Frame frame_for(const Targets *targets, Block *block, bool structured) {
    block->dominance_last = SEEN;
    return structured ? (Frame){block, &targets->lists.items[block->first_target], false}
                      : (Frame){block, edge_targets(targets, block), true};
}

static Block *next_unseen_target(Frame *frame) {
    while (*frame->next || !frame->at_edges) {
        Block *target = *frame->next++;
        if (!target)
            frame->at_edges = true;
        else if (target->dominance_last == UNSEEN)
            return target;
    }
    return NULL;
}

// Fills the end of `order` with a reverse postorder, and returns where that starts.
static Block **reverse_postorder(const Targets *targets, bool structured, Block **order) {
    Function *function = targets->all.items[0]->function;
    uint32_t block_count = targets->all.count;
    Frame *stack = UNINITIALIZED_ARRAY(function->module->scratch, Frame, block_count);
    Block **first = order + block_count;
    uint32_t depth = 0;
    stack[depth++] = frame_for(targets, function->first, structured);
    while (depth) {
        Block *target = next_unseen_target(&stack[depth - 1]);
        if (target)
            stack[depth++] = frame_for(targets, target, structured);
        else
            *--first = stack[--depth].block;
    }
    return first;
}

static void add_as_predecessor(const Targets *targets, Block *block) {
    for (Block **target = edge_targets(targets, block); *target; target++) {
        Block *successor = *target;
        uint32_t count = successor->predecessor_count;
        if (!count || successor->predecessors[count - 1] != block)
            successor->predecessors[successor->predecessor_count++] = block;
    }
}

// On entry each block's predecessor_count is its number of incoming edges.
static void list_predecessors(const Targets *targets, const Cfg *cfg, Block **storage) {
    const BlockVector *all = &targets->all;
    FOR_EACH (Block, block, all) {
        block->predecessors = storage;
        storage += block->predecessor_count;
        block->predecessor_count = 0;
    }
    for (uint32_t i = 0; i < cfg->count; i++) {
        cfg->blocks[i]->order = i;
        add_as_predecessor(targets, cfg->blocks[i]);
    }
    if (cfg->count < all->count)
        FOR_EACH (Block, block, all)
            if (block->order == NOT_IN_CFG)
                add_as_predecessor(targets, block);
}

// While dominators are being found, dominance_first is a block's place in the order.
static Block *common_dominator(Block *a, Block *b) {
    while (a != b) {
        while (a->dominance_first > b->dominance_first)
            a = a->dominator;
        while (b->dominance_first > a->dominance_first)
            b = b->dominator;
    }
    return a;
}

// One round of Cooper, Harvey and Kennedy's iteration. Taking predecessors from last to first
// keeps the walk up the tree linear where many breaks meet.
static bool improve_dominators(Block **order, uint32_t count, bool with_back_edges) {
    bool changed = false;
    for (uint32_t i = 1; i < count; i++) {
        Block *block = order[i];
        Block *dominator = NULL;
        for (uint32_t p = block->predecessor_count; p-- > 0;) {
            Block *predecessor = block->predecessors[p];
            if (predecessor->reachable && (with_back_edges || predecessor->dominance_first < i))
                dominator = dominator ? common_dominator(predecessor, dominator) : predecessor;
        }
        changed |= block->dominator != dominator;
        block->dominator = dominator;
        block->reachable = dominator != NULL;
    }
    return changed;
}

static void number_dominator_tree(Block **order, uint32_t count) {
    // First dominance_last is the size of a block's subtree, less itself.
    for (uint32_t i = count; i-- > 1;) {
        Block *block = order[i];
        if (!block->reachable) {
            block->dominance_first = UINT32_MAX;
            continue;
        }
        block->dominator->dominance_last += block->dominance_last + 1;
        block->next_dominated = block->dominator->first_dominated;
        block->dominator->first_dominated = block;
    }
    order[0]->dominance_first = 1;
    for (uint32_t i = 0; i < count; i++) {
        Block *block = order[i];
        if (!block->reachable)
            continue;
        uint32_t next = block->dominance_first + 1;
        for (Block *child = block->first_dominated; child; child = child->next_dominated) {
            child->dominance_first = next;
            next += child->dominance_last + 1;
        }
        block->dominance_last += block->dominance_first;
    }
}

static void forget_dominance(Block *block) {
    block->dominator = block->first_dominated = block->next_dominated = NULL;
    block->dominance_first = UINT32_MAX;
    block->dominance_last = UNSEEN;
    block->reachable = false;
}

static void find_dominators(Block **order, uint32_t count, bool iterate) {
    for (uint32_t i = 0; i < count; i++) {
        order[i]->dominance_first = i;
        order[i]->dominance_last = 0;
    }
    order[0]->reachable = true;
    while (improve_dominators(order, count, iterate) && iterate) {
    }
    number_dominator_tree(order, count);
}

// One round is exact if every edge that leads backwards ends at a dominator of its source.
static bool survey_back_edges(Cfg *cfg) {
    bool reducible = true;
    cfg->has_loops = false;
    for (uint32_t i = 0; i < cfg->count; i++) {
        const Block *block = cfg->blocks[i];
        for (uint32_t p = block->predecessor_count; p-- > 0;) {
            const Block *source = block->predecessors[p];
            if (source->order < i)
                break;
            cfg->has_loops |= source->order != NOT_IN_CFG;
            reducible &= !source->reachable || block_dominates(block, source);
        }
    }
    return reducible;
}

static void enter_construct(Block *block, Block *header) {
    block->construct = header;
    if (!header)
        return;
    bool is_loop = block_is_loop_header(header);
    block->depth = (uint16_t)(header->depth + (header->depth < UINT16_MAX));
    block->loop = is_loop ? header : header->loop;
    block->breakable = is_loop || block_is_switch_header(header) ? header : header->breakable;
    block->in_continue =
        header->in_continue || (is_loop && block_continue_target(header)->order <= block->order);
}

static void find_constructs(const Cfg *cfg) {
    Block *open = NULL;
    for (uint32_t i = 0; i < cfg->count; i++) {
        Block *block = cfg->blocks[i];
        while (open && block_merge_target(open)->order <= i)
            open = open->construct;
        enter_construct(block, open);
        if (block->merge) {
            block->in_continue |= block_continue_target(block) == block;
            block_merge_target(block)->merge_of = block;
            open = block;
        }
    }
}

// Returns the number of edges.
static uint32_t list_targets(Targets *targets, Block *block) {
    Arena *scratch = block->module->scratch;
    uint32_t edge_count = 0;
    block->first_target = targets->lists.count;
    if (block->merge)
        PUSH(scratch, &targets->lists, block_merge_target(block));
    if (block_is_loop_header(block))
        PUSH(scratch, &targets->lists, block_continue_target(block));
    PUSH(scratch, &targets->lists, NULL);
    for (uint32_t i = block->last->operand_count; i-- > 0;) {
        const Inst *def = operand(block->last, i);
        if (def && def->op == SpvOpLabel) {
            PUSH(scratch, &targets->lists, def->block);
            def->block->predecessor_count++;
            edge_count++;
        }
    }
    PUSH(scratch, &targets->lists, NULL);
    return edge_count;
}

static void reset_block(Block *block) {
    block->predecessor_count = 0;
    block->order = NOT_IN_CFG;
    block->construct = block->loop = block->breakable = block->merge_of = NULL;
    block->depth = 0;
    block->in_continue = false;
    forget_dominance(block);
}

// Also leaves room for the order and the predecessors.
static Targets reset_blocks(Function *function, Cfg *cfg) {
    enum { AHEAD = 8 };
    Targets targets = {0};
    FOR_EACH_BLOCK (block, function) {
        reset_block(block);
        PUSH(function->module->scratch, &targets.all, block);
    }
    uint32_t block_count = targets.all.count;
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < block_count; i++) {
        if (i + 2 * AHEAD < block_count) {
            PREFETCH(targets.all.items[i + 2 * AHEAD]->last);
            PREFETCH(targets.all.items[i + 2 * AHEAD]->label);
            PREFETCH(targets.all.items[i + AHEAD]->last->operands);
        }
        edge_count += list_targets(&targets, targets.all.items[i]);
    }
    if (block_count + edge_count > cfg->storage_size) {
        cfg->storage_size = block_count + edge_count + cfg->storage_size / 2;
        cfg->storage = UNINITIALIZED_ARRAY(function->module->arena, Block *, cfg->storage_size);
    }
    return targets;
}

// Most functions of most shaders have one block.
static void analyze_lone_block(Function *function, Cfg *cfg) {
    Block *block = function->first;
    reset_block(block);
    block->order = 0;
    block->dominance_first = block->dominance_last = 1;
    block->reachable = true;
    cfg->lone_block = block;
    cfg->blocks = &cfg->lone_block;
    cfg->count = 1;
    cfg->has_loops = cfg->has_dead_blocks = false;
}

static void analyze(Function *function, Cfg *cfg) {
    Module *module = function->module;
    ArenaMark mark = arena_mark(module->scratch);

    Targets targets = reset_blocks(function, cfg);
    uint32_t block_count = targets.all.count;
    cfg->blocks = reverse_postorder(&targets, true, cfg->storage);
    cfg->count = (uint32_t)(cfg->storage + block_count - cfg->blocks);
    list_predecessors(&targets, cfg, cfg->storage + block_count);
    find_dominators(cfg->blocks, cfg->count, false);
    if (!survey_back_edges(cfg)) {
        FOR_EACH (Block, block, &targets.all)
            forget_dominance(block);
        Block **storage = NEW_ARRAY(module->scratch, Block *, block_count);
        Block **order = reverse_postorder(&targets, false, storage);
        find_dominators(order, (uint32_t)(storage + block_count - order), true);
    }
    find_constructs(cfg);
    cfg->has_dead_blocks = function->first->dominance_last != block_count;
    arena_release(module->scratch, mark);
}

const Cfg *function_cfg(Function *function) {
    if (function->cfg_is_current)
        return function->cfg;
    if (!function->cfg)
        function->cfg = NEW(function->module->arena, Cfg);
    if (function_is_straight(function))
        analyze_lone_block(function, function->cfg);
    else
        analyze(function, function->cfg);
    function->cfg_is_current = true;
    return function->cfg;
}

void function_order_blocks(Function *function) {
    if (!function->blocks_need_ordering || !function->first)
        return;
    const Cfg *cfg = function_cfg(function);
    for (uint32_t i = 1; i < cfg->count; i++) {
        if (cfg->blocks[i]->prev != cfg->blocks[i - 1]) {
            block_unlink(cfg->blocks[i]);
            block_link(function, cfg->blocks[i - 1], cfg->blocks[i]);
        }
    }
    function->cfg_is_current = true;
    function->blocks_need_ordering = false;
}

void function_number_insts(Function *function) {
    FOR_EACH_BLOCK (block, function) {
        uint32_t position = 0;
        for (Inst *inst = block->first; inst; inst = inst->next)
            inst->position = position++;
    }
}

bool value_is_available(const Inst *value, const Inst *place) {
    if (inst_is_global(value) || value->op == SpvOpFunction)
        return true;
    if (value->block == place->block)
        return value->position < place->position;
    return inst_function(value) == inst_function(place) &&
           block_dominates(value->block, place->block);
}
