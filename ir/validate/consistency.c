#include "ir/validate/consistency.h"

#include "ir/analysis/cfg.h"
#include "ir/core/intern.h"
#include "ir/core/ir.h"

static const char *check_links(const Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->user != inst || (use->link && (*use->link != use || inst_is_removed(use->def))))
            return "an operand is removed, or is not in its definition's use list";
    FOR_EACH_USE (use, inst)
        if (use->def != inst || inst_is_removed(use->user) ||
            use_index(use) >= use->user->operand_count)
            return "its use list holds what is no use of it";
    FOR_EACH_ANNOTATION (annotation, inst)
        if (annotation->target != inst)
            return "it holds an annotation that is not its own";
    return inst->type && inst_is_removed(inst->type) ? "its type is removed" : NULL;
}

static const char *check_summaries(Inst *inst) {
    Inst fresh = *inst;
    inst_set_op(&fresh, inst->op);
    if (inst_has(inst, TRAIT_TYPE) && inst->op != SpvOpTypeForwardPointer)
        type_summarize(&fresh);
    if (fresh.traits != inst->traits || fresh.contents != inst->contents)
        return "its traits or its type's contents are stale";
    return inst->decorated != decorations_summary(inst) ? "its summary of decorations is stale"
                                                        : NULL;
}

static const char *check_inst(Module *module, Inst *inst, const Block *block) {
    const char *problem = inst->block != block ? "it names another block" : check_links(inst);
    problem = problem ? problem : check_summaries(inst);
    return problem ? arena_format(module->arena, "%s %s: %s", opcode_name(inst->op),
                                  inst_describe(module, inst), problem)
                   : NULL;
}

static const char *check_block(Module *module, const Block *block) {
    const char *problem = block->label ? check_inst(module, block->label, block) : NULL;
    if (!problem && block->merge)
        problem = check_inst(module, block->merge, block);
    const Inst *previous = NULL;
    for (Inst *inst = block->first; inst && !problem; previous = inst, inst = inst->next)
        problem = inst->prev == previous ? check_inst(module, inst, block) : "a list is broken";
    return problem || block->last == previous ? problem : "a list has the wrong end";
}

static uint64_t cfg_hash(const Function *function) {
    uint64_t hash = hash_with(function->cfg->count, function->cfg->has_loops);
    FOR_EACH_BLOCK (block, function) {
        const Block *related[] = {block->dominator, block->construct, block->loop, block->merge_of};
        for (size_t i = 0; i < COUNT_OF(related); i++)
            hash = hash_with(hash, (uintptr_t)related[i]);
        hash = hash_with(hash_with(hash, block->predecessor_count), block->reachable);
    }
    return hash;
}

static const char *check_function(Module *module, Function *function) {
    const char *problem = check_inst(module, function->def, &function->signature);
    problem = problem ? problem : check_block(module, &function->signature);
    for (const Block *block = function->first; block && !problem; block = block->next)
        problem = check_block(module, block);
    if (problem || !function->cfg_is_current)
        return problem;
    uint64_t cached = cfg_hash(function);
    function->cfg_is_current = false;
    function_cfg(function);
    return cached == cfg_hash(function) ? NULL : "a function's control flow changed unnoticed";
}

const char *module_find_inconsistency(Module *module) {
    const char *problem = intern_tables_are_current(module) ? NULL : "an intern table is stale";
    for (Section section = 0; section < SECTION_COUNT && !problem; section++)
        problem = check_block(module, &module->sections[section]);
    FOR_EACH_FUNCTION (function, module)
        problem = problem ? problem : check_function(module, function);
    return problem;
}
