// Runs compute jobs in the project's interpreter, which also refuses undefined results.

#include <stdio.h>
#include <string.h>

#include "ir/binary/reader.h"
#include "ir/interpret/run.h"
#include "ir/validate/structure/verifier.h"
#include "tests/execution/runner/job.h"

typedef struct Interpretation {
    Context context;
    const Job *job;
    char failure[1024]; // outlives the context; empty on success
} Interpretation;

static void note_failure(Interpretation *interpretation, const char *reason) {
    snprintf(interpretation->failure, sizeof interpretation->failure, "%s", reason ? reason : "");
}

static PinnedConstant pinned_constant(const Item *item) {
    PinnedConstant constant = {.spec_id = item->binding};
    memcpy(&constant.bits, item->data,
           item->size < sizeof constant.bits ? item->size : sizeof constant.bits);
    return constant;
}

static void interpret(void *argument) {
    Interpretation *interpretation = argument;
    const Job *job = interpretation->job;
    HostBuffer buffers[MAX_JOB_ITEMS];
    PinnedConstant constants[MAX_JOB_ITEMS];
    Dispatch dispatch = {.buffers = buffers, .constants = constants};
    for (const Item *item = job->items; item < job->items + job->item_count; item++) {
        bool is_pushed = item->kind == ITEM_PUSH_CONSTANTS;
        if (item->kind == ITEM_STORAGE || item->kind == ITEM_UNIFORM || is_pushed)
            buffers[dispatch.buffer_count++] =
                (HostBuffer){item->set, item->binding, is_pushed, item->data, item->size};
        else if (item->kind == ITEM_SPECIALIZATION)
            constants[dispatch.constant_count++] = pinned_constant(item);
    }
    const Item *shader = job_find(job, ITEM_COMPUTE_SHADER);
    Module *module =
        read_module(&interpretation->context, shader->data, shader->size / sizeof(uint32_t));
    verify_module(module);
    note_failure(interpretation, run_compute(module, &dispatch));
}

static const char *run_job(void *state, Job *job) {
    if (!job_find(job, ITEM_COMPUTE_SHADER))
        return "a job needs a compute shader";
    Interpretation *interpretation = state;
    interpretation->job = job;
    context_init(&interpretation->context);
    if (!context_try(&interpretation->context, interpret, interpretation))
        note_failure(interpretation, interpretation->context.last_diagnostic->message);
    context_destroy(&interpretation->context);
    return interpretation->failure[0] ? interpretation->failure : NULL;
}

int main(void) {
    Interpretation interpretation;
    return serve_jobs(run_job, &interpretation);
}
