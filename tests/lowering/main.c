// Runs each lowering pass on each module named, and then all of them in a shuffled order.
//
// The output must be valid and compute the same. Unless the pass warned, it must keep the pass's
// promise. A second run must change nothing, and say so.

#include "tests/lowering/promises.h"

#include "ir/binary/reader.h"
#include "ir/binary/writer.h"
#include "ir/edit/settle.h"
#include "ir/validate/structure/verifier.h"
#include "passes/pipeline/catalog.h"
#include "passes/pipeline/runner.h"
#include "tools/common/files.h"

#include <hone.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Tally {
    unsigned runs, warned, failed;
} Tally;

typedef struct Check {
    Context context;
    const Promise *promise;
    const uint32_t *words;
    size_t word_count;

} Check;

static void check_output(void *argument) {
    Check *check = argument;
    Module *module = read_module(&check->context, check->words, check->word_count);
    verify_module(module);
    module_begin_editing(module);

    Binary before = write_settled(module);
    if (run_row(&(Runner){.module = module}, catalog_find(check->promise->flag), NULL))
        context_fail(&check->context, "a second run reports a change");
    Binary after = write_settled(module);
    if (before.word_count != after.word_count ||
        memcmp(before.words, after.words, after.word_count * sizeof(uint32_t)) != 0)
        context_fail(&check->context, "a second run changes the module and does not say so");

    // A pass warns on every run about what it must leave.
    const Inst *breach =
        check->context.first_diagnostic ? NULL : find_breach(module, check->promise);
    if (breach)
        context_fail(&check->context, "%s %s breaks the promise", opcode_name(breach->op),
                     inst_describe(module, breach));
}

static const char *first_message(const hone_result *result, hone_severity severity) {
    for (const hone_diagnostic *at = hone_result_diagnostics(result); at;
         at = hone_diagnostic_next(at))
        if (hone_diagnostic_severity(at) == severity)
            return hone_diagnostic_message(at);
    return NULL;
}

static void report(Tally *tally, const char *path, const Promise *const *passes, size_t count,
                   const char *message) {
    tally->failed++;
    printf("%s:", path);
    for (size_t at = 0; at < count; at++)
        printf(" %s", passes[at]->flag);
    printf(": %s\n", message);
}

// The last pass is the one whose promise must hold.
static void run_passes(Tally *tally, const char *path, Bytes file, const Promise *const *passes,
                       size_t count) {
    hone_optimizer *optimizer = hone_optimizer_create();
    for (size_t at = 0; at <= count; at++)
        if (!hone_optimizer_add_flag(optimizer, at < count ? passes[at]->flag : "--verify"))
            report(tally, path, passes, count, hone_optimizer_error(optimizer));
    hone_result *result = hone_optimizer_run_bytes(optimizer, file.data, file.size);
    hone_optimizer_destroy(optimizer);

    Check check = {.promise = passes[count - 1]};
    check.words = hone_result_words(result, &check.word_count);

    tally->runs++;
    tally->warned += first_message(result, HONE_SEVERITY_WARNING) != NULL;
    context_init(&check.context);
    if (!check.words)
        report(tally, path, passes, count, first_message(result, HONE_SEVERITY_ERROR));
    else if (!context_try(&check.context, check_output, &check))
        report(tally, path, passes, count, check.context.last_diagnostic->message);
    context_destroy(&check.context);
    hone_result_destroy(result);
}

// The order depends on the file's bytes alone, so that a failure can be repeated.
static void shuffle(const Promise **passes, Bytes file) {
    uint32_t state = 0;
    for (size_t at = 0; at < file.size; at++)
        state = hash_mix(state, (uint8_t)file.data[at]);
    for (uint32_t at = PROMISE_COUNT; at > 1; at--) {
        state = hash_mix(state, at);
        const Promise *chosen = passes[state % at];
        passes[state % at] = passes[at - 1];
        passes[at - 1] = chosen;
    }
}

static void check_file(Tally *tally, const char *path) {
    Bytes file = {0};
    int error = read_file(path, &file);
    if (error) {
        report(tally, path, NULL, 0, read_error_text(error));
        return;
    }
    const Promise *passes[PROMISE_COUNT];
    for (size_t at = 0; at < PROMISE_COUNT; at++) {
        passes[at] = &promises[at];
        run_passes(tally, path, file, &passes[at], 1);
    }
    shuffle(passes, file);
    run_passes(tally, path, file, passes, PROMISE_COUNT);
    free(file.data);
}

int main(int argc, char **argv) {
    Tally tally = {0};
    for (int at = 1; at < argc; at++)
        check_file(&tally, argv[at]);
    printf("lowering: %d modules, %u runs, %u with a warning, %u failed\n", argc - 1, tally.runs,
           tally.warned, tally.failed);
    return tally.failed || !tally.runs;
}
