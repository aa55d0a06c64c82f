// Bump allocation. Nothing is freed on its own, so pointers stay valid for the whole run, and
// running out of memory ends the run through its context instead of returning NULL.
#pragma once

#include "ir/base/platform.h"

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

typedef struct Context Context;
typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next;
    size_t room;
    ArenaChunk *used;
    ArenaChunk *spare;
    unsigned step; // picks the size of the next chunk
    Context *context;
} Arena;

typedef struct ArenaMark {
    char *next;
    size_t room;
    ArenaChunk *used;
} ArenaMark;

enum { ARENA_ALIGNMENT = 8 };

void *arena_alloc_in_new_chunk(Arena *arena, size_t size) COLD;

static inline void *arena_alloc_uninitialized(Arena *arena, size_t size) {
    size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (size >= arena->room)
        return arena_alloc_in_new_chunk(arena, size);
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

static inline void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_alloc_uninitialized(arena, size), 0, size);
}

// Where size_t has 32 bits, a product that would wrap becomes more than any run may hold.
static inline size_t array_bytes(uint64_t count, size_t item_size) {
    uint64_t bytes = count * item_size;
    return sizeof(size_t) >= sizeof bytes || bytes <= SIZE_MAX / 2 ? (size_t)bytes
                                                                   : SIZE_MAX / 4 * 3;
}

// Both give zeroed memory.
#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, array_bytes(count, sizeof(Type))))
#define UNINITIALIZED_ARRAY(arena, Type, count)                                                    \
    ((Type *)arena_alloc_uninitialized(arena, array_bytes(count, sizeof(Type))))

void *arena_copy(Arena *arena, const void *source, size_t size);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_format_list(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static inline ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->next, arena->room, arena->used};
}

// Takes back everything allocated since the mark, vectors and maps that grew since included.
void arena_release(Arena *arena, ArenaMark mark);
