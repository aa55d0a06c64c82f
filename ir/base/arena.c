#include "ir/base/arena.h"

#include "ir/base/context.h"
#include "ir/base/limits.h"
#include "ir/base/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

struct ArenaChunk {
    ArenaChunk *next;
    char *bytes;
    size_t size;
};

// The size of an arena's first chunk. The fuzzers make it 0, which gives each allocation a malloc
// of its own.
#ifndef CHUNK_BYTES
#define CHUNK_BYTES (16 << 10)
#endif

enum { HUGE_PAGE_BYTES = 2 << 20 };

// Later chunks grow so fast that the last is larger than all else that a run holds. Pages never
// touched cost nothing, and glibc, which keeps free memory up to twice the largest block that it
// has seen, then hands the next run the same pages instead of faulting in new ones.
static size_t next_chunk_size(Arena *arena, size_t request) {
    enum { LAST_STEP = 2 };
    static const size_t lasting[LAST_STEP + 1] = {1, 64, 1024};
    static const size_t scratch[LAST_STEP + 1] = {1, 16, 256};
    const size_t *factors = arena == &arena->context->arena ? lasting : scratch;
    while (arena->step < LAST_STEP && request > CHUNK_BYTES * factors[arena->step] / 2)
        arena->step++;
    size_t size = CHUNK_BYTES * factors[arena->step];
    arena->step += arena->step < LAST_STEP;
    return size > request ? size : request;
}

static void free_chunk(Arena *arena, ArenaChunk *chunk) {
    arena->context->bytes_held -= chunk->size;
    free(chunk);
}

// They spare a large module most of its page faults and address translation.
static void use_huge_pages(ArenaChunk *chunk) {
    chunk->bytes += (0 - (uintptr_t)chunk->bytes) % HUGE_PAGE_BYTES;
#ifdef MADV_HUGEPAGE
    madvise(chunk->bytes, chunk->size / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#endif
}

static ArenaChunk *allocate_chunk(Arena *arena, size_t request) {
    Context *context = arena->context;
    size_t size = next_chunk_size(arena, request);
    size_t slack = CHUNK_BYTES > 0 && size >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : 0;
    ArenaChunk *chunk = size <= MAX_RUN_BYTES - context->bytes_held
                            ? malloc(sizeof(ArenaChunk) + slack + size)
                            : NULL;
    if (!chunk)
        context_fail_for_memory(context);
    context->bytes_held += size;
    *chunk = (ArenaChunk){.bytes = (char *)(chunk + 1), .size = size};
    if (slack)
        use_huge_pages(chunk);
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
