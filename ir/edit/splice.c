#include "ir/edit/splice.h"

#include "ir/core/annotations.h"
#include "ir/core/constants.h"
#include "ir/core/debug_info.h"
#include "ir/edit/cfg_edit.h"
#include "ir/edit/clone.h"
#include "ir/edit/debug_inlining.h"
#include "ir/edit/qualifiers.h"

// Both leave the body's blocks next to each other after `after`, and return the last.
static Block *move_body(Inst *call, Block *after) {
    Function *callee = call_callee(call);
    uint32_t index = 0;
    FOR_EACH_PARAMETER (parameter, callee) {
        Inst *argument = call_argument(call, index++);
        pass_on_non_uniform(parameter, argument);
        pass_on_qualifiers(parameter, argument);
        inst_replace(parameter, argument);
    }
    while (callee->first) {
        Block *block = callee->first;
        block_unlink(block);
        block_link(after->function, after, block);
        after = block;
    }
    function_remove(callee);
    return after;
}

static Block *copy_body(Inst *call, Block *after, InstMap *copies) {
    Function *callee = call_callee(call);
    inst_map_clear(copies);
    uint32_t index = 0;
    FOR_EACH_PARAMETER (parameter, callee) {
        Inst *argument = call_argument(call, index++);
        pass_on_non_uniform(parameter, argument);
        pass_on_qualifiers(parameter, argument);
        inst_map_set(copies, parameter, argument);
    }
    BlockVector blocks = {0};
    FOR_EACH_BLOCK (block, callee)
        PUSH(callee->module->scratch, &blocks, block);
    return region_clone(after->function, after, blocks.items, blocks.count, copies);
}

// A variable moves to the caller's entry, but its initializer runs at every call.
static void hoist_variables(Block *body) {
    Block *entry = body->function->first;
    Builder builder = builder_at_start(body);
    for (Inst *variable = builder.before->prev; variable; variable = builder.before->prev) {
        if (variable->op == SpvOpVariable && variable_initializer(variable)) {
            builder.before = build_store(&builder, variable, variable_initializer(variable));
            variable_set_initializer(variable, NULL);
        }
        inst_move(entry, entry->first, variable);
    }
}

static void replace_result(Inst *call, const Inst *exit) {
    if (!call->uses && call->type->op == SpvOpTypeVoid) {
        inst_remove(call);
        return;
    }
    Inst *result = exit && exit->op == SpvOpReturnValue
                       ? operand(exit, 0)
                       : constant_undef(inst_module(call), call->type);
    pass_on_non_uniform(call, result);
    inst_replace(call, result);
}

static void splice_straight(Inst *call, Block *body) {
    FOR_EACH_INST (inst, body) {
        // What was noted before the call comes before the body.
        notes_move(call, inst);
        if (inst != body->last)
            inst_move_with_notes(call->block, call, inst);
    }
    notes_move(body->last, call);
    replace_result(call, body->last);
    block_remove(body);
}

static void splice_blocks(Inst *call, Block *first, Inst *exit, bool is_copy) {
    notes_move(call, first->first);
    Builder builder = builder_before(call);
    Block *rest = builder_split_block(&builder);
    build_branch(&builder, first);
    replace_result(call, exit);
    if (exit)
        inst_rewrite(exit, SpvOpBranch, WORDS(ID(rest->label)));
    // A moved body may hold more calls, each of which would move the rest again.
    if (exit && is_copy)
        blocks_join(exit->block, rest);
    blocks_join(builder.block, first);
}

bool splice_call(Inst *call, bool consume, InstMap *map) {
    Block *site = call->block;
    // Splitting a loop header may look at the control flow, so it comes while that is whole.
    const Function *callee = call_callee(call);
    bool is_straight = function_is_straight(callee);
    if (!is_straight && block_is_loop_header(site)) {
        loop_header_split(site);
        site = call->block;
    }
    Block *last = consume ? move_body(call, site) : copy_body(call, site, map);
    Block *first = site->next;

    InlinedScopes scopes = inlined_scopes_begin(call, map);
    Inst *exit = NULL;
    for (Block *block = first; block != last->next; block = block->next) {
        inlined_scopes_apply(&scopes, block);
        if (is_return(block->last))
            exit = block->last;
    }
    hoist_variables(first);
    if (is_straight)
        splice_straight(call, first);
    else
        splice_blocks(call, first, exit, !consume);
    return !is_straight;
}
