// A context and its arenas. They are one thing, as an arena fails through its context.
#include "ir/base/context.h"

#include "ir/base/limits.h"
#include "ir/base/vector.h"

#include <stdio.h>
#include <stdlib.h>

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
    advise_huge_pages(chunk->bytes, chunk->size / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES);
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

static void arena_destroy(Arena *arena) {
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
    void *grown = arena_alloc_uninitialized(arena, array_bytes(*capacity, item_size));
    return count ? memcpy(grown, items, count * item_size) : grown;
}

void context_init(Context *context) {
    *context = (Context){
        .arena.context = context, .scratch.context = context, .effort.rewrites_left = UINT64_MAX};
}

void context_destroy(Context *context) {
    arena_destroy(&context->scratch);
    arena_destroy(&context->arena);
}

static bool attempt(Context *context, void (*work)(void *argument), void *argument) {
    jmp_buf *outer = context->on_failure;
    jmp_buf here;
    if (setjmp(here)) {
        context->on_failure = outer;
        return false;
    }
    context->on_failure = &here;
    work(argument);
    context->on_failure = outer;
    return true;
}

bool context_try(Context *context, void (*work)(void *argument), void *argument) {
    if (context->on_failure)
        return attempt(context, work, argument);
    FloatEnvironment hosts = enter_default_float_environment();
    bool succeeded = attempt(context, work, argument);
    restore_float_environment(&hosts);
    return succeeded;
}

void context_stop(Context *context) {
    longjmp(*context->on_failure, 1);
}

static void append(Context *context, Diagnostic *diagnostic) {
    if (context->last_diagnostic)
        context->last_diagnostic->next = diagnostic;
    else
        context->first_diagnostic = diagnostic;
    context->last_diagnostic = diagnostic;
    context->error_count += diagnostic->severity == SEVERITY_ERROR;
}

Diagnostic *context_report_list(Context *context, Severity severity, const char *format,
                                va_list arguments) {
    Diagnostic *diagnostic = NEW(&context->arena, Diagnostic);
    diagnostic->severity = severity;
    diagnostic->message = arena_format_list(&context->arena, format, arguments);
    append(context, diagnostic);
    return diagnostic;
}

Diagnostic *context_report(Context *context, Severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = context_report_list(context, severity, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void context_fail(Context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    context_report_list(context, SEVERITY_ERROR, format, arguments);
    va_end(arguments);
    context_stop(context);
}

void context_fail_for_memory(Context *context) {
    if (!context->out_of_memory.message) {
        context->out_of_memory = (Diagnostic){NULL, SEVERITY_ERROR, "out of memory", NULL, 0};
        append(context, &context->out_of_memory);
    }
    context_stop(context);
}
