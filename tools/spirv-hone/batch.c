// --out-dir and --check. Workers take files in order, and reports come out in that order too, so
// nothing but the time depends on -j.
#include "tools/spirv-hone/batch.h"

#include "tools/common/files.h"
#include "tools/spirv-hone/report.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, WORKER_STACK_BYTES = 8 << 20 };
static const double seconds_between_bars = 0.1;

struct Batch {
    const Command *command;
    const Format *format;
    Inputs inputs;
    FILE *entries; // where each file's part of the report goes
    bool shows_bar;
    double started_at;
    atomic_size_t next_to_take;
    pthread_rwlock_t writing; // shared by those who are writing a module

    pthread_mutex_t lock; // guards the rest
    char **waiting;       // for each file that is done but not yet reported, its entry
    size_t next_to_report;
    Totals totals;
    double bar_drawn_at;
    bool bar_is_drawn;
};

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void erase_bar(Batch *batch) {
    if (batch->bar_is_drawn)
        fputs("\r\033[K", stderr);
    fflush(stderr);
    batch->bar_is_drawn = false;
}

static void draw_bar(Batch *batch) {
    if (batch->bar_is_drawn && seconds_now() - batch->bar_drawn_at < seconds_between_bars)
        return;
    size_t done = batch->totals.files, count = batch->inputs.count;
    fputs("\r[", stderr);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        fputc(i < done * BAR_WIDTH / count ? '#' : '.', stderr);
    fprintf(stderr, "] %zu/%zu", done, count);
    fflush(stderr);
    batch->bar_is_drawn = true;
    batch->bar_drawn_at = seconds_now();
}

static char *render_entry(const Batch *batch, const Outcome *outcome, bool is_first) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&text, &size));
    batch->format->entry(stream, outcome, is_first);
    fclose(stream);
    return must_have(text);
}

static void report_those_ready(Batch *batch) {
    for (; batch->next_to_report < batch->inputs.count; batch->next_to_report++) {
        char *entry = batch->waiting[batch->next_to_report];
        if (!entry)
            return;
        if (*entry)
            erase_bar(batch);
        fputs(entry, batch->entries);
        free(entry);
    }
}

void batch_record(Batch *batch, size_t index, const Outcome *outcome) {
    char *entry = render_entry(batch, outcome, index == 0);
    const char *log = hone_result_text(outcome->result, HONE_TEXT_LOG);
    pthread_mutex_lock(&batch->lock);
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
    batch->waiting[index] = entry;
    report_those_ready(batch);
    if (batch->shows_bar)
        draw_bar(batch);
    pthread_mutex_unlock(&batch->lock);
}

static void write_settled(Batch *batch, const Input *input, Outcome *outcome) {
    char *path = output_path(batch->command, input);
    char *json_path = reflection_path(batch->command, input);
    pthread_rwlock_rdlock(&batch->writing);
    outcome_write(outcome, path, json_path, true);
    pthread_rwlock_unlock(&batch->writing);
    free(json_path);
    free(path);
}

static void *work(void *argument) {
    Batch *batch = argument;
    for (size_t i; (i = atomic_fetch_add(&batch->next_to_take, 1)) < batch->inputs.count;) {
        const Input *input = &batch->inputs.items[i];
        Outcome outcome = process_file(batch->command->optimizer, input->path);
        if (batch->command->mode == MODE_BATCH)
            write_settled(batch, input, &outcome);
        batch_record(batch, i, &outcome);
        outcome_destroy(&outcome);
    }
    return NULL;
}

// Every other thread blocks these signals. This one lets the writes under way end, and then dies.
static void *await_interrupt(void *argument) {
    Batch *batch = argument;
    sigset_t signals = interrupt_signals();
    for (int received = 0; !sigwait(&signals, &received);) {
        struct sigaction action;
        sigaction(received, NULL, &action);
        if (action.sa_handler == SIG_IGN)
            continue;
        atomic_store(&batch->next_to_take, batch->inputs.count);
        pthread_rwlock_wrlock(&batch->writing);
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
        raise(received);
    }
    return NULL;
}

// The calling thread is one of the workers, so the work is done even if no other can start.
static void run_workers(Batch *batch) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    size_t wanted = batch->command->jobs ? batch->command->jobs : cores > 1 ? (size_t)cores : 1;
    if (batch->inputs.count > 1 || wanted == 1)
        hone_optimizer_add_flag(batch->command->optimizer, "--single-thread");

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    pthread_t *others = must_have(calloc(wanted, sizeof *others));
    size_t started = 0;
    while (started + 1 < wanted && started + 1 < batch->inputs.count &&
           !pthread_create(&others[started], &attributes, work, batch))
        started++;
    work(batch);
    while (started)
        pthread_join(others[--started], NULL);
    free(others);
    pthread_attr_destroy(&attributes);
}

static void run_guarded(Batch *batch) {
    sigset_t signals = interrupt_signals(), before;
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    pthread_t guard;
    bool is_guarded = !pthread_create(&guard, NULL, await_interrupt, batch);
    run_workers(batch);
    if (is_guarded) {
        pthread_cancel(guard);
        pthread_join(guard, NULL);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool copy_stream(FILE *from, FILE *to) {
    if (fflush(from) || ferror(from))
        return false;
    rewind(from);
    char buffer[BUFSIZ];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, from)) != 0;)
        fwrite(buffer, 1, size, to);
    return !ferror(from);
}

// A head that gives the totals must wait for them, and the entries then wait in a temporary file.
static bool run_and_report(Batch *batch, FILE *report) {
    batch->entries = batch->format->head ? tmpfile() : report;
    if (!batch->entries)
        return false;
    if (batch->command->is_pipeline && batch->inputs.count)
        run_pipeline(batch, batch->command, &batch->inputs);
    else if (batch->command->mode == MODE_BATCH)
        run_guarded(batch);
    else
        run_workers(batch); // an interrupt has no write to cut short
    erase_bar(batch);
    batch->totals.seconds = seconds_now() - batch->started_at;
    bool is_whole = true;
    if (batch->format->head) {
        batch->format->head(report, &batch->totals);
        is_whole = copy_stream(batch->entries, report);
        fclose(batch->entries);
    }
    batch->format->tail(report, &batch->totals);
    return is_whole;
}

ExitStatus run_batch(const Command *command) {
    Batch batch = {
        .command = command,
        .format = command->format ? command->format : format_named("text"),
        .shows_bar = isatty(STDERR_FILENO),
        .started_at = seconds_now(),
        .writing = PTHREAD_RWLOCK_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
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
    bool reported = run_and_report(&batch, command->mode == MODE_CHECK ? stdout : stderr);
    if (!reported)
        print_error(NULL, "cannot keep the report in a temporary file: %s", strerror(errno));
    free(batch.waiting);
    inputs_destroy(&batch.inputs);
    if (!reported || !count || batch.totals.failed)
        return EXIT_FAILED;
    return batch.totals.undecided ? EXIT_UNDECIDED : EXIT_OK;
}
