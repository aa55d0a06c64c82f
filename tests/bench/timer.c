// Times an optimizer in process.
//
//     timer [FLAG...] < jobs
//
// A job is two lines: the module to read and the file to write. Each is answered by one line:
// the processor seconds that it took and the process's peak memory in KiB so far, or "failed".

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/bench/engine.h"

enum { MAX_PATH_BYTES = 4096, MAX_MODULE_WORDS = 1 << 24 };

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// getrusage would also count the process that started this one.
static long peak_kibibytes(void) {
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return 0;
    long peak = 0;
    char line[256];
    while (fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            peak = strtol(line + strlen(key), NULL, 10);
    fclose(status);
    return peak;
}

static bool read_path(char *path) {
    if (!fgets(path, MAX_PATH_BYTES, stdin))
        return false;
    path[strcspn(path, "\n")] = '\0';
    return true;
}

static size_t read_words(const char *path, uint32_t *words) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    size_t count = fread(words, sizeof *words, MAX_MODULE_WORDS, file);
    fclose(file);
    return count;
}

static bool write_words(const char *path, const uint32_t *words, size_t count) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool complete = fwrite(words, sizeof *words, count, file) == count;
    return fclose(file) == 0 && complete;
}

static void run_job(Engine *engine, const uint32_t *words, size_t count, const char *output) {
    size_t result_count = 0;
    double start = processor_seconds();
    const uint32_t *result = engine_run(engine, words, count, &result_count);
    double seconds = processor_seconds() - start;
    if (result && write_words(output, result, result_count))
        printf("%.9f %ld\n", seconds, peak_kibibytes());
    else
        puts("failed");
    fflush(stdout);
}

int main(int argc, char **argv) {
    static uint32_t words[MAX_MODULE_WORDS];
    char input[MAX_PATH_BYTES];
    char output[MAX_PATH_BYTES];
    while (read_path(input) && read_path(output)) {
        Engine *engine = engine_create(argv + 1, argc - 1);
        if (!engine) {
            fputs("timer: a flag was refused\n", stderr);
            return 2;
        }
        run_job(engine, words, read_words(input, words), output);
        engine_destroy(engine);
    }
    return 0;
}
