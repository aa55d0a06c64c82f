#include "ir/inst_map.h"

void inst_map_grow(InstMap *map) {
    uint32_t capacity = map->module->inst_count + map->capacity / 2;
    InstMapEntry *entries = NEW_ARRAY(map->module->scratch, InstMapEntry, capacity);
    if (map->capacity)
        memcpy(entries, map->entries, map->capacity * sizeof(InstMapEntry));
    map->entries = entries;
    map->capacity = capacity;
}
