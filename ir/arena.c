#include "ir/arena.h"

#include "ir/context.h"
#include "ir/limits.h"
#include "ir/vector.h"

#include <stdio.h>
#include <stdlib.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

// Below the size at which malloc maps fresh pages, so that one run reuses the memory of the last.
// The fuzzers make it 0, which gives each allocation a malloc of its own.
#ifndef CHUNK_BYTES
#define CHUNK_BYTES (60 << 10)
#endif

static void free_chunk(Arena *arena, ArenaChunk *chunk) {
    arena->context->bytes_held -= chunk->size;
    free(chunk);
}

static ArenaChunk *take_chunk(Arena *arena, size_t size) {
    if (size == CHUNK_BYTES && arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        return chunk;
    }
    Context *context = arena->context;
    ArenaChunk *chunk =
        size <= MAX_RUN_BYTES - context->bytes_held ? malloc(sizeof(ArenaChunk) + size) : NULL;
    if (!chunk)
        context_fail_for_memory(context);
    context->bytes_held += size;
    chunk->size = size;
    return chunk;
}

void *arena_alloc_in_new_chunk(Arena *arena, size_t size) {
    bool alone = size > CHUNK_BYTES / 2;
    ArenaChunk *chunk = take_chunk(arena, alone && size > CHUNK_BYTES ? size : CHUNK_BYTES);
    chunk->next = arena->used;
    arena->used = chunk;
    if (!alone) {
        arena->next = chunk->bytes + size;
        arena->room = CHUNK_BYTES - size;
    }
    return chunk->bytes;
}

void *arena_copy(Arena *arena, const void *source, size_t size) {
    void *copy = arena_alloc_uninitialized(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc_uninitialized(arena, size);
    (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->used != mark.used) {
        ArenaChunk *chunk = arena->used;
        arena->used = chunk->next;
        if (chunk->size == CHUNK_BYTES) {
            chunk->next = arena->spare;
            arena->spare = chunk;
        } else {
            free_chunk(arena, chunk);
        }
    }
    arena->next = mark.next;
    arena->room = mark.room;
}

void arena_destroy(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        free_chunk(arena, chunk);
    }
}

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    size_t count = *capacity;
    if (count > UINT32_MAX / 2)
        context_fail_for_memory(arena->context);
    *capacity = count ? (uint32_t)(2 * count) : 8;
    void *grown = arena_alloc_uninitialized(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
