// Gives each loop whose merge block nothing reaches a break that is never taken. WGSL refuses a
// loop with no way out, and does not look at the value of a condition.

#include "passes/lower/passes.h"

static BlockVector endless_loops(Function *function) {
    BlockVector headers = {0};
    const Cfg *cfg = function_cfg(function);
    for (uint32_t at = 0; at < cfg->count; at++) {
        Block *block = cfg->blocks[at];
        if (block->reachable && block_is_loop_header(block) &&
            !block_merge_target(block)->reachable)
            PUSH(function->module->scratch, &headers, block);
    }
    return headers;
}

static void add_exit(Block *header) {
    Block *body = loop_header_split(header);
    inst_remove(header->last);
    Builder builder = builder_at_end(header);
    build_conditional(&builder, constant_bool(header->module, true), body,
                      block_merge_target(header));
}

bool add_loop_exits(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module) {
        if (!function->first || !endless_loops(function).count)
            continue;
        // The merge blocks are about to be reachable, so they must hold nothing that is not valid.
        function_prune_blocks(function);
        BlockVector headers = endless_loops(function);
        FOR_EACH (Block, header, &headers)
            add_exit(header);
        changed = true;
    }
    return changed;
}
