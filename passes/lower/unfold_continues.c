// SPIRV-Cross folds a continue construct without branches into the head of a `for` or a `while`,
// even where it needs statements for it, and FXC fails on a long list there. This moves such code
// to the end of the body. Where several paths continue, an empty `if` stops the folding instead.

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

// Whether it is one assignment at most, without temporaries.
static bool can_fold(const Block *block) {
    uint32_t effects = 0;
    FOR_EACH_INST (inst, block) {
        effects += inst_has(inst, TRAIT_WRITES) || inst->op == SpvOpFunctionCall;
        if (needs_statement(inst) ||
            (inst->uses && inst->uses->next_use && inst->op != SpvOpLoad && !is_access_chain(inst)))
            return false;
    }
    return effects <= 1;
}

typedef struct Step {
    Block *header, *first, *last;
    bool follows_body; // one path leads to it, and that from no inner construct
} Step;

// False unless the loop has a continue construct that would be folded, and must not be.
static bool find_step(Block *header, Step *step) {
    Block *first = block_continue_target(header);
    if (!first || first == header || !first->reachable)
        return false;
    Block *last = first;
    while (!last->merge && last->last->op == SpvOpBranch && !block_branches_to(last, header))
        last = operand_block(last->last, 0);
    const Block *before = first->predecessors[0];
    *step =
        (Step){header, first, last,
               first->predecessor_count == 1 && (before == header || before->construct == header)};
    return !last->merge && (last != first || !can_fold(first));
}

static void unfold(Step step) {
    if (!step.follows_body) {
        Builder builder = builder_at_start(step.first);
        build_if(&builder, constant_bool(step.header->module, true), false);
        return;
    }
    Block *latch = block_split_open(step.last->last);
    Builder builder = builder_at_end(step.last);
    build_branch(&builder, latch);
    inst_set_operand(step.header->merge, LOOP_CONTINUE, latch->label);
}

static bool unfold_in(Function *function) {
    VECTOR(Step) steps = {0};
    function_cfg(function);
    FOR_EACH_BLOCK (header, function) {
        Step step;
        if (find_step(header, &step))
            PUSH(function->module->scratch, &steps, step);
    }
    for (uint32_t at = 0; at < steps.count; at++)
        unfold(steps.items[at]);
    return steps.count != 0;
}

bool unfold_continues(Module *module) {
    if (!module_is_structured(module))
        return false;
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && unfold_in(function);
    return changed;
}
