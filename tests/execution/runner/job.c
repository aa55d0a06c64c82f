#include "tests/execution/runner/job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Item *job_find(const Job *job, ItemKind kind) {
    for (uint32_t i = 0; i < job->item_count; i++)
        if (job->items[i].kind == kind)
            return &job->items[i];
    return NULL;
}

uint32_t texture_side(const Item *texture) {
    return (uint32_t)lround(sqrt(texture->size / 4.0));
}

static bool read_job(Job *job) {
    uint32_t header[4];
    while (fread(header, sizeof header, 1, stdin) == 1) {
        if (header[0] == ITEM_END)
            return true;
        if (job->item_count == MAX_JOB_ITEMS)
            return false;
        Item *item = &job->items[job->item_count++];
        *item = (Item){header[0], header[1], header[2], header[3], malloc(header[3])};
        if (!item->data || fread(item->data, 1, item->size, stdin) != item->size)
            return false;
    }
    return false;
}

static void clear_job(Job *job) {
    while (job->item_count > 0)
        free(job->items[--job->item_count].data);
}

static void write_header(bool failed, size_t size) {
    const uint32_t header[] = {failed, (uint32_t)size};
    fwrite(header, sizeof header, 1, stdout);
}

static void write_buffers(const Job *job) {
    size_t size = 0;
    for (uint32_t i = 0; i < job->item_count; i++)
        if (job->items[i].kind == ITEM_STORAGE)
            size += job->items[i].size;
    write_header(false, size);
    for (uint32_t i = 0; i < job->item_count; i++)
        if (job->items[i].kind == ITEM_STORAGE)
            fwrite(job->items[i].data, 1, job->items[i].size, stdout);
}

int serve_jobs(JobRunner *run, void *state) {
    Job job = {0};
    while (read_job(&job)) {
        const char *failure = run(state, &job);
        if (failure) {
            write_header(true, strlen(failure));
            fputs(failure, stdout);
        } else if (job_find(&job, ITEM_COMPUTE_SHADER)) {
            write_buffers(&job);
        } else {
            write_header(false, sizeof job.pixels);
            fwrite(job.pixels, sizeof job.pixels, 1, stdout);
        }
        fflush(stdout);
        clear_job(&job);
    }
    bool ended_between_jobs = job.item_count == 0;
    clear_job(&job);
    return ended_between_jobs ? EXIT_SUCCESS : EXIT_FAILURE;
}
