// A map from instructions to pointers: a dense array, cleared in constant time by an epoch.
// It takes memory for the whole module, so make one per pass and clear it per function.
#pragma once

#include "ir/module.h"

typedef struct InstMapEntry {
    void *value;
    uint32_t epoch;
} InstMapEntry;

typedef struct InstMap {
    Module *module;
    InstMapEntry *entries; // in the scratch arena
    uint32_t capacity;
    uint32_t epoch;
} InstMap;

static inline InstMap inst_map_create(Module *module) {
    return (InstMap){.module = module, .epoch = 1};
}

void inst_map_grow(InstMap *map);

static inline void inst_map_set(InstMap *map, const Inst *key, void *value) {
    if (key->index >= map->capacity)
        inst_map_grow(map);
    map->entries[key->index] = (InstMapEntry){value, map->epoch};
}

// NULL for a key that is not there.
static inline void *inst_map_get(const InstMap *map, const Inst *key) {
    if (key->index >= map->capacity || map->entries[key->index].epoch != map->epoch)
        return NULL;
    return map->entries[key->index].value;
}

static inline void inst_map_clear(InstMap *map) {
    map->epoch++;
}
