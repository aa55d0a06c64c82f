#include "ir/arena.h"

#include "ir/context.h"
#include "ir/limits.h"
#include "ir/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

// The size of an arena's first chunk. The fuzzers make it 0, which gives each allocation a malloc
// of its own.
#ifndef CHUNK_BYTES
#define CHUNK_BYTES (16 << 10)
#endif

// Later chunks grow so fast that the last is larger than all else that a run holds. Pages never
// touched cost nothing, and glibc, which keeps free memory up to twice the largest block that it
// has seen, then hands the next run the same pages instead of faulting in new ones.
static size_t usual_chunk_size(const Arena *arena) {
    enum { MAX_DOUBLINGS = 10 };
    unsigned doublings = 2 * arena->chunks_made;
    if (doublings)
        doublings += arena == &arena->context->arena ? 4 : 2;
    return (size_t)CHUNK_BYTES << (doublings < MAX_DOUBLINGS ? doublings : MAX_DOUBLINGS);
}

static void free_chunk(Arena *arena, ArenaChunk *chunk) {
    arena->context->bytes_held -= chunk->size;
    free(chunk);
}

// They spare a large module most of its page faults and address translation.
static void ask_for_huge_pages(ArenaChunk *chunk) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20;
    size_t skipped = (0 - (uintptr_t)chunk) % page;
    if (chunk->size >= 2 * page)
        madvise((char *)chunk + skipped, (chunk->size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)chunk;
#endif
}

static ArenaChunk *allocate_chunk(Arena *arena, size_t size) {
    Context *context = arena->context;
    size_t usual = usual_chunk_size(arena);
    size = size > usual ? size : usual;
    ArenaChunk *chunk =
        size <= MAX_RUN_BYTES - context->bytes_held ? malloc(sizeof(ArenaChunk) + size) : NULL;
    if (!chunk)
        context_fail_for_memory(context);
    context->bytes_held += size;
    arena->chunks_made++;
    chunk->size = size;
    ask_for_huge_pages(chunk);
    return chunk;
}

static ArenaChunk *take_chunk(Arena *arena, size_t size) {
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        if (chunk->size >= size)
            return chunk;
        free_chunk(arena, chunk);
    }
    return allocate_chunk(arena, size);
}

void *arena_alloc_in_new_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = take_chunk(arena, size);
    chunk->next = arena->used;
    arena->used = chunk;
    arena->next = chunk->bytes + size;
    arena->room = chunk->size - size;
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
        if (CHUNK_BYTES > 0) {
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
    *capacity = count ? (uint32_t)(2 * count) : 16;
    void *grown = arena_alloc_uninitialized(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
