// Moves a computation, or a load of memory that cannot change, into the innermost selection that
// holds all its uses, so that the other paths skip it. Nothing moves into or out of a loop.

#include "passes/optimize/bodies.h"

// Per instruction; it keeps the pass linear where uses lie far apart.
enum { MAX_DOMINATOR_STEPS = 256 };

static bool can_sink(const Inst *inst) {
    if (inst->op == SpvOpLoad)
        return is_read_only_load(inst);
    if (!inst_is_pure(inst) || inst->op == SpvOpPhi || is_any_variable(inst) ||
        type_contains(inst->type, CONTAINS_COOPERATIVE))
        return false;
    FOR_EACH_ID_OPERAND (use, inst)
        if (inst_has(use->def, TRAIT_BLOCK_BOUND) ||
            (use->def->type && type_contains(use->def->type, CONTAINS_COOPERATIVE)))
            return false;
    return true;
}

static bool is_in_same_loop(const Block *block, const Block *home) {
    return !block_is_loop_header(block) && block->loop == innermost_loop(home);
}

// NULL if the instruction is best left.
static Block *destination(const Inst *inst) {
    Block *target = NULL;
    uint32_t steps = 0;
    FOR_EACH_USE (use, inst) {
        Block *block = use_block(use);
        if (!block->reachable || inst_is_global(use->user))
            return NULL;
        for (target = target ? target : block; !block_dominates(target, block);
             target = target->dominator)
            if (++steps > MAX_DOMINATOR_STEPS)
                return NULL;
    }
    for (; target && target != inst->block && ++steps <= MAX_DOMINATOR_STEPS;
         target = target->dominator)
        if (is_in_same_loop(target, inst->block))
            return target->depth > inst->block->depth ? target : NULL;
    return NULL;
}

static bool sink_in(Function *function, const PassOptions *options) {
    (void)options;
    const Cfg *cfg = function_cfg(function);
    bool changed = false;
    // Backwards, so that operands follow their users.
    for (uint32_t at = cfg->count; at-- > 0;) {
        FOR_EACH_INST_REVERSE (inst, cfg->blocks[at]) {
            Block *target = can_sink(inst) ? destination(inst) : NULL;
            if (target) {
                inst_move(target, block_body(target), inst);
                changed = true;
            }
        }
    }
    return changed;
}

bool code_sink(Module *module, const PassOptions *options) {
    return module_is_structured(module) && run_on_bodies(module, sink_in, options);
}
