#include "ir/core/word_map.h"

// Open addressing, at most half full.
struct WordMapEntry {
    const Word *key; // NULL in a free entry
    uint32_t length, hash;
    void *value;
};

static bool keys_equal(const WordMapEntry *a, const WordMapEntry *b) {
    if (a->hash != b->hash || a->length != b->length)
        return false;
    for (uint32_t at = 0; at < a->length; at++)
        if (a->key[at].def != b->key[at].def || a->key[at].literal != b->key[at].literal)
            return false;
    return true;
}

// The entry with that key, or else the free one where it belongs.
static WordMapEntry *probe(const WordMap *map, const WordMapEntry *wanted) {
    for (uint32_t at = wanted->hash;; at++) {
        WordMapEntry *entry = &map->entries[at & (map->size - 1)];
        if (!entry->key || keys_equal(entry, wanted))
            return entry;
    }
}

static void grow(Arena *scratch, WordMap *map) {
    enum { FIRST_SIZE = 16 };
    WordMap old = *map;
    map->size = old.size ? 2 * old.size : FIRST_SIZE;
    map->entries = NEW_ARRAY(scratch, WordMapEntry, map->size);
    for (uint32_t at = 0; at < old.size; at++)
        if (old.entries[at].key)
            *probe(map, &old.entries[at]) = old.entries[at];
}

void **word_map_at(Module *module, WordMap *map, const Word *key, uint32_t length) {
    if (2 * map->count >= map->size)
        grow(module->scratch, map);
    WordMapEntry wanted = {.key = key, .length = length};
    for (uint32_t at = 0; at < length; at++)
        wanted.hash = hash_word(wanted.hash, key[at]);
    WordMapEntry *entry = probe(map, &wanted);
    if (!entry->key) {
        *entry = wanted;
        entry->key = arena_copy(module->scratch, key, length * sizeof *key);
        map->count++;
    }
    return &entry->value;
}
