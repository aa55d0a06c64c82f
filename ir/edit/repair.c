#include "ir/edit/repair.h"

#include "ir/analysis/cfg.h"
#include "ir/core/annotations.h"
#include "ir/core/builder.h"
#include "ir/edit/clone.h"

typedef struct Repair {
    Function *function;
    bool check_dominance;
    InstMap spills;       // a value to the variable that carries it
    InstVector unchecked; // new instructions
} Repair;

static bool is_out_of_reach(const Repair *repair, const Operand *use) {
    const Inst *def = use->def;
    if (def->block == use->user->block && use->user->op != SpvOpPhi)
        return false;
    if (inst_has(def, TRAIT_BLOCK_BOUND))
        return use->user->op != SpvOpPhi;
    return repair->check_dominance && def->type && def->block->label && use_block(use)->reachable &&
           !block_dominates(def->block, use_block(use));
}

static bool must_be_recomputed(const Inst *def) {
    if (inst_has(def, TRAIT_BLOCK_BOUND | TRAIT_DERIVES_POINTER) ||
        def->op == SpvOpImageTexelPointer)
        return true;
    if (def->op == SpvOpLoad)
        return pointer_storage_class(access_pointer(def)) == SpvStorageClassUniformConstant;
    return def->op == SpvOpCopyObject && !type_allows_phi(def->type);
}

static Inst *spill_variable(Repair *repair, Inst *def) {
    Inst *variable = inst_map_get(&repair->spills, def);
    if (!variable) {
        variable = local_variable_create(repair->function, def->type);
        Builder builder = builder_after(def);
        build_store(&builder, variable, def);
        inst_map_set(&repair->spills, def, variable);
        if (type_contains(def->type, CONTAINS_PHYSICAL_POINTER) &&
            type_is_pointer(type_without_arrays(def->type)))
            decorate(variable, SpvDecorationAliasedPointer);
    }
    return variable;
}

static void repair_operands(Repair *repair, Inst *inst) {
    Module *module = repair->function->module;
    FOR_EACH_ID_OPERAND (use, inst) {
        if (!is_out_of_reach(repair, use))
            continue;
        Builder builder =
            inst->op == SpvOpPhi ? builder_at_end(use_block(use)) : builder_before(inst);
        if (must_be_recomputed(use->def)) {
            use_set(use, builder_insert(&builder, inst_clone(module, use->def)));
            PUSH(module->scratch, &repair->unchecked, use->def);
        } else {
            Inst *reloaded = build_load(&builder, spill_variable(repair, use->def));
            pass_on_non_uniform(use->def, reloaded);
            use_set(use, reloaded);
        }
    }
}

static void repair_function(Function *function, bool check_dominance) {
    Repair repair = {function, check_dominance, inst_map_create(function->module), {0}};
    FOR_EACH_FUNCTION_INST (inst, function) {
        repair_operands(&repair, inst);
        while (repair.unchecked.count)
            repair_operands(&repair, POP(&repair.unchecked));
    }
}

void function_repair_dominance(Function *function) {
    function_cfg(function);
    repair_function(function, true);
}

static bool is_used_in_another_block(const Inst *inst) {
    FOR_EACH_USE (use, inst)
        if (use->user->block != inst->block)
            return true;
    return false;
}

static bool has_stray_handle(const Function *function) {
    FOR_EACH_FUNCTION_INST (inst, function)
        if (inst_has(inst, TRAIT_BLOCK_BOUND) && is_used_in_another_block(inst))
            return true;
    return false;
}

void function_rebind_handles(Function *function) {
    if (has_stray_handle(function))
        repair_function(function, false);
}
