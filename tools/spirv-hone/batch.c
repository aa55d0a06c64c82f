// --out-dir and --check. Workers take files in order, and reports come out in that order too, so
// nothing but the time depends on -j.
#include "tools/spirv-hone/batch.h"

#include "tools/common/files.h"
#include "tools/common/system.h"
#include "tools/common/workers.h"
#include "tools/spirv-hone/report.h"

#include <stdlib.h>

enum { BAR_WIDTH = 30 };
static const double seconds_between_bars = 0.1;

struct Batch {
    const Command *command;
    const Format *format;
    Inputs inputs;
    FILE *report;
    bool shows_bar;
    double started_at;

    Lock *lock;        // guards the rest
    Outcome **waiting; // the summary of each file that is done but not yet reported
    size_t next_to_take, next_to_report;
    Totals totals;
    double bar_drawn_at;
    bool bar_is_drawn;
};

static void erase_bar(Batch *batch) {
    if (batch->bar_is_drawn)
        fputs("\r\033[K", stderr);
    fflush(stderr);
    batch->bar_is_drawn = false;
}

static void draw_bar(Batch *batch) {
    if (batch->bar_is_drawn && monotonic_seconds() - batch->bar_drawn_at < seconds_between_bars)
        return;
    size_t done = batch->totals.files, count = batch->inputs.count;
    fputs("\r[", stderr);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        fputc(i < done * BAR_WIDTH / count ? '#' : '.', stderr);
    fprintf(stderr, "] %zu/%zu", done, count);
    fflush(stderr);
    batch->bar_is_drawn = true;
    batch->bar_drawn_at = monotonic_seconds();
}

static void report_those_ready(Batch *batch) {
    for (; batch->next_to_report < batch->inputs.count; batch->next_to_report++) {
        Outcome *summary = batch->waiting[batch->next_to_report];
        if (!summary)
            return;
        if (summary->finding_count || batch->command->format) // or else the entry is empty
            erase_bar(batch);
        batch->format->entry(batch->report, summary, batch->next_to_report == 0);
        free(summary);
    }
}

void batch_record(Batch *batch, size_t index, const Outcome *outcome) {
    Outcome *summary = outcome_summary(outcome);
    const char *log = hone_result_text(outcome->result, HONE_TEXT_LOG);
    lock_acquire(batch->lock);
    if (log) {
        erase_bar(batch);
        print_visibly(stderr, outcome->name, false);
        fprintf(stderr, ":\n%s", log);
    }
    batch->totals.files++;
    batch->totals.failed += outcome->failed;
    batch->totals.undecided += outcome->is_undecided;
    batch->totals.input_bytes += outcome_passed(outcome) ? outcome->input_bytes : 0;
    batch->totals.output_bytes += outcome->output_bytes;
    batch->waiting[index] = summary;
    if (!batch->format->head)
        report_those_ready(batch);
    if (batch->shows_bar)
        draw_bar(batch);
    lock_release(batch->lock);
}

static void write_settled(Batch *batch, const Input *input, Outcome *outcome) {
    char *path = output_path(batch->command, input);
    char *json_path = reflection_path(batch->command, input);
    hold_interrupts();
    outcome_write(outcome, path, json_path, true);
    release_interrupts();
    free(json_path);
    free(path);
}

static size_t take_next(Batch *batch) {
    lock_acquire(batch->lock);
    size_t index = batch->next_to_take++;
    lock_release(batch->lock);
    return index;
}

static void work(void *argument) {
    Batch *batch = argument;
    for (size_t i; (i = take_next(batch)) < batch->inputs.count;) {
        const Input *input = &batch->inputs.items[i];
        Outcome outcome = process_file(batch->command->optimizer, input->path);
        if (batch->command->mode == MODE_BATCH)
            write_settled(batch, input, &outcome);
        batch_record(batch, i, &outcome);
        outcome_destroy(&outcome);
    }
}

static void run_workers(Batch *batch) {
    size_t wanted = batch->command->jobs ? batch->command->jobs : core_count();
    size_t count = batch->inputs.count;
    if (count > 1 || wanted == 1)
        hone_optimizer_add_flag(batch->command->optimizer, "--single-thread");
    run_on_threads(wanted < count ? wanted : count, work, batch);
}

static void run_and_report(Batch *batch) {
    if (batch->command->is_pipeline && batch->inputs.count)
        run_pipeline(batch, batch->command, &batch->inputs);
    else
        run_workers(batch);
    erase_bar(batch);
    batch->totals.seconds = monotonic_seconds() - batch->started_at;
    if (batch->format->head) {
        batch->format->head(batch->report, &batch->totals);
        report_those_ready(batch);
    }
    batch->format->tail(batch->report, &batch->totals);
}

ExitStatus run_batch(const Command *command) {
    Batch batch = {
        .command = command,
        .format = command->format ? command->format : format_named("text"),
        .report = command->mode == MODE_CHECK ? stdout : stderr,
        .shows_bar = errors_go_to_terminal(),
        .started_at = monotonic_seconds(),
    };
    batch.inputs = find_inputs(command);
    if (command->mode == MODE_BATCH && batch.inputs.count &&
        !settle_outputs(command, &batch.inputs)) {
        inputs_destroy(&batch.inputs);
        return EXIT_USAGE;
    }
    size_t count = batch.inputs.count;
    if (!count)
        print_error(NULL, "no module was found: a folder is searched for *.spv");

    batch.waiting = must_have(calloc(count + 1, sizeof *batch.waiting));
    batch.lock = lock_create();
    run_and_report(&batch);
    lock_destroy(batch.lock);
    free(batch.waiting);
    inputs_destroy(&batch.inputs);
    if (!count || batch.totals.failed)
        return EXIT_FAILED;
    return batch.totals.undecided ? EXIT_UNDECIDED : EXIT_OK;
}
