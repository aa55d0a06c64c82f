// Removes the need for pointer temporaries, which GLSL and HLSL lack.
//
// Leaves no let (see ir/edit/lets.h) and no access chain on another. Each chain is in the block
// that uses it, so that a cross-compiler can write it out as one expression.

#include "ir/edit/clone.h"
#include "ir/edit/lets.h"
#include "passes/lower/passes.h"

enum { MAX_CHAIN_INDICES = 255 }; // SPIR-V's limit

// The base has been merged already, as it comes first.
static bool merge_with_base(Inst *chain) {
    const Inst *base = chain_base(chain);
    if (!is_access_chain(base) || inst_is_global(base) ||
        chain_index_count(base) + chain_index_count(chain) > MAX_CHAIN_INDICES)
        return false;
    Word words[MAX_CHAIN_INDICES + 1];
    uint32_t count = 0;
    for (uint32_t at = 0; at < base->operand_count; at++)
        words[count++] = ID(operand(base, at));
    for (uint32_t at = 0; at < chain_index_count(chain); at++)
        words[count++] = ID(chain_index(chain, at));
    decorate_with_bits(chain, base->decorated & DECORATED_NON_UNIFORM);
    inst_rewrite(chain, base->op == chain->op ? base->op : SpvOpAccessChain, words, count);
    return true;
}

// Tint makes a barrier, a load and a barrier one workgroupUniformLoad, whatever the indices.
static bool loads_just_after_barrier(const Inst *inst) {
    return inst->op == SpvOpLoad && inst->prev && inst->prev->op == SpvOpControlBarrier;
}

// A chain's latest copy is its scratch, so that the uses in one block share it.
static bool sink_chain(Module *module, Operand *use, uint32_t mark) {
    Inst *chain = use->def;
    Inst *user = use->user;
    if (!is_access_chain(chain) || user->op == SpvOpPhi || is_access_chain(user))
        return false;
    bool needs_own = loads_just_after_barrier(user);
    if (chain->block == user->block && !needs_own)
        return false;
    Inst *copy = inst_scratch(chain, mark);
    if (!copy || copy->block != user->block || needs_own) {
        copy = inst_clone(module, chain);
        copy->location = user->location;
        inst_insert(user->block, user, copy);
        inst_mark(chain, mark, copy);
    }
    use_set(use, copy);
    return true;
}

static bool sink_chains(Module *module, Function *function) {
    bool changed = false;
    uint32_t mark = module_new_mark(module);
    InstVector chains = {0};
    FOR_EACH_FUNCTION_INST (inst, function) {
        if (is_access_chain(inst)) {
            changed |= merge_with_base(inst);
            PUSH(module->scratch, &chains, inst);
        }
        FOR_EACH_ID_OPERAND (use, inst)
            changed |= sink_chain(module, use, mark);
    }
    while (chains.count) {
        Inst *chain = POP(&chains);
        if (!chain->uses) {
            inst_remove(chain);
            changed = true;
        }
    }
    return changed;
}

bool sink_lets(Module *module) {
    bool changed = module_replace_lets(module, ALL_LETS);
    FOR_EACH_FUNCTION (function, module)
        changed |= sink_chains(module, function);
    return changed;
}
