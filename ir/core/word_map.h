// A map from sequences of ids and literals to pointers, in the scratch arena.
#pragma once

#include "ir/core/module.h"

typedef VECTOR(Word) WordVector;
typedef struct WordMapEntry WordMapEntry;

// A zeroed one is empty.
typedef struct WordMap {
    WordMapEntry *entries;
    uint32_t size, count;
} WordMap;

// Where the key's value is, which is NULL at first. The place is valid until the next call. The key
// is copied, and must not be empty.
void **word_map_at(Module *module, WordMap *map, const Word *key, uint32_t length);
