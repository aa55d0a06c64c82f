#include "passes/optimize/simplify/values.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/core/annotations.h"
#include "ir/core/features.h"
#include "ir/core/image_operands.h"
#include "passes/optimize/simplify/hoisting.h"

// Addresses save reading the operands. They decide where an entry lies, never whether it is found.
static uint32_t address_bits(const Inst *inst) {
    return (uint32_t)((uintptr_t)inst / sizeof(Inst));
}

// A texture cannot change, and each block loads its own handles.
static bool same_handle(const Inst *a, const Inst *b) {
    if (a == b || a->op != b->op || a->type != b->type)
        return a == b;
    if (a->op == SpvOpLoad)
        return access_pointer(a) == access_pointer(b) && is_read_only_load(a) &&
               is_read_only_load(b);
    return (a->op == SpvOpImage || a->op == SpvOpSampledImage) && !a->decorated == !b->decorated &&
           operand(a, 0)->op != SpvOpImage && same_handle(operand(a, 0), operand(b, 0)) &&
           (a->op == SpvOpImage || same_handle(operand(a, 1), operand(b, 1)));
}

static bool same_texture_read(const Inst *a, const Inst *b) {
    if (a->op != b->op || a->type != b->type || a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 1; i < a->operand_count; i++)
        if (operand(a, i) != operand(b, i) || (!operand(a, i) && literal(a, i) != literal(b, i)))
            return false;
    return same_handle(operand(a, 0), operand(b, 0));
}

// The pointer to the image, as far as a few steps lead.
static const Inst *texture_of(const Inst *read) {
    const Inst *handle = operand(read, 0);
    handle = handle->op == SpvOpImage ? operand(handle, 0) : handle;
    handle = handle->op == SpvOpSampledImage ? operand(handle, 0) : handle;
    return handle->op == SpvOpLoad ? access_pointer(handle) : handle;
}

static uint32_t value_hash(const Inst *inst) {
    uint32_t hash = hash_mix(inst->op, address_bits(inst->type));
    if (inst_has(inst, TRAIT_COMMUTATIVE))
        return hash_mix(hash, address_bits(operand(inst, 0)) ^ address_bits(operand(inst, 1))) +
               hash_mix(0, address_bits(operand(inst, 0)) + address_bits(operand(inst, 1)));
    if (reads_texture(inst))
        hash = hash_mix(hash, address_bits(texture_of(inst)));
    for (uint32_t i = reads_texture(inst); i < inst->operand_count; i++)
        hash = hash_mix(hash, operand(inst, i) ? address_bits(operand(inst, i)) : literal(inst, i));
    return hash;
}

static bool same_value(const Inst *a, const Inst *b) {
    if (reads_texture(a))
        return same_texture_read(a, b);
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

// Whether all that run the later block together have run the earlier one together.
static bool has_all_company(const Block *earlier, const Block *later) {
    const Block *around = block_is_loop_header(earlier) ? earlier : earlier->construct;
    return module_is_structured(later->module) && (!around || construct_contains(around, later));
}

// A handle is bound to its block, and a phi or a convergent operation means something else in
// another.
static bool is_in_reach(const Inst *earlier, const Inst *later) {
    if (reads_texture(later) && inst_has(later, TRAIT_CONVERGENT) && earlier->block != later->block)
        return block_dominates(earlier->block, later->block) &&
               has_all_company(earlier->block, later->block);
    if (later->op == SpvOpPhi || inst_has(later, TRAIT_BLOCK_BOUND | TRAIT_CONVERGENT))
        return earlier->block == later->block;
    return block_dominates(earlier->block, later->block);
}

static Inst *reuse_or_overwrite(Inst **entry, Inst *inst) {
    if (!inst_is_removed(*entry) && can_stand_in(*entry, inst) &&
        (is_in_reach(*entry, inst) || hoist_above(*entry, inst->block)))
        return *entry;
    *entry = inst;
    return NULL;
}

static void grow(ValueTable *table) {
    ValueTable old = *table;
    uint32_t size = old.slots ? 4 * (old.mask + 1) : 64;
    table->slots = NEW_ARRAY(table->arena, ValueSlot, size);
    table->mask = size - 1;
    for (uint32_t i = 0; old.slots && i <= old.mask; i++) {
        if (!old.slots[i].number)
            continue;
        uint32_t at = old.slots[i].hash & table->mask;
        while (table->slots[at].number)
            at = (at + 1) & table->mask;
        table->slots[at] = old.slots[i];
    }
}

static Inst *find_or_add_by_hash(ValueTable *table, Inst *inst) {
    if (2 * table->values.count >= table->mask)
        grow(table);
    uint32_t hash = value_hash(inst);
    uint32_t at = hash & table->mask;
    for (; table->slots[at].number; at = (at + 1) & table->mask) {
        if (table->slots[at].hash != hash)
            continue;
        Inst **earlier = &table->values.items[table->slots[at].number - 1];
        if (same_value(*earlier, inst))
            return reuse_or_overwrite(earlier, inst);
    }
    PUSH(table->arena, &table->values, inst);
    table->slots[at] = (ValueSlot){hash, table->values.count};
    return NULL;
}

// An operand that equal instructions agree on, and that is likely the newest. A phi's operands may
// still be replaced, and the scratch of a pointer is KnownMemory's.
static Inst *anchor_of(const Inst *inst) {
    Inst *anchor = NULL;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        anchor = (uintptr_t)operand(inst, i) > (uintptr_t)anchor ? operand(inst, i) : anchor;
    bool is_usable = anchor && anchor->type && !type_is_pointer(anchor->type);
    return is_usable && inst->op != SpvOpPhi && !reads_texture(inst) ? anchor : NULL;
}

Inst *value_table_find_or_add(ValueTable *table, Inst *inst) {
    Inst *anchor = anchor_of(inst);
    if (anchor && !inst_is_marked(anchor, table->anchored)) {
        inst_mark(anchor, table->anchored, inst);
        return NULL;
    }
    Inst *first = anchor ? anchor->scratch : NULL;
    if (first && same_value(first, inst)) {
        Inst *earlier = reuse_or_overwrite(&first, inst);
        anchor->scratch = first;
        return earlier;
    }
    return find_or_add_by_hash(table, inst);
}
