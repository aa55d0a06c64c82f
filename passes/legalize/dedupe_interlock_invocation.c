// HLSL front ends put an interlock round each access to a rasterizer-ordered view, but an
// invocation must begin and end exactly one. This leaves each entry function one pair, outside
// all control flow, round all the old ones. Calls must have been inlined.

#include "ir/edit/single_exit.h"
#include "passes/legalize/legality.h"
#include "passes/legalize/passes.h"

static InstVector find_interlocks(Function *function) {
    const Cfg *cfg = function_cfg(function);
    InstVector found = {0};
    for (uint32_t at = 0; at < cfg->count; at++)
        FOR_EACH_INST (inst, cfg->blocks[at])
            if (is_interlock(inst))
                PUSH(function->module->scratch, &found, inst);
    return found;
}

// The header of the outermost construct that runs a block other than once; NULL if none does.
static Block *outermost_construct(Block *block) {
    Block *header = block_is_loop_header(block) ? block : NULL;
    for (; block->construct; block = block->construct)
        header = block->construct;
    return header;
}

static Builder place_of_begin(Inst *first) {
    Block *header = outermost_construct(first->block);
    if (!header)
        return builder_before(first);
    // A loop's header may be the merge block of another construct, or of another loop.
    while (header && block_is_loop_header(header)) {
        Block *outer = outermost_construct(header->dominator);
        header = outer ? outer : header->dominator;
    }
    return builder_at_end(header);
}

static Builder place_of_end(Inst *last) {
    Block *block = outermost_construct(last->block);
    if (!block)
        return builder_before(last);
    do
        block = block_merge_target(block);
    while (block_is_loop_header(block));
    return builder_at_start(block);
}

static bool is_one_pair(const InstVector *interlocks) {
    return interlocks->count == 2 && interlocks->items[0]->op == SpvOpBeginInvocationInterlockEXT &&
           interlocks->items[1]->op == SpvOpEndInvocationInterlockEXT &&
           !outermost_construct(interlocks->items[0]->block) &&
           !outermost_construct(interlocks->items[1]->block);
}

static bool dedupe_in(Function *function) {
    InstVector interlocks = find_interlocks(function);
    if (!interlocks.count || is_one_pair(&interlocks))
        return false;
    function_prune_blocks(function);
    if (!function_has_single_exit(function)) {
        function_make_single_exit(function);
        function_prune_blocks(function);
    }
    interlocks = find_interlocks(function);
    if (!interlocks.count)
        return true;
    Builder begin = place_of_begin(interlocks.items[0]);
    build_ids(&begin, SpvOpBeginInvocationInterlockEXT, NULL, NULL, 0);
    Builder end = place_of_end(LAST(&interlocks));
    build_ids(&end, SpvOpEndInvocationInterlockEXT, NULL, NULL, 0);
    FOR_EACH (Inst, interlock, &interlocks)
        inst_remove(interlock);
    return true;
}

bool dedupe_interlock_invocation(Module *module) {
    bool changed = false;
    FOR_EACH_ENTRY_POINT (entry, module)
        changed |= dedupe_in(entry_point_function(entry));
    return changed;
}
