// Replaces OpUnreachable, which WGSL lacks, where naga would let control run on: out of a case into
// the next, or off the end of a function with a result. It becomes a break or a return of zero.

#include "passes/lower/passes.h"

static void end_with_break(Block *block) {
    Block *merge = block_merge_target(block->construct);
    inst_remove(block->last);
    Builder builder = builder_at_end(block);
    build_branch(&builder, merge);
    FOR_EACH_PHI (phi, merge)
        phi_add(phi, constant_undef(block->module, phi->type), block);
}

static bool end_with_return(Block *block) {
    Inst *type = function_return_type(block->function);
    bool has_result = function_has_result(block->function);
    if (block->in_continue || (has_result && !(type_has_null(type) && type_is_plain_value(type))))
        return false;
    inst_remove(block->last);
    Builder builder = builder_at_end(block);
    build_return(&builder, has_result ? constant_null(block->module, type) : NULL);
    return true;
}

// A return would count against uniformity, so a block that nothing reaches breaks instead. One that
// is reached cannot: values that the merge block uses might not be computed on the way.
static bool replace_in(Block *block) {
    if (block->last->op != SpvOpUnreachable)
        return false;
    if (block->reachable || !block->construct)
        return end_with_return(block);
    if (!block_is_switch_header(block->construct))
        return false;
    end_with_break(block);
    return true;
}

bool replace_unreachable(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module) {
        if (!function->first)
            continue;
        changed |= function_prune_blocks(function);
        function_cfg(function);
        FOR_EACH_BLOCK (block, function)
            changed |= replace_in(block);
    }
    return changed;
}
