// Makes the `if` that starts a loop, and only breaks, a bare branch to the merge block. SPIRV-Cross
// writes a `for` or a `while` only for that form, and FXC counts the trips only of those.
//
// Copies between local variables on the way out move behind the loop, under a flag if it has other
// exits. Needs --isolate-exits and --lower-phis first: a function with a phi is left as it is.

#include "passes/lower/passes.h"
#include "passes/shared/relays.h"

static bool only_copies_locals(const Block *block) {
    FOR_EACH_INST (inst, block)
        if (inst != block->last && ((inst->op != SpvOpLoad && inst->op != SpvOpStore) ||
                                    !is_variable_in(access_pointer(inst), SpvStorageClassFunction)))
            return false;
    return true;
}

// The arm of a fork that does nothing but leave for `merge`, or NULL.
static Block *breaking_arm(const Block *fork, const Block *merge) {
    FOR_EACH_SUCCESSOR (arm, fork)
        if (arm->last->op == SpvOpBranch && !arm->merge && block_branches_to(arm, merge) &&
            block_role(arm).edges == 1 && only_copies_locals(arm))
            return arm;
    return NULL;
}

static Block *plain_successor(const Block *block) {
    Block *next = block->last->op == SpvOpBranch ? operand_block(block->last, 0) : NULL;
    return next && block_plain_predecessor(next) && !block_is_loop_header(next) ? next : NULL;
}

// The other blocks that leave the loop. False if one of them might stay instead.
static bool find_other_exits(const Block *header, const Block *exit, BlockVector *others) {
    const Block *merge = block_merge_target(header);
    for (uint32_t at = 0; at < merge->predecessor_count; at++) {
        Block *from = merge->predecessors[at];
        if (from == exit || !construct_contains(header, from))
            continue;
        if (from->last->op != SpvOpBranch)
            return false;
        PUSH(header->module->scratch, others, from);
    }
    return true;
}

// Returns the loop's new merge block, which runs `exit` unless one of `others` was taken.
static Block *guard_exit(Block *header, Block *exit, const BlockVector *others) {
    Module *module = header->module;
    Block *merge = block_merge_target(header);
    Block *guard = block_create(header->function, exit);
    Inst *broke = local_variable_create(header->function, type_bool(module));
    FOR_EACH (Block, other, others) {
        Builder builder = builder_at_end(other);
        build_store(&builder, broke, constant_bool(module, true));
        block_redirect_edges(other, merge, guard);
    }
    variable_set_initializer(broke, constant_bool(module, false));
    Builder builder = builder_at_end(guard);
    Inst *has_broken = build_load(&builder, broke);
    build_store(&builder, broke, constant_bool(module, false)); // for the next time round
    build_conditional(&builder, has_broken, merge, exit);
    block_set_selection_merge(guard, merge);
    return guard;
}

typedef struct Test {
    Block *header, *fork, *exit;
    BlockVector other_exits;
} Test;

static bool find_test(Block *header, Test *test) {
    if (!block_is_loop_header(header) || !header->reachable || !plain_successor(header))
        return false;
    Block *fork = header;
    while (plain_successor(fork))
        fork = plain_successor(fork);
    Block *merge = block_merge_target(header);
    if (fork->last->op != SpvOpBranchConditional || !fork->merge)
        return false;
    *test = (Test){.header = header, .fork = fork, .exit = breaking_arm(fork, merge)};
    return test->exit && find_other_exits(header, test->exit, &test->other_exits);
}

static void expose(Test test) {
    Block *merge = block_merge_target(test.header);
    block_clear_merge(test.fork);
    if (test.exit->first != test.exit->last)
        merge = test.other_exits.count ? guard_exit(test.header, test.exit, &test.other_exits)
                                       : test.exit;
    block_redirect_edges(test.fork, test.exit, merge);
    inst_set_operand(test.header->merge, MERGE_BLOCK, merge->label);
    function_invalidate_cfg(test.header->function);
}

static bool expose_in(Function *function) {
    VECTOR(Test) tests = {0};
    function_cfg(function);
    FOR_EACH_BLOCK (block, function) {
        Test test;
        if (find_test(block, &test))
            PUSH(function->module->scratch, &tests, test);
    }
    for (uint32_t at = 0; at < tests.count; at++)
        expose(tests.items[at]);
    for (uint32_t at = 0; at < tests.count; at++)
        for (Block *first = plain_successor(tests.items[at].header); plain_successor(first);)
            blocks_join(first, plain_successor(first));
    if (tests.count)
        function_prune_blocks(function);
    return tests.count != 0;
}

bool expose_loop_tests(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && !function_has_phis(function) && expose_in(function);
    return changed;
}
