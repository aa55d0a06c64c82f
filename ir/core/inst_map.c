#include "ir/core/inst_map.h"

static void grow_directory(InstMap *map) {
    uint32_t count = map->module->inst_count / INST_MAP_PAGE_ENTRIES + 1 + map->page_count / 2;
    InstMapEntry **pages = NEW_ARRAY(map->module->scratch, InstMapEntry *, count);
    for (uint32_t page = 0; page < map->page_count; page++)
        pages[page] = map->pages[page];
    map->pages = pages;
    map->page_count = count;
}

InstMapEntry *inst_map_add_page(InstMap *map, const Inst *key) {
    uint32_t page = key->index / INST_MAP_PAGE_ENTRIES;
    if (page >= map->page_count)
        grow_directory(map);
    map->pages[page] = NEW_ARRAY(map->module->scratch, InstMapEntry, INST_MAP_PAGE_ENTRIES);
    return inst_map_entry(map, key);
}
