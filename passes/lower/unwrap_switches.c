// Rebuilds with plain ifs each switch that has only a default, which optimizers wrap round a body
// so that its early returns can become breaks. FXC miscompiles such a switch.
//
//     switch (0) { default: if (a) { A; if (b) break; B; } C; }
//  -> left = false; if (a) { A; left = b; if (!b) B; } if (!left) C;
//
// Needs --lower-phis first: a function with a phi is left as it is.

#include "ir/edit/repair.h"
#include "passes/lower/passes.h"
#include "passes/shared/relays.h"

static bool is_wrapper(const Block *block) {
    return block->reachable && block_is_switch_header(block) && !switch_case_count(block->last) &&
           block_merge_target(block)->predecessor_count <= MAX_UNWRAPPED_BREAKS;
}

static Block *enclosing_if(const Block *block) {
    return block->construct == block->breakable ? NULL : block->construct;
}

typedef struct Wrapper {
    Block *header, *merge;
    Block *first_exit; // the first block or `if`, in no other `if`, that may break
    bool exits_from_if;
} Wrapper;

typedef struct Survey {
    VECTOR(Wrapper *) wrappers;
    Jumps nested_breaks;
} Survey;

static Survey survey(Function *function) {
    Arena *scratch = function->module->scratch;
    const Cfg *cfg = function_cfg(function);
    Wrapper **by_order = NEW_ARRAY(scratch, Wrapper *, cfg->count);
    Survey found = {0};
    for (uint32_t at = 0; at < cfg->count; at++) {
        Block *block = cfg->blocks[at];
        if (is_wrapper(block)) {
            by_order[at] = NEW(scratch, Wrapper);
            *by_order[at] = (Wrapper){.header = block, .merge = block_merge_target(block)};
            PUSH(scratch, &found.wrappers, by_order[at]);
        }
        Wrapper *wrapper = block->breakable ? by_order[block->breakable->order] : NULL;
        if (!wrapper || !block->reachable || !block_branches_to(block, wrapper->merge))
            continue;
        Block *header = block->merge ? block : enclosing_if(block);
        if (header)
            PUSH(scratch, &found.nested_breaks, (Jump){block, wrapper->merge, header});
        if (wrapper->first_exit)
            continue;
        while (enclosing_if(block))
            block = enclosing_if(block);
        wrapper->first_exit = block;
        wrapper->exits_from_if = header != NULL;
    }
    return found;
}

// All that follows the first break becomes one `if`, which later breaks end early.
static void unwrap(const Wrapper *wrapper) {
    branch_fold(wrapper->header, operand_block(wrapper->header->last, SWITCH_DEFAULT));
    Block *fork = wrapper->first_exit;
    if (wrapper->exits_from_if) // Then it is the guard that forks. An empty `if` has been folded.
        fork = fork->merge ? block_merge_target(fork) : operand_block(fork->last, 0);
    if (fork && fork->last->op == SpvOpBranchConditional)
        block_set_selection_merge(fork, wrapper->merge);
}

static bool unwrap_in(Function *function) {
    if (!function->first || function_has_phis(function) || !survey(function).wrappers.count)
        return false;
    function_prune_blocks(function);
    Survey found = survey(function);
    relay_jumps(function, &found.nested_breaks, enclosing_if);
    FOR_EACH (Wrapper, wrapper, &found.wrappers)
        unwrap(wrapper);
    function_prune_blocks(function);
    function_repair_dominance(function);
    return true;
}

bool unwrap_switches(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= unwrap_in(function);
    return changed;
}
