// SPIRV-Cross folds a continue construct without branches into the head of a `for` or a `while`,
// even where it needs statements for it, and FXC fails on a long list there. This moves such code
// to the end of the body.
//
// The continues become breaks of a `switch (0)` round the body, for --unwrap-switches to remove.
// That needs --lower-phis and --relay-continues first.

#include "passes/lower/passes.h"
#include "passes/shared/relays.h"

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
    bool follows_body; // one path leads to it, which it can simply extend
} Step;

static bool can_become_breaks(const Block *header, const Block *target) {
    for (uint32_t at = 0; at < target->predecessor_count; at++)
        if (target->predecessors[at]->breakable != header ||
            block_is_switch_header(target->predecessors[at]))
            return false;
    return target->predecessor_count <= MAX_UNWRAPPED_BREAKS;
}

// False unless the loop has a continue construct that would be folded, and must not be.
static bool find_step(Block *header, Step *step) {
    Block *first = block_continue_target(header);
    if (!first || first == header || !first->reachable)
        return false;
    Block *last = first;
    while (!last->merge && last->last->op == SpvOpBranch && !block_branches_to(last, header))
        last = operand_block(last->last, 0);
    if (last->merge || (last == first && can_fold(first)))
        return false;
    const Block *before = first->predecessors[0];
    *step = (Step){header, first, last,
                   first->predecessor_count == 1 &&
                       (before == header || before->last->op == SpvOpBranch)};
    return step->follows_body ||
           (header->last->op == SpvOpBranch && can_become_breaks(header, first));
}

static void unfold(Step step) {
    Block *latch = block_split_open(step.last->last);
    Builder builder = builder_at_end(step.last);
    build_branch(&builder, latch);
    inst_set_operand(step.header->merge, LOOP_CONTINUE, latch->label);
    if (step.follows_body)
        return;
    Block *body = operand_block(step.header->last, 0);
    Block *wrapper = edge_split(step.header, body);
    inst_rewrite(wrapper->last, SpvOpSwitch,
                 WORDS(ID(constant_u32(builder.module, 0)), ID(body->label)));
    block_set_selection_merge(wrapper, step.first);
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
        changed |= function->first && !function_has_phis(function) && unfold_in(function);
    return changed;
}
