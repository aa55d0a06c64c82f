#include "ir/edit/lets.h"

#include "ir/analysis/cfg.h"
#include "ir/core/ir.h"

static Inst *phi_source(const Inst *phi) {
    Inst *source = NULL;
    for (uint32_t index = 0; index < phi_count(phi); index++) {
        Inst *value = phi_value(phi, index);
        if (value == phi || value == source)
            continue;
        if (source)
            return NULL;
        source = value;
    }
    if (!source || inst_is_global(source))
        return source;
    function_cfg(inst_function(phi));
    if (phi->block->reachable)
        return source;
    // Where nothing runs, nothing says that the input comes before the phi's uses.
    return type_is_plain_value(phi->type) ? constant_undef(inst_module(phi), phi->type) : NULL;
}

// NULL for an instruction that is no let.
static Inst *let_source(const Inst *inst) {
    if (inst->op == SpvOpCopyObject || (is_access_chain(inst) && !chain_index_count(inst)))
        return operand(inst, 0);
    if (inst->op == SpvOpSelect && select_if_true(inst) == select_if_false(inst))
        return select_if_true(inst);
    return inst->op == SpvOpPhi ? phi_source(inst) : NULL;
}

static bool is_negative_constant(const Inst *inst) {
    uint64_t bits = 0;
    return constant_bits(inst, &bits) && type_is_int(inst->type) &&
           bits >> (type_width(inst->type) - 1);
}

static bool use_accepts(const Operand *use, const Inst *source) {
    const Inst *user = use->user;
    // Equal pointer types may be distinct, which only an access overlooks.
    if (source->type != use->def->type)
        return use_index(use) == 0 &&
               (user->op == SpvOpLoad || user->op == SpvOpStore || is_access_chain(user));
    if (source->op == SpvOpSampledImage)
        return user->block == source->block && user->op != SpvOpPhi && user->op != SpvOpSelect;
    return !inst_has(user, TRAIT_DERIVES_POINTER) || !is_negative_constant(source);
}

bool let_is_replaceable(const Inst *let, const Inst *source) {
    FOR_EACH_USE (use, let)
        if (!use_accepts(use, source))
            return false;
    return source != let;
}

void let_replace(Inst *let, Inst *source) {
    if (!inst_is_global(source) && source->op != SpvOpVariable)
        decorate_with_bits(source, let->decorated & DECORATED_NON_UNIFORM);
    inst_replace(let, source);
}

static bool may_be_let(const Inst *inst) {
    return inst->op == SpvOpCopyObject || inst->op == SpvOpPhi || inst->op == SpvOpSelect ||
           (is_access_chain(inst) && !chain_index_count(inst));
}

bool module_replace_lets(Module *module, LetKinds kinds) {
    // Sources come before their lets, so that each use moves once.
    InstVector queue = {0};
    InstMap queued = inst_map_create(module);
    FOR_EACH_MODULE_INST (inst, module) {
        if (may_be_let(inst)) {
            PUSH(module->scratch, &queue, inst);
            inst_map_set(&queued, inst, inst);
        }
    }

    bool changed = false;
    FOR_EACH (Inst, let, &queue) {
        inst_map_set(&queued, let, NULL);
        Inst *source = inst_is_removed(let) ? NULL : let_source(let);
        if (!source || !let_is_replaceable(let, source) ||
            (kinds == POINTER_LETS && !type_is_pointer(let->type)))
            continue;
        FOR_EACH_USE (use, let) {
            if (may_be_let(use->user) && !inst_map_get(&queued, use->user)) {
                PUSH(module->scratch, &queue, use->user);
                inst_map_set(&queued, use->user, use->user);
            }
        }
        let_replace(let, source);
        changed = true;
    }
    return changed;
}
