// Growable arrays in an arena. A zeroed one is empty.
#pragma once

#include "ir/base/arena.h"
#include "ir/base/sort.h"

#include <stdint.h>
#include <stdlib.h>

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#define PUSH(arena, vector, ...)                                                                   \
    do {                                                                                           \
        if (UNLIKELY((vector)->count == (vector)->capacity))                                       \
            (vector)->items = vector_grow(arena, (vector)->items, &(vector)->capacity,             \
                                          sizeof(*(vector)->items));                               \
        (vector)->items[(vector)->count] = (__VA_ARGS__);                                          \
        (vector)->count++;                                                                         \
    } while (0)

#define POP(vector) ((vector)->items[--(vector)->count])
#define LAST(vector) ((vector)->items[(vector)->count - 1])

#define SORT(vector, compare)                                                                      \
    stable_sort((void *)(vector)->items, (vector)->count, sizeof *(vector)->items, compare)

// Visits a vector of non-null pointers, with those pushed along the way.
#define FOR_EACH(Type, item, vector)                                                               \
    for (uint32_t item##_at = 0, item##_once = 1; item##_once; item##_once = 0)                    \
        for (Type *item = NULL;                                                                    \
             item##_at < (vector)->count && (item = (vector)->items[item##_at]) != NULL;           \
             item##_at++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
