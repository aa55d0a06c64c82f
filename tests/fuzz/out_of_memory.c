// Fails each allocation of a run in turn, under every pass and pipeline of the table. The run must
// report an error and hold on to nothing. The linker sends the library's allocations here.
//
// Usage: out-of-memory SAMPLE...
#include "tests/fuzz/samples.h"
#include "tests/fuzz/trial.h"

#include <stdio.h>
#include <stdlib.h>

static struct {
    size_t attempts, failing_attempt;
    ptrdiff_t live;
} heap;

void *__real_malloc(size_t size);
void __real_free(void *memory);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *memory);

void *__wrap_malloc(size_t size) {
    void *memory = ++heap.attempts == heap.failing_attempt ? NULL : __real_malloc(size);
    heap.live += memory != NULL;
    return memory;
}

void *__wrap_calloc(size_t count, size_t size) {
    void *memory = __wrap_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void __wrap_free(void *memory) {
    heap.live -= memory != NULL;
    __real_free(memory);
}

static bool blames_memory(const hone_result *result) {
    for (const hone_diagnostic *diagnostic = hone_result_diagnostics(result); diagnostic;
         diagnostic = hone_diagnostic_next(diagnostic))
        if (hone_diagnostic_severity(diagnostic) == HONE_SEVERITY_ERROR &&
            strstr(hone_diagnostic_message(diagnostic), "memory"))
            return true;
    return false;
}

static hone_result *load_and_specialize(const hone_optimizer *optimizer, const uint32_t *words,
                                        size_t word_count) {
    hone_module *module = hone_optimizer_load(optimizer, words, word_count);
    hone_result *result = hone_module_specialize(module, NULL);
    hone_module_destroy(module);
    return result;
}

// The way into the library that is being tried.
static hone_result *(*run)(const hone_optimizer *, const uint32_t *, size_t) = hone_optimizer_run;

// A `failing_attempt` of 0 lets the run finish, and so counts its allocations.
static const char *find_fault(Binary sample, const char *flags[2], size_t failing_attempt) {
    ptrdiff_t live = heap.live;
    heap.attempts = 0;
    heap.failing_attempt = failing_attempt;
    hone_optimizer *optimizer = hone_optimizer_create();
    const char *fault = NULL;
    if (hone_optimizer_add_flag(optimizer, flags[0]) &&
        hone_optimizer_add_flag(optimizer, flags[1])) {
        hone_result *result = run(optimizer, sample.words, sample.word_count);
        size_t count = 0;
        if (failing_attempt && (hone_result_words(result, &count) || !blames_memory(result)))
            fault = "the run does not fail for want of memory";
        hone_result_destroy(result);
    } else if (!failing_attempt || !hone_optimizer_error(optimizer)) {
        fault = "a flag is refused with no cause";
    }
    hone_optimizer_destroy(optimizer);
    heap.failing_attempt = 0;
    return heap.live != live ? "memory is leaked" : fault;
}

static size_t count_allocations(Binary sample, const char *flags[2]) {
    find_fault(sample, flags, 0);
    return heap.attempts;
}

static bool survives(Binary sample, const char *flags[2], size_t first, size_t *tried) {
    size_t last = count_allocations(sample, flags);
    for (size_t attempt = first; attempt <= last; attempt++, ++*tried) {
        const char *fault = find_fault(sample, flags, attempt);
        if (fault) {
            printf("%s %s, allocation %zu of %zu: %s\n", flags[0], flags[1], attempt, last, fault);
            return false;
        }
    }
    return true;
}

static bool survives_every_flag(Binary sample, size_t *tried) {
    const char *plain[] = {"--skip-validation", "--skip-validation"};
    const char *validated[] = {"--validate=both", "-S"};
    bool passed = survives(sample, plain, 1, tried) && survives(sample, validated, 1, tried);
    run = load_and_specialize;
    passed &= survives(sample, (const char *[]){"--skip-validation", "-O"}, 1, tried);
    run = hone_optimizer_run;
    // The first half of a plain run is in the reader, which is the same under any flag.
    size_t first = count_allocations(sample, plain) / 2;
    uint64_t random = 1;
    for (const CatalogEntry *entry = catalog; entry != catalog + catalog_size; entry++) {
        if (!entry->flag || entry->is_alias)
            continue;
        char flag[FLAGS_BYTES];
        spell_flag(entry->row, &random, flag, sizeof flag);
        passed &= survives(sample, (const char *[]){"--skip-validation", flag}, first, tried);
    }
    return passed;
}

int main(int argc, char **argv) {
    Context context;
    context_init(&context);
    BinaryVector samples = load_samples(&context, argv + 1, argc - 1);
    bool passed = true;
    size_t tried = 0;
    for (uint32_t i = 0; i < samples.count; i++)
        passed &= survives_every_flag(samples.items[i], &tried);
    if (passed)
        printf("%zu allocations failed in turn: each gave an error and no leak\n", tried);
    context_destroy(&context);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
