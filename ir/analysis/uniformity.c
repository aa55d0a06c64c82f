// Divergence spreads from its sources along one graph whose nodes are instructions. A label stands
// for entering its block, a terminator for the way out that is taken, a variable or a pointer
// parameter for what it holds, and an OpFunction for what it returns.

#include "ir/analysis/uniformity.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/core/ir.h"

typedef struct Analysis {
    Module *module;
    InstMap divergent;
    InstMap entered;   // the blocks that divergent flow reaches from above
    InstMap sealed;    // the merge blocks of constructs that have no other way out
    InstMap arguments; // for each pointer parameter, the roots of what is passed for it
    InstVector pending;
    bool inputs_diverge;
} Analysis;

static void diverge(Analysis *analysis, Inst *inst) {
    if (inst_map_get(&analysis->divergent, inst))
        return;
    inst_map_set(&analysis->divergent, inst, inst);
    PUSH(analysis->module->scratch, &analysis->pending, inst);
}

// Only at such a merge block does WGSL count on the invocations coming together again.
static void find_sealed_merges(Analysis *analysis, Function *function) {
    const Cfg *cfg = function_cfg(function);
    uint32_t *furthest = NEW_ARRAY(analysis->module->scratch, uint32_t, cfg->count);
    for (uint32_t at = cfg->count; at-- > 0;) {
        Block *block = cfg->blocks[at];
        if (is_return(block->last) || inst_has(block->last, TRAIT_ENDS_INVOCATION))
            furthest[at] = UINT32_MAX;
        FOR_EACH_SUCCESSOR (successor, block)
            if (block->reachable && successor->order > furthest[at])
                furthest[at] = successor->order;
        if (block->merge && furthest[at] <= block_merge_target(block)->order)
            inst_map_set(&analysis->sealed, block_merge_target(block)->label, block);
        if (block->construct && furthest[at] > furthest[block->construct->order])
            furthest[block->construct->order] = furthest[at];
    }
}

static bool is_sealed(const Analysis *analysis, const Block *merge) {
    return inst_map_get(&analysis->sealed, merge->label) != NULL;
}

static bool is_read_only_buffer(const Inst *variable) {
    const Inst *block = type_without_arrays(variable_store_type(variable));
    if (has_decoration(variable, SpvDecorationNonWritable))
        return true;
    uint32_t read_only_members = 0;
    FOR_EACH_ANNOTATION (annotation, block)
        read_only_members += annotation->kind == SpvDecorationNonWritable;
    return block->op == SpvOpTypeStruct && read_only_members >= block->operand_count;
}

static bool global_is_uniform(const Analysis *analysis, const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassInput))
        return pointer_is_read_only(variable) || is_read_only_buffer(variable);
    SpvBuiltIn built_in = built_in_of(variable);
    return !analysis->inputs_diverge &&
           (built_in == SpvBuiltInWorkgroupId || built_in == SpvBuiltInNumWorkgroups);
}

static void note_pointer_arguments(Analysis *analysis, const Inst *call) {
    Arena *scratch = analysis->module->scratch;
    uint32_t at = 0;
    FOR_EACH_PARAMETER (parameter, call_callee(call)) {
        Inst *argument = call_argument(call, at++);
        if (!type_is_pointer(parameter->type))
            continue;
        InstVector *roots = inst_map_get(&analysis->arguments, parameter);
        if (!roots) {
            roots = NEW(scratch, InstVector);
            inst_map_set(&analysis->arguments, parameter, roots);
        }
        PUSH(scratch, roots, pointer_root(argument));
    }
}

static void find_sources(Analysis *analysis) {
    FOR_EACH_GLOBAL (inst, analysis->module)
        if (inst->op == SpvOpVariable && !global_is_uniform(analysis, inst))
            diverge(analysis, inst);
    FOR_EACH_MODULE_INST (inst, analysis->module) {
        if (inst->op == SpvOpFunctionCall)
            note_pointer_arguments(analysis, inst);
        else if (inst->type &&
                 (inst_has(inst, TRAIT_CONVERGENT | TRAIT_ATOMIC) || inst->op == SpvOpImageRead))
            diverge(analysis, inst);
    }
}

// A loop whose header diverges only through its back edge still ends in uniform flow.
static void enter_divergently(Analysis *analysis, Block *block) {
    for (; block && !inst_map_get(&analysis->entered, block->label);
         block = block_merge_target(block)) {
        inst_map_set(&analysis->entered, block->label, block);
        diverge(analysis, block->label);
    }
}

static void spread_from_block(Analysis *analysis, Block *block) {
    FOR_EACH_INST (inst, block) {
        diverge(analysis, inst);
        if (inst->op == SpvOpFunctionCall && call_callee(inst)->first)
            diverge(analysis, call_callee(inst)->first->label);
    }
}

static void spread_from_terminator(Analysis *analysis, Block *block) {
    if (block->last->op == SpvOpReturnValue)
        diverge(analysis, block->function->def);
    FOR_EACH_SUCCESSOR (successor, block) {
        FOR_EACH_PHI (phi, successor)
            diverge(analysis, phi);
        if (successor->order <= block->order)
            diverge(analysis, successor->label);
        else if (!is_sealed(analysis, successor))
            enter_divergently(analysis, successor);
    }
}

static void diverge_memory(Analysis *analysis, Inst *root) {
    if (pointer_storage_class(root) == SpvStorageClassFunction)
        diverge(analysis, root);
}

static void spread_to_callee(Analysis *analysis, const Operand *use) {
    uint32_t at = 1;
    FOR_EACH_PARAMETER (parameter, call_callee(use->user))
        if (at++ == use_index(use))
            diverge(analysis, parameter);
}

static void spread_from_value(Analysis *analysis, Inst *inst) {
    if (inst->op != SpvOpFunctionCall && inst_has(inst, TRAIT_WRITES))
        FOR_EACH_ID_OPERAND (use, inst)
            if (use->def->type && type_is_pointer(use->def->type))
                diverge_memory(analysis, pointer_root(use->def));
    const InstVector *roots = inst_map_get(&analysis->arguments, inst);
    if (roots)
        FOR_EACH (Inst, root, roots)
            diverge_memory(analysis, root);
    FOR_EACH_USE (use, inst) {
        if (inst_is_removed(use->user) || inst_is_global(use->user))
            continue;
        if (use->user->op == SpvOpFunctionCall)
            spread_to_callee(analysis, use);
        diverge(analysis, use->user);
    }
}

static Uniformity analyze(Module *module, bool inputs_diverge) {
    InstMap empty = inst_map_create(module);
    Analysis analysis = {.module = module,
                         .divergent = empty,
                         .entered = empty,
                         .sealed = empty,
                         .arguments = empty,
                         .inputs_diverge = inputs_diverge};
    FOR_EACH_FUNCTION (function, module)
        if (function->first)
            find_sealed_merges(&analysis, function);
    find_sources(&analysis);
    while (analysis.pending.count) {
        Inst *inst = POP(&analysis.pending);
        if (inst->op == SpvOpLabel)
            spread_from_block(&analysis, inst->block);
        else if (inst_has(inst, TRAIT_TERMINATOR))
            spread_from_terminator(&analysis, inst->block);
        else
            spread_from_value(&analysis, inst);
    }
    return (Uniformity){analysis.divergent};
}

Uniformity uniformity_analyze(Module *module) {
    return analyze(module, false);
}

Uniformity uniformity_analyze_with_divergent_inputs(Module *module) {
    return analyze(module, true);
}

bool has_divergent_derivative(Module *module) {
    if (!module_has_stage(module, SpvExecutionModelFragment))
        return false;
    Uniformity uniformity = uniformity_analyze(module);
    FOR_EACH_MODULE_INST (inst, module)
        if (inst_has(inst, TRAIT_DERIVATIVE) && block_is_divergent(&uniformity, inst->block))
            return true;
    return false;
}
