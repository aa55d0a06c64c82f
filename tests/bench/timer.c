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
#include <sys/stat.h>
#include <time.h>

#include "tests/bench/engine.h"

enum { MAX_PATH_BYTES = 4096, EXIT_FLAG_REFUSED = 2 };

typedef struct Job {
    char output[MAX_PATH_BYTES];
    uint32_t *words; // the input, and then the result; NULL after a failure
    size_t count;
    double seconds;
} Job;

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

static void read_words(Job *job, const char *path) {
    job->words = NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (job->words = malloc((size_t)status.st_size))) {
        size_t count = (size_t)status.st_size / sizeof *job->words;
        job->count = fread(job->words, sizeof *job->words, count, file);
    }
    fclose(file);
}

static bool read_job(Job *job) {
    char input[MAX_PATH_BYTES];
    if (!read_path(input) || !read_path(job->output))
        return false;
    read_words(job, input);
    return true;
}

static void run_job(Job *job, char **flags, int flag_count) {
    Engine *engine = engine_create(flags, flag_count);
    if (!engine) {
        fputs("timer: a flag was refused\n", stderr);
        exit(EXIT_FLAG_REFUSED);
    }
    double start = processor_seconds();
    const uint32_t *result = engine_run(engine, job->words, job->count, &job->count);
    job->seconds = processor_seconds() - start;
    free(job->words);
    job->words = result ? malloc(job->count * sizeof *result) : NULL;
    if (job->words)
        memcpy(job->words, result, job->count * sizeof *result);
    engine_destroy(engine);
}

static bool write_result(const Job *job) {
    FILE *file = fopen(job->output, "wb");
    if (!file)
        return false;
    bool complete = fwrite(job->words, sizeof *job->words, job->count, file) == job->count;
    return fclose(file) == 0 && complete;
}

static void answer_job(Job *job) {
    if (job->words && write_result(job))
        printf("%.9f %ld\n", job->seconds, peak_kibibytes());
    else
        puts("failed");
    fflush(stdout);
    free(job->words);
}

int main(int argc, char **argv) {
    for (Job job; read_job(&job); answer_job(&job))
        if (job.words)
            run_job(&job, argv + 1, argc - 1);
    return EXIT_SUCCESS;
}
