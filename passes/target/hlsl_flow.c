// The gaps that come of the rules that FXC and DXC have for control flow.

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/uniformity.h"
#include "passes/target/cross_languages.h"

typedef struct Flow {
    Gaps *gaps;
    Uniformity uniformity;
    uint32_t takes_derivatives; // marks functions
    uint32_t holds_constant;    // marks local variables
} Flow;

static bool is_set_once_to_constant(const Inst *variable) {
    uint32_t stores = 0;
    FOR_EACH_USE (use, variable)
        if (use->user->op != SpvOpLoad &&
            (use->user->op != SpvOpStore || !inst_is_global(store_value(use->user)) || stores++))
            return false;
    return true;
}

// Whether SPIRV-Cross writes a `for` whose test compares an integer with a constant.
static bool looks_counted(const Flow *flow, const Block *header) {
    const Block *test = header->last->op == SpvOpBranch ? operand_block(header->last, 0) : header;
    if (test->last->op != SpvOpBranchConditional ||
        !block_branches_to(test, block_merge_target(header)))
        return false;
    const Inst *condition = operand(test->last, BRANCH_CONDITION);
    if (condition->op == SpvOpLogicalNot)
        condition = operand(condition, 0);
    if (condition->op < SpvOpIEqual || condition->op > SpvOpSLessThanEqual)
        return false;
    FOR_EACH_ID_OPERAND (use, condition)
        if (inst_is_global(use->def) ||
            (use->def->op == SpvOpLoad &&
             inst_is_marked(access_pointer(use->def), flow->holds_constant)))
            return true;
    return false;
}

// FXC must unroll a loop that holds a derivative, unless all invocations make the same trips.
static void check_function(Flow *flow, Function *function) {
    const Cfg *cfg = function_cfg(function);
    bool *cannot_unroll = NEW_ARRAY(function->module->scratch, bool, cfg->count); // by header
    FOR_EACH_LOCAL_VARIABLE (variable, function)
        if (is_set_once_to_constant(variable))
            inst_mark_only(variable, flow->holds_constant);
    for (uint32_t at = 0; at < cfg->count; at++) {
        Block *block = cfg->blocks[at];
        if (!block->reachable)
            continue;
        bool is_divergent = block_is_divergent(&flow->uniformity, block);
        cannot_unroll[at] =
            (block->loop && cannot_unroll[block->loop->order]) ||
            (block_is_loop_header(block) && is_divergent && !looks_counted(flow, block));
        FOR_EACH_INST (inst, block) {
            if (inst->op == SpvOpControlBarrier && is_divergent)
                add_gap(flow->gaps, inst, REMEDIES(.hlsl = MODEL_6(0)),
                        "barriers in control flow that may diverge");
            if (!inst_has(inst, TRAIT_DERIVATIVE) &&
                !(inst->op == SpvOpFunctionCall &&
                  inst_is_marked(call_callee(inst)->def, flow->takes_derivatives)))
                continue;
            inst_mark_only(function->def, flow->takes_derivatives);
            if (cannot_unroll[at])
                add_gap(flow->gaps, inst, REMEDIES(.hlsl = MODEL_6(0)),
                        "derivatives in loops that may diverge and have no constant bound");
        }
    }
}

static bool is_way_out(const Block *block) {
    return is_return(block->last) || inst_has(block->last, TRAIT_ENDS_INVOCATION);
}

static void check_loops_end(Gaps *gaps, Function *function) {
    const Cfg *cfg = function_cfg(function);
    bool *has_way_out = NEW_ARRAY(function->module->scratch, bool, cfg->count);
    for (uint32_t at = cfg->count; at-- > 0;) {
        Block *block = cfg->blocks[at];
        if (!block->reachable)
            continue;
        if (block_is_loop_header(block) && !has_way_out[at] &&
            !block_merge_target(block)->reachable)
            add_gap(gaps, block->last, REMEDIES(.hlsl = NONE), "endless loops");
        if (block->loop)
            has_way_out[block->loop->order] |= has_way_out[at] || is_way_out(block);
    }
}

void find_hlsl_flow_gaps(Gaps *gaps) {
    Module *module = gaps->found.module;
    Flow flow = {.gaps = gaps, .uniformity = uniformity_analyze(module)};
    flow.takes_derivatives = module_new_mark(module);
    flow.holds_constant = module_new_mark(module);
    FunctionVector functions = functions_bottom_up(module);
    FOR_EACH (Function, function, &functions) {
        if (!function->first)
            continue;
        check_function(&flow, function);
        check_loops_end(gaps, function);
    }
}
