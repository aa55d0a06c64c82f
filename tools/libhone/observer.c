#include "tools/libhone/diff.h"
#include "tools/libhone/run.h"
#include "tools/libhone/text.h"
#include "tools/libhone/words.h"

#include <inttypes.h>

enum {
    PRINTING = SWITCH_PRINT_ALL | SWITCH_PRINT_CHANGED,
    CHECKING = SWITCH_VALIDATE_EACH_PASS | SWITCH_COMPARE_EACH_PASS,
};

static void restart_stage(Run *run) {
    if (settings_have(run->settings, SWITCH_TIME_REPORT))
        run->stage_started_at = monotonic_nanoseconds();
}

static void log_time(Run *run, const char *name, uint64_t since) {
    uint64_t microseconds = (monotonic_nanoseconds() - since) / 1000;
    result_log(run->result, "%6" PRIu64 ".%03u ms  %s\n", microseconds / 1000,
               (unsigned)(microseconds % 1000), name);
}

void observe_start(Run *run) {
    restart_stage(run);
    run->started_at = run->stage_started_at;
}

void observe_stage(Run *run, const char *name) {
    if (!settings_have(run->settings, SWITCH_TIME_REPORT))
        return;
    log_time(run, name, run->stage_started_at);
    restart_stage(run);
}

static void before_pass(Runner *runner, const char *flag) {
    Run *run = runner->observer;
    if (settings_have(run->settings, PRINTING) && !run->listing)
        run->listing = disassemble(run->context, run->input);
    if (settings_have(run->settings, SWITCH_PRINT_ALL))
        result_log(run->result, "; IR before pass %s\n%s\n", flag, run->listing);
    restart_stage(run);
}

static void note_change(Run *run, const char *flag, Binary binary) {
    const char *before = run->listing;
    run->listing = disassemble(run->context, binary);
    if (!settings_have(run->settings, SWITCH_PRINT_CHANGED) || !strcmp(before, run->listing))
        return;
    result_log(run->result, "--- before %s\n+++ after %s\n", flag, flag);
    log_diff(run->result, before, run->listing);
}

static void after_pass(Runner *runner, const char *flag, bool changed) {
    Run *run = runner->observer;
    observe_stage(run, flag);
    if (run->context->error_count) // such a pass need not leave a valid module
        return;
    if (settings_have(run->settings, SWITCH_VALIDATE_EACH_PASS))
        check_in_memory(run, flag);
    if (!changed || !settings_have(run->settings, PRINTING | CHECKING))
        return;
    Binary binary = write_settled(run->module);
    if (settings_have(run->settings, PRINTING))
        note_change(run, flag, binary);
    if (settings_have(run->settings, SWITCH_VALIDATE_EACH_PASS))
        check_after_pass(run, flag, binary);
    if (settings_have(run->settings, SWITCH_COMPARE_EACH_PASS))
        compare_after_pass(run, flag, binary);
    restart_stage(run);
}

void observe_passes(Run *run, Runner *runner) {
    if (!settings_have(run->settings, PRINTING | CHECKING | SWITCH_TIME_REPORT))
        return;
    runner->observer = run;
    runner->before_pass = before_pass;
    runner->after_pass = after_pass;
}

void observe_output(Run *run, Binary output) {
    if (settings_have(run->settings, SWITCH_PRINT_ALL))
        result_log(run->result, "; IR after last pass\n%s\n", disassemble(run->context, output));
    restart_stage(run);
}

static void log_statistic(Run *run, const char *name, size_t before, size_t after) {
    uint64_t change = after < before ? before - after : after - before;
    uint64_t tenths = before ? (1000 * change + before / 2) / before : 0;
    const char *percent =
        arena_format(&run->context->scratch, "%c%" PRIu64 ".%u", after < before ? '-' : '+',
                     tenths / 10, (unsigned)(tenths % 10));
    result_log(run->result, "%-22s %9zu -> %9zu  %6s%%\n", name, before, after, percent);
}

void observe_end(Run *run) {
    if (settings_have(run->settings, SWITCH_TIME_REPORT))
        log_time(run, "in all", run->started_at);
    if (!settings_have(run->settings, SWITCH_STATS))
        return;
    ModuleSize before = measure_words(run->given), after = measure_words(run->result->output);
    log_statistic(run, "bytes", before.bytes, after.bytes);
    log_statistic(run, "instructions", before.instructions, after.instructions);
    log_statistic(run, "function instructions", before.function_instructions,
                  after.function_instructions);
}
