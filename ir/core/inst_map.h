// A map from instructions to pointers: an array in pages, cleared in constant time by an epoch.
// Only the pages that hold keys exist, so a map for one function costs little in a large module.
#pragma once

#include "ir/core/module.h"

enum { INST_MAP_PAGE_ENTRIES = 128 };

typedef struct InstMapEntry {
    void *value;
    uint32_t epoch;
} InstMapEntry;

typedef struct InstMap {
    Module *module;
    InstMapEntry **pages; // in the scratch arena
    uint32_t page_count;
    uint32_t epoch;
} InstMap;

static inline InstMap inst_map_create(Module *module) {
    return (InstMap){.module = module, .epoch = 1};
}

// NULL if its page does not exist.
static inline InstMapEntry *inst_map_entry(const InstMap *map, const Inst *key) {
    uint32_t page = key->index / INST_MAP_PAGE_ENTRIES;
    return page < map->page_count && map->pages[page]
               ? &map->pages[page][key->index % INST_MAP_PAGE_ENTRIES]
               : NULL;
}

// Returns the key's entry.
InstMapEntry *inst_map_add_page(InstMap *map, const Inst *key);

static inline void inst_map_set(InstMap *map, const Inst *key, void *value) {
    InstMapEntry *entry = inst_map_entry(map, key);
    *(entry ? entry : inst_map_add_page(map, key)) = (InstMapEntry){value, map->epoch};
}

// NULL for a key that is not there.
static inline void *inst_map_get(const InstMap *map, const Inst *key) {
    const InstMapEntry *entry = inst_map_entry(map, key);
    return entry && entry->epoch == map->epoch ? entry->value : NULL;
}

static inline void inst_map_clear(InstMap *map) {
    map->epoch++;
}
