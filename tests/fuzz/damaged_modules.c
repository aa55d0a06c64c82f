// Runs the command line on damaged copies of the samples, with SPIRV-Tools' validation and without.
// It must end, with status 0 and a module or with status 1, a message and the old output file.
//
// Usage: damaged-modules SPIRV-HONE SCRATCH-FOLDER COPIES SAMPLE...
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/samples.h"
#include "tools/common/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 1 << 16, MAX_MUTATIONS = 3, TIMEOUT_SECONDS = 60 };
#define OLD_OUTPUT "the previous output"

typedef struct Files {
    const char *program, *input, *output, *messages;
} Files;

static int run(const Files *files, const char *validation) {
    pid_t child = fork();
    if (child == 0) {
        alarm(TIMEOUT_SECONDS);
        if (freopen(files->messages, "w", stderr))
            execl(files->program, files->program, "-O", validation, files->input, "-o",
                  files->output, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status)
               ? WEXITSTATUS(status)
               : -1;
}

static bool file_holds(const char *path, bool (*holds)(Bytes, const Files *), const Files *files) {
    Bytes bytes;
    if (read_file(path, &bytes) != 0)
        return false;
    bool result = holds(bytes, files);
    free(bytes.data);
    return result;
}

static bool is_module(Bytes bytes, const Files *files) {
    (void)files;
    const uint32_t magic = SpvMagicNumber;
    return bytes.size > sizeof magic && !memcmp(bytes.data, &magic, sizeof magic);
}

static bool is_old_output(Bytes bytes, const Files *files) {
    (void)files;
    return !strcmp(bytes.data, OLD_OUTPUT);
}

// A sanitizer's report also ends in status 1, but does not name the file.
static bool names_input(Bytes bytes, const Files *files) {
    return strstr(bytes.data, files->input) && !strstr(bytes.data, "Sanitizer");
}

static const char *find_fault(const Files *files, const char *validation, unsigned *refusals) {
    if (write_file(files->output, OLD_OUTPUT, strlen(OLD_OUTPUT)) != 0)
        return "the scratch folder cannot be written";
    int status = run(files, validation);
    if (status == 0)
        return file_holds(files->output, is_module, files) ? NULL : "the output is no module";
    if (status != 1)
        return "it crashed or hung";
    ++*refusals;
    if (!file_holds(files->output, is_old_output, files))
        return "it failed, and harmed the output file";
    return file_holds(files->messages, names_input, files) ? NULL : "no message names the file";
}

static bool survives(const Files *files, const BinaryVector *samples, unsigned copies) {
    static const char *const validations[] = {"--validate=both", "--skip-validation"};
    static uint32_t words[MAX_WORDS];
    unsigned refusals[COUNT_OF(validations)] = {0};
    uint64_t random = 1;
    for (unsigned copy = 0; copy < copies; copy++) {
        Binary sample = samples->items[copy % samples->count];
        size_t count = sample.word_count < MAX_WORDS ? sample.word_count : MAX_WORDS;
        memcpy(words, sample.words, count * sizeof *words);
        for (uint32_t left = 1 + random_below(&random, MAX_MUTATIONS); left; left--)
            count = mutate_module(words, count, MAX_WORDS, &random);
        if (write_file(files->input, words, count * sizeof *words) != 0)
            return false;
        for (size_t i = 0; i < COUNT_OF(validations); i++) {
            const char *fault = find_fault(files, validations[i], &refusals[i]);
            if (fault) {
                printf("-O %s %s: %s; see %s\n", validations[i], files->input, fault,
                       files->messages);
                return false;
            }
        }
    }
    printf("%u damaged modules: %u refused, %u of them by our own checks, and no harm done\n",
           copies, refusals[0], refusals[1]);
    return refusals[1] > 0;
}

int main(int argc, char **argv) {
    enum { PROGRAM = 1, FOLDER, COPIES, FIRST_SAMPLE };
    if (argc <= FIRST_SAMPLE)
        return EXIT_FAILURE;
    Context context;
    context_init(&context);
    BinaryVector samples = load_samples(&context, argv + FIRST_SAMPLE, argc - FIRST_SAMPLE);
    Files files = {argv[PROGRAM], arena_format(&context.arena, "%s/in.spv", argv[FOLDER]),
                   arena_format(&context.arena, "%s/out.spv", argv[FOLDER]),
                   arena_format(&context.arena, "%s/messages.txt", argv[FOLDER])};
    bool passed = make_parent_folders(files.input) == 0 &&
                  survives(&files, &samples, (unsigned)strtoul(argv[COPIES], NULL, 10));
    context_destroy(&context);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
