#include "ir/core/intern.h"

#include "ir/core/types.h"

typedef struct InternSlot {
    Inst *inst;
    uint32_t hash;
} InternSlot;

// Open addressing. It is built when first needed, and a removed instruction keeps its slot.
struct InternTable {
    InternSlot *slots;
    uint32_t mask, count;
};

static bool is_shared(const Inst *inst) {
    if (inst->decorated)
        return false;
    if (inst_has(inst, TRAIT_TYPE))
        return inst->op != SpvOpTypeStruct && inst->op != SpvOpTypeForwardPointer;
    return inst_has(inst, TRAIT_CONSTANT) || inst->op == SpvOpUndef;
}

// SPIR-V allows only one of each such type, decorated or not.
static bool is_unique(const Inst *inst) {
    return inst_has(inst, TRAIT_TYPE) && !type_is_aggregate(inst) && !type_is_pointer(inst) &&
           inst->op != SpvOpTypeForwardPointer;
}

static bool is_usable(const Inst *inst) {
    return !inst_is_removed(inst) && (!inst->decorated || is_unique(inst));
}

static void table_put(InternTable *table, InternSlot slot) {
    uint32_t at = slot.hash & table->mask;
    while (table->slots[at].inst)
        at = (at + 1) & table->mask;
    table->slots[at] = slot;
    table->count++;
}

static void table_resize(Module *module, InternTable *table, uint32_t entries) {
    InternTable old = *table;
    uint32_t size = 16;
    while (size < 2 * entries)
        size *= 2;
    *table = (InternTable){NEW_ARRAY(module->arena, InternSlot, size), size - 1, 0};
    for (uint32_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].inst)
            table_put(table, old.slots[i]);
}

static Inst *table_find_or_add(Module *module, InternTable *table, Inst *inst) {
    uint32_t hash = inst_hash(inst);
    for (uint32_t at = hash & table->mask; table->slots[at].inst; at = (at + 1) & table->mask) {
        InternSlot slot = table->slots[at];
        if (slot.hash == hash && is_usable(slot.inst) && inst_equal(slot.inst, inst))
            return slot.inst;
    }
    if (4 * table->count > 3 * table->mask)
        table_resize(module, table, 2 * (table->mask + 1));
    table_put(table, (InternSlot){inst, hash});
    return inst;
}

static InternTable *table_create(Module *module) {
    enum { USUAL_ENTRIES = 32 };
    InternTable *table = NEW(module->arena, InternTable);
    table_resize(module, table, USUAL_ENTRIES);
    return table;
}

// Many runs never ask for a type, so types have a table of their own.
static InternTable *table_for(Module *module, bool of_types) {
    InternTable **table = of_types ? &module->interned_types : &module->interned_constants;
    if (*table)
        return *table;
    *table = table_create(module);
    FOR_EACH_GLOBAL (inst, module)
        if (inst_has(inst, TRAIT_TYPE) == of_types && (is_shared(inst) || is_unique(inst)))
            table_find_or_add(module, *table, inst);
    return *table;
}

static bool matches(const Inst *inst, SpvOp op, const Inst *type, const Word *words,
                    uint32_t count) {
    if (inst->op != op || inst->type != type || inst->operand_count != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (operand(inst, i) != words[i].def ||
            (!words[i].def && literal(inst, i) != words[i].literal))
            return false;
    return true;
}

Inst *intern(Module *module, SpvOp op, Inst *type, const Word *words, uint32_t count) {
    InternTable *table = table_for(module, !type);
    uint32_t hash = hash_operation(op, type);
    for (uint32_t i = 0; i < count; i++)
        hash = hash_word(hash, words[i]);
    for (uint32_t at = hash & table->mask; table->slots[at].inst; at = (at + 1) & table->mask) {
        InternSlot slot = table->slots[at];
        if (slot.hash == hash && is_usable(slot.inst) && matches(slot.inst, op, type, words, count))
            return slot.inst;
    }
    Inst *inst = inst_create_with(module, op, type, words, count);
    if (!type)
        type_summarize(inst);
    inst_insert(module_globals(module), NULL, inst);
    return table_find_or_add(module, table, inst);
}

Inst *intern_with_ids(Module *module, SpvOp op, Inst *type, Inst *first, Inst *const *rest,
                      uint32_t rest_count) {
    ArenaMark mark = arena_mark(module->scratch);
    Word *words = UNINITIALIZED_ARRAY(module->scratch, Word, rest_count + 1);
    uint32_t count = 0;
    if (first)
        words[count++] = ID(first);
    for (uint32_t i = 0; i < rest_count; i++)
        words[count++] = ID(rest[i]);
    Inst *inst = intern(module, op, type, words, count);
    arena_release(module->scratch, mark);
    return inst;
}

void intern_constants_anew(Module *module) {
    module->interned_constants = table_create(module);
}

Inst *intern_existing(Inst *global) {
    Module *module = inst_module(global);
    if (!is_shared(global))
        return global;
    return table_find_or_add(module, table_for(module, !global->type), global);
}

void intern_forget_all(Module *module) {
    module->interned_types = module->interned_constants = NULL;
}

static bool table_is_current(const InternTable *table) {
    for (uint32_t i = 0; table && i <= table->mask; i++) {
        InternSlot slot = table->slots[i];
        if (slot.inst && is_usable(slot.inst) && slot.hash != inst_hash(slot.inst))
            return false;
    }
    return true;
}

bool intern_tables_are_current(const Module *module) {
    return table_is_current(module->interned_types) && table_is_current(module->interned_constants);
}
