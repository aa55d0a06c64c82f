// Compares two pipelines as --verify does, so that a test can seed faults in the second.
//
//     compare-pipelines ORIGINAL CHANGED [ORIGINAL CHANGED]...
//
// It prints any message, and its exit status is the Verdict.
#include "ir/binary/reader.h"
#include "ir/interpret/compare.h"
#include "ir/validate/structure/verifier.h"
#include "tools/common/files.h"

#include <stdio.h>

enum { EXIT_UNREADABLE = VERDICT_INCONCLUSIVE + 1 };

typedef struct Job {
    Context context;
    char **paths;
    uint32_t pair_count;
    Comparison comparison;
} Job;

static Module *load(Context *context, const char *path) {
    Bytes bytes;
    if (read_file(path, &bytes))
        context_fail(context, "cannot read %s", path);
    const uint32_t *words = arena_copy(&context->arena, bytes.data, bytes.size);
    free(bytes.data);
    Module *module = read_module(context, words, bytes.size / sizeof *words);
    verify_module(module);
    return module;
}

static void compare(void *argument) {
    Job *job = argument;
    ModulePair *pairs = NEW_ARRAY(&job->context.arena, ModulePair, job->pair_count);
    for (size_t index = 0; index < job->pair_count; index++) {
        pairs[index].original = load(&job->context, job->paths[2 * index]);
        pairs[index].changed = load(&job->context, job->paths[2 * index + 1]);
    }
    job->comparison = compare_pipelines(pairs, job->pair_count);
}

int main(int argc, char **argv) {
    Job job = {.paths = argv + 1, .pair_count = (uint32_t)argc / 2};
    if (argc < 3 || argc % 2 == 0)
        return EXIT_UNREADABLE;
    context_init(&job.context);
    bool compared = context_try(&job.context, compare, &job);
    const char *message = compared ? job.comparison.message : job.context.last_diagnostic->message;
    if (message)
        puts(message);
    context_destroy(&job.context);
    return compared ? (int)job.comparison.verdict : EXIT_UNREADABLE;
}
