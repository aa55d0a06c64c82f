// Where the returns only cut `if`s short, the rest of the function moves into the other arms.
// Otherwise the body goes into `switch (0)`, and each return breaks out of it level by level. The
// plain form comes first because FXC miscompiles the other.

#include "ir/edit/single_exit.h"

#include "ir/analysis/cfg.h"
#include "ir/core/annotations.h"
#include "ir/core/constants.h"
#include "ir/core/features.h"
#include "ir/edit/cfg_edit.h"
#include "ir/edit/repair.h"

// Each return nests what follows it one deeper, and validators slow down sharply with depth.
enum { MAX_PLAIN_HEADERS = 24 };

typedef struct Exits {
    Function *function;
    BlockVector blocks; // a copy of the order before any edit
    BlockVector returns;
    Block **target; // by a header's order: where its returns go
} Exits;

bool function_has_single_exit(Function *function) {
    const Cfg *cfg = function_cfg(function);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cfg->count; i++)
        if (is_return(cfg->blocks[i]->last) && (++count > 1 || cfg->blocks[i]->construct))
            return false;
    return true;
}

static bool returns_value(const Function *function) {
    return function_return_type(function)->op != SpvOpTypeVoid;
}

// A block that returns, with a phi for the result.
static Block *create_exit(Function *function) {
    Block *exit = block_create(function, NULL);
    Inst *result =
        returns_value(function) ? phi_create(exit, function_return_type(function), 2) : NULL;
    Builder builder = builder_at_end(exit);
    build_return(&builder, result);
    return exit;
}

static void return_through(Block *block, Block *exit) {
    if (block->last->op == SpvOpReturnValue)
        phi_add(exit->first, operand(block->last, 0), block);
    inst_rewrite(block->last, SpvOpBranch, WORDS(ID(exit->label)));
}

// Whether the code after a construct can become the end of the one arm that reaches it.
static bool merge_can_move(const Block *header) {
    const Block *merge = block_merge_target(header);
    if (block_is_loop_header(header) || block_is_switch_header(header) ||
        merge->predecessor_count > 1)
        return false;
    return !merge->predecessor_count || merge->predecessors[0] == header ||
           merge->predecessors[0]->last->op == SpvOpBranch;
}

// Flags, by order, the headers round any return. NULL unless all of them can take the plain form.
static bool *find_plain_headers(const Exits *exits) {
    bool *holds_return = NEW_ARRAY(exits->function->module->scratch, bool, exits->blocks.count);
    uint32_t count = 0;
    FOR_EACH (Block, block, &exits->returns) {
        for (Block *header = block->construct; header && !holds_return[header->order];
             header = header->construct) {
            if (!merge_can_move(header) || ++count > MAX_PLAIN_HEADERS)
                return NULL;
            holds_return[header->order] = true;
        }
    }
    return holds_return;
}

// Without their merges, the flagged headers form a tree whose leaves return. Each gets a new merge
// that returns, which in turn becomes a return within the header above.
static void nest_in_plain_ifs(Exits *exits, const bool *holds_return) {
    Block **exit_below = exits->target;
    FOR_EACH (Block, block, &exits->blocks) {
        if (!block->reachable)
            continue;
        Block *exit = block->dominator ? exit_below[block->dominator->order] : NULL;
        if (holds_return[block->order]) {
            Block *merge = create_exit(exits->function);
            inst_set_operand(block->merge, MERGE_BLOCK, merge->label);
            if (exit)
                return_through(merge, exit);
            exit = merge;
        } else if (exit && is_return(block->last)) {
            return_through(block, exit);
        }
        exit_below[block->order] = exit;
    }
}

// Phis where the edge ends get nothing of use from it.
static void add_undefined_edge(Block *from, Block *to) {
    FOR_EACH_PHI (phi, to)
        phi_add(phi, constant_undef(to->module, phi->type), from);
}

// Puts a new merge block on a loop or switch, which goes on to `outer` after a return.
static Block *add_guard(Block *header, Inst *returned, Block *outer) {
    Block *merge = block_merge_target(header);
    BlockVector inside = {0};
    for (uint32_t i = 0; i < merge->predecessor_count; i++)
        if (construct_contains(header, merge->predecessors[i]))
            PUSH(header->module->scratch, &inside, merge->predecessors[i]);
    Block *guard = block_gather_predecessors(merge, inside.items, inside.count);
    inst_set_operand(header->merge, MERGE_BLOCK, guard->label);
    Builder builder = builder_at_end(guard);
    Inst *flag = build_load(&builder, returned);
    inst_rewrite(guard->last, SpvOpBranchConditional,
                 WORDS(ID(flag), ID(outer->label), ID(merge->label)));
    add_undefined_edge(guard, outer);
    return guard;
}

static Block *break_target(const Exits *exits, const Block *block, Block *exit) {
    return block->breakable ? exits->target[block->breakable->order] : exit;
}

// Returns the flag that the guards test, or NULL if no return is in a loop or a switch.
static Inst *add_guards(Exits *exits, Block *exit) {
    Function *function = exits->function;
    FOR_EACH (Block, block, &exits->returns)
        for (Block *header = block->breakable; header && !exits->target[header->order];
             header = header->breakable)
            exits->target[header->order] = exit;
    Inst *returned = NULL;
    FOR_EACH (Block, header, &exits->blocks) {
        if (!exits->target[header->order])
            continue;
        if (!returned)
            returned = local_variable_create(function, type_bool(function->module));
        exits->target[header->order] =
            add_guard(header, returned, break_target(exits, header, exit));
    }
    return returned;
}

static void wrap_in_switch(Exits *exits) {
    Function *function = exits->function;
    Module *module = function->module;
    Block *exit = block_create(function, NULL);
    Inst *result = NULL;
    if (returns_value(function)) {
        result = local_variable_create(function, function_return_type(function));
        if (type_is_pointer(variable_store_type(result)) &&
            type_contains(variable_store_type(result), CONTAINS_PHYSICAL_POINTER))
            decorate(result, SpvDecorationAliasedPointer);
    }
    Builder builder = builder_at_end(exit);
    build_return(&builder, result ? build_load(&builder, result) : NULL);

    Inst *returned = add_guards(exits, exit);
    FOR_EACH (Block, block, &exits->returns) {
        Block *target = break_target(exits, block, exit);
        builder = builder_at_end(block);
        if (result)
            build_store(&builder, result, operand(block->last, 0));
        if (target != exit)
            build_store(&builder, returned, constant_bool(module, true));
        inst_rewrite(block->last, SpvOpBranch, WORDS(ID(target->label)));
        add_undefined_edge(block, target);
    }

    builder = builder_at_start(function->first);
    Block *body = builder_split_block(&builder);
    if (returned)
        build_store(&builder, returned, constant_bool(module, false));
    block_set_selection_merge(function->first, exit);
    BUILD(&builder, SpvOpSwitch, NULL, constant_u32(module, 0), body->label);
    if (returned)
        function_repair_dominance(function);
}

void function_make_single_exit(Function *function) {
    Arena *scratch = function->module->scratch;
    const Cfg *cfg = function_cfg(function);
    Exits exits = {.function = function, .target = NEW_ARRAY(scratch, Block *, cfg->count)};
    for (uint32_t i = 0; i < cfg->count; i++) {
        PUSH(scratch, &exits.blocks, cfg->blocks[i]);
        if (is_return(cfg->blocks[i]->last))
            PUSH(scratch, &exits.returns, cfg->blocks[i]);
    }
    if (!module_is_structured(function->module)) {
        Block *exit = create_exit(function);
        FOR_EACH (Block, block, &exits.returns)
            return_through(block, exit);
        return;
    }
    const bool *holds_return = find_plain_headers(&exits);
    if (holds_return)
        nest_in_plain_ifs(&exits, holds_return);
    else
        wrap_in_switch(&exits);
}
