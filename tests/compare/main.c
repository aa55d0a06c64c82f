// Measures how many seeded faults the comparison catches. Each module is optimized, so that only
// live code is left, and then compared with mutants of itself.
//
//     mutation-score MUTANTS_PER_MODULE LEAST_PERCENT FILE...
#include "ir/binary/reader.h"
#include "ir/binary/writer.h"
#include "ir/edit/settle.h"
#include "ir/interpret/compare.h"
#include "ir/validate/structure/verifier.h"
#include "passes/pipeline/runner.h"
#include "tests/compare/mutations.h"
#include "tools/common/files.h"

#include <hone.h>
#include <stdio.h>
#include <stdlib.h>

enum { ATTEMPTS_PER_MUTANT = 50 };

typedef struct Attempt {
    Context context;
    const uint32_t *words;
    size_t word_count;
    uint64_t seed;
    const char *change;
    Verdict verdict;
} Attempt;

typedef struct Score {
    unsigned long seeded, caught;
} Score;

static Module *read_verified(Context *context, const uint32_t *words, size_t word_count) {
    Module *module = read_module(context, words, word_count);
    verify_module(module);
    return module;
}

static void compare_with_mutant(void *argument) {
    Attempt *attempt = argument;
    Context *context = &attempt->context;
    Module *mutant = read_module(context, attempt->words, attempt->word_count);
    module_begin_editing(mutant);
    attempt->change = mutate(mutant, attempt->seed);
    if (!attempt->change)
        return;
    module_order_blocks(mutant);
    Binary binary = write_settled(mutant);
    mutant = read_verified(context, binary.words, binary.word_count);
    Module *original = read_verified(context, attempt->words, attempt->word_count);
    attempt->verdict = compare_modules(original, mutant, &(CompareOptions){0}).verdict;
}

static void score_module(const char *path, const hone_result *optimized, unsigned long wanted,
                         Score *score) {
    Attempt attempt = {0};
    attempt.words = hone_result_words(optimized, &attempt.word_count);
    unsigned long seeded = 0;
    for (uint64_t i = 0; seeded < wanted && i < wanted * ATTEMPTS_PER_MUTANT; i++) {
        attempt.seed = (uint64_t)attempt.word_count << 32 | i;
        context_init(&attempt.context);
        if (context_try(&attempt.context, compare_with_mutant, &attempt) && attempt.change) {
            seeded++;
            if (attempt.verdict == VERDICT_DIFFERENT)
                score->caught++;
            else
                printf("missed: %s: %s\n", path, attempt.change);
        }
        context_destroy(&attempt.context);
    }
    score->seeded += seeded;
}

static bool score_file(const hone_optimizer *optimizer, const char *path, unsigned long wanted,
                       Score *score) {
    Bytes bytes;
    int error = read_file(path, &bytes);
    if (error) {
        fprintf(stderr, "%s: %s\n", path, read_error_text(error));
        return false;
    }
    hone_result *result = hone_optimizer_run_bytes(optimizer, bytes.data, bytes.size);
    bool optimized = hone_result_status(result) == HONE_STATUS_OK;
    if (optimized)
        score_module(path, result, wanted, score);
    else
        fprintf(stderr, "%s: %s\n", path, hone_diagnostic_message(hone_result_diagnostics(result)));
    hone_result_destroy(result);
    free(bytes.data);
    return optimized;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: mutation-score MUTANTS_PER_MODULE LEAST_PERCENT FILE...\n", stderr);
        return 2;
    }
    hone_optimizer *optimizer = hone_optimizer_create();
    bool ok = hone_optimizer_add_flag(optimizer, "-O");
    Score score = {0};
    for (int i = 3; i < argc; i++)
        ok &= score_file(optimizer, argv[i], strtoul(argv[1], NULL, 10), &score);
    hone_optimizer_destroy(optimizer);
    double percent = score.seeded ? 100.0 * (double)score.caught / (double)score.seeded : 0;
    printf("caught %lu of %lu mutants in %d modules: %.1f%%\n", score.caught, score.seeded,
           argc - 3, percent);
    return ok && percent >= strtod(argv[2], NULL) ? 0 : 1;
}
