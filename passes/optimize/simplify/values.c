#include "passes/optimize/simplify/values.h"

#include "ir/analysis/cfg.h"
#include "ir/annotations.h"

static uint32_t value_hash(const Inst *inst) {
    if (inst_has(inst, TRAIT_COMMUTATIVE)) {
        uint32_t a = operand(inst, 0)->index;
        uint32_t b = operand(inst, 1)->index;
        return hash_mix(hash_operation(inst->op, inst->type) + (a < b ? a : b), a < b ? b : a);
    }
    return inst_hash(inst);
}

static bool same_value(const Inst *a, const Inst *b) {
    return inst_equal(a, b) ||
           (inst_has(a, TRAIT_COMMUTATIVE) && a->op == b->op && a->type == b->type &&
            operand(a, 0) == operand(b, 1) && operand(a, 1) == operand(b, 0));
}

// Whether `earlier` is at least as precise as `later`, and promises no more.
static bool can_stand_in(const Inst *earlier, const Inst *later) {
    unsigned differing = (earlier->decorated ^ later->decorated) & ~(unsigned)DECORATED_NON_UNIFORM;
    if ((earlier->decorated | later->decorated) & DECORATED_OTHER)
        return decorations_equal(earlier, later);
    return !differing || (differing == DECORATED_RELAXED && (later->decorated & DECORATED_RELAXED));
}

// A handle is bound to its block, and a phi or a convergent operation means something else in
// another.
static bool is_in_reach(const Inst *earlier, const Inst *later) {
    if (later->op == SpvOpPhi || inst_has(later, TRAIT_BLOCK_BOUND | TRAIT_CONVERGENT))
        return earlier->block == later->block;
    return block_dominates(earlier->block, later->block);
}

static void grow(ValueTable *table) {
    ValueTable old = *table;
    uint32_t size = old.slots ? 4 * (old.mask + 1) : 128;
    table->slots = NEW_ARRAY(table->arena, ValueSlot, size);
    table->mask = size - 1;
    for (uint32_t i = 0; old.slots && i <= old.mask; i++) {
        if (!old.slots[i].inst)
            continue;
        uint32_t at = old.slots[i].hash & table->mask;
        while (table->slots[at].inst)
            at = (at + 1) & table->mask;
        table->slots[at] = old.slots[i];
    }
}

Inst *value_table_find_or_add(ValueTable *table, Inst *inst) {
    if (2 * table->count >= table->mask)
        grow(table);
    uint32_t hash = value_hash(inst);
    for (uint32_t at = hash;; at++) {
        ValueSlot *slot = &table->slots[at & table->mask];
        if (slot->inst && (slot->hash != hash || !same_value(slot->inst, inst)))
            continue;
        if (slot->inst && !inst_is_removed(slot->inst) && is_in_reach(slot->inst, inst) &&
            can_stand_in(slot->inst, inst))
            return slot->inst;
        table->count += !slot->inst;
        *slot = (ValueSlot){inst, hash};
        return NULL;
    }
}
