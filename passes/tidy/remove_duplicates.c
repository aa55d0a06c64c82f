// Keeps one of each capability, extension, import, decoration and type. Types are the same if
// their operands and decorations are; names do not count, but for a block's, which the host sees.
#include "passes/tidy/passes.h"

typedef struct Entry {
    struct Entry *next;
    void *item;
    uint32_t hash;
} Entry;

typedef struct Set {
    Arena *arena;
    Entry **buckets;
    uint32_t size;
    bool (*equal)(const void *a, const void *b);
} Set;

static Set set_create(Module *module, bool (*equal)(const void *a, const void *b)) {
    uint32_t size = module->inst_count | 1;
    return (Set){module->scratch, NEW_ARRAY(module->scratch, Entry *, size), size, equal};
}

// The first item that was equal to this one, which may be itself.
static void *first_like(Set *set, void *item, uint32_t hash) {
    Entry **bucket = &set->buckets[hash % set->size];
    for (const Entry *entry = *bucket; entry; entry = entry->next)
        if (entry->hash == hash && set->equal(entry->item, item))
            return entry->item;
    Entry *entry = NEW(set->arena, Entry);
    *entry = (Entry){*bucket, item, hash};
    *bucket = entry;
    return item;
}

static uint32_t hash_decoration(const Annotation *decoration) {
    uint32_t hash = decoration->kind * 31 + decoration->member;
    for (uint32_t i = 0; i < decoration->word_count && !decoration->ids; i++)
        hash = hash * 0x01000193U + decoration->words[i];
    return hash * hash + hash;
}

static bool same_decoration(const void *left, const void *right) {
    const Annotation *a = left;
    const Annotation *b = right;
    if (a->target != b->target || a->kind != b->kind || a->member != b->member)
        return false;
    if (a->ids || b->ids)
        return a->ids && b->ids && inst_equal(a->ids, b->ids);
    return a->word_count == b->word_count &&
           (!a->word_count || !memcmp(a->words, b->words, a->word_count * sizeof *a->words));
}

static bool remove_duplicate_decorations(Module *module) {
    Set seen = set_create(module, same_decoration);
    bool changed = false;
    FOR_EACH_DECORATION (decoration, module) {
        if (decoration->target &&
            first_like(&seen, decoration,
                       hash_decoration(decoration) + decoration->target->index) != decoration) {
            annotation_remove(decoration);
            changed = true;
        }
    }
    return changed;
}

static const char *block_name(const Inst *inst) {
    bool is_block =
        has_decoration(inst, SpvDecorationBlock) || has_decoration(inst, SpvDecorationBufferBlock);
    return is_block && inst_name(inst) ? inst_name(inst) : "";
}

static bool same_inst(const void *a, const void *b) {
    return inst_equal(a, b) && decorations_equal(a, b) && !strcmp(block_name(a), block_name(b));
}

static bool merge_with_earlier(Set *seen, Inst *inst) {
    uint32_t hash = inst_hash(inst);
    for (const char *letter = block_name(inst); *letter; letter++)
        hash = hash_mix(hash, (uint8_t)*letter);
    FOR_EACH_ANNOTATION (annotation, inst)
        if (annotation->kind != ANNOTATION_NAME)
            hash += hash_decoration(annotation);
    Inst *first = first_like(seen, inst, hash);
    if (first != inst)
        inst_replace(inst, first);
    return first != inst;
}

// A pointer that is declared forward may be part of a cycle. Void is the type of debug notes,
// which no walk meets.
static bool is_mergeable_type(const Inst *inst) {
    if (!inst_has(inst, TRAIT_TYPE) || !inst_has(inst, TRAIT_HAS_RESULT) ||
        inst->op == SpvOpTypeVoid)
        return false;
    FOR_EACH_USE (use, inst)
        if (use->user->op == SpvOpTypeForwardPointer)
            return false;
    return true;
}

static void follow_type(Inst *inst) {
    if (inst->type)
        inst->type = inst_resolve(inst->type);
}

static void follow_types(Module *module) {
    FOR_EACH_GLOBAL (inst, module)
        follow_type(inst);
    FOR_EACH_INST (inst, &module->sections[SECTION_TRAILER])
        follow_type(inst);
    FOR_EACH_FUNCTION (function, module) {
        follow_type(function->def);
        FOR_EACH_PARAMETER (parameter, function)
            follow_type(parameter);
        FOR_EACH_FUNCTION_INST (inst, function) {
            follow_type(inst);
            if (inst->op == SpvOpCopyLogical && operand(inst, 0)->type == inst->type)
                inst_set_op(inst, SpvOpCopyObject);
        }
    }
}

bool remove_duplicates(Module *module) {
    bool changed = remove_duplicate_decorations(module);
    Set seen = set_create(module, same_inst);
    for (Section section = SECTION_CAPABILITIES; section <= SECTION_IMPORTS; section++)
        FOR_EACH_INST (inst, &module->sections[section])
            changed |= merge_with_earlier(&seen, inst);
    FOR_EACH_GLOBAL (inst, module)
        changed |= is_mergeable_type(inst) && merge_with_earlier(&seen, inst);
    follow_types(module);
    return changed;
}
