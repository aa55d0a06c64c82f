// SPIRV-Cross folds a continue construct without branches into a `for` or a `while`, even where it
// needs statements for the instructions. An empty `if` makes it write such a one in the body.

#include "passes/lower/passes.h"

static bool needs_statement(const Inst *inst) {
    if (inst->op == SpvOpStore)
        return type_is_aggregate(store_value(inst)->type);
    if (inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod ||
        inst->op == SpvOpImageQueryLevels || inst->op == SpvOpImageQuerySamples ||
        inst->op == SpvOpArrayLength || inst->op == SpvOpCopyMemory)
        return true;
    return inst_has(inst, TRAIT_ATOMIC) || (inst->type && type_is_aggregate(inst->type));
}

// The first block of the loop's continue construct, if that is one such.
static Block *folded_continue(const Block *header) {
    Block *first = block_continue_target(header);
    if (!first || first == header || !first->reachable)
        return NULL;
    bool has_statement = false;
    for (const Block *block = first; !block->merge; block = operand_block(block->last, 0)) {
        FOR_EACH_INST (inst, block)
            has_statement |= needs_statement(inst);
        if (block->last->op != SpvOpBranch || block_branches_to(block, header))
            return has_statement ? first : NULL;
    }
    return NULL;
}

static bool unfold_in(Function *function) {
    BlockVector folded = {0};
    function_cfg(function);
    FOR_EACH_BLOCK (header, function) {
        Block *first = folded_continue(header);
        if (first)
            PUSH(function->module->scratch, &folded, first);
    }
    FOR_EACH (Block, first, &folded) {
        Builder builder = builder_at_start(first);
        build_if(&builder, constant_bool(function->module, true), false);
    }
    return folded.count != 0;
}

bool unfold_continues(Module *module) {
    if (!module_is_structured(module))
        return false;
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && unfold_in(function);
    return changed;
}
