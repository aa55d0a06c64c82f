// A run from its input to its result.
#include "tools/libhone/reflection.h"
#include "tools/libhone/run.h"
#include "tools/libhone/text.h"

static bool has_entry_point_signature(Module *module) {
    FOR_EACH_ENTRY_POINT (entry, module) {
        const Function *function = entry_point_function(entry);
        if (entry_point_model(entry) != SpvExecutionModelKernel &&
            (function->signature.first || function_has_result(function)))
            return true;
    }
    return false;
}

// No validator takes an entry point with parameters or a result, so the module that stands as the
// input is the one in which they have become variables.
static void hoist_signatures(Run *run) {
    if (!any_step(run->settings, ACCEPTS_SIGNATURES))
        context_fail(run->context, "invalid module: an entry point has parameters or a result; "
                                   "--hoist-entry-point-io turns them into variables");
    Runner runner = {.module = run->module};
    RUN(&runner, hoist_entry_point_io);
    if (run->context->error_count)
        context_stop(run->context);
    run->input = write_settled(run->module);
    run_read(run);
}

static void decode_source(Run *run) {
    Source source = run->source;
    run->input = source.is_file ? decode_file(run->context, run->input_rules.environment.name,
                                              source.data, source.size)
                                : (Binary){(uint32_t *)source.data, source.size};
}

static void read_input(Run *run) {
    run_read(run);
    run->given = run->input;
    if (has_entry_point_signature(run->module))
        hoist_signatures(run);
    if (settings_have(run->settings, SWITCH_REFLECT))
        run->reflection = reflection_begin(run->module);
}

void run_open(Run *run) {
    decode_source(run);
    read_input(run);
}

void run_measure(Run *run) {
    Binary *output = &run->result->output;
    if (output->words == run->source.data)
        output->words = arena_copy(&run->context->arena, output->words, output->word_count * 4);
    observe_end(run);
    check_budgets(run, *output);
}

void run_deliver(Run *run) {
    const char *described =
        run->reflection ? reflection_finish(run->reflection, run->webgpu_needs) : NULL;
    warn_of_idle_options(run);
    warn_of_unmet_needs(run);
    warn_of_doubt(run);
    fail_for_warnings(run);
    if (settings_have(run->settings, SWITCH_ASSEMBLY))
        run->result->assembly = disassemble(run->context, run->result->output);
    run->result->reflection = described;
    run->result->status = run->doubt.message && may_be_undecided(run->settings)
                              ? HONE_STATUS_UNDECIDED
                              : HONE_STATUS_OK;
}

static void transform(void *argument) {
    Run *run = argument;
    Binary output = run_passes(run);
    observe_output(run, output);
    check_output(run, output);
    compare_output(run, output);
    run->result->output = output;
    run->webgpu_needs = webgpu_needs(run->module);
}

static void read_and_transform(Run *run) {
    read_input(run);
    check_input_start(run);
    bool transformed = context_try(run->context, transform, run);
    check_input_finish(run);
    if (!transformed || run->context->error_count)
        context_stop(run->context);
}

static void serve(void *argument) {
    Run *run = argument;
    observe_start(run);
    decode_source(run);
    if (check_input_alone(run))
        run->result->output = run->given = run->input;
    else
        read_and_transform(run);
    run_measure(run);
    run_deliver(run);
}

static hone_result *answer(const hone_optimizer *optimizer, const void *data, size_t size,
                           bool is_file) {
    hone_result *result = optimizer ? result_create() : NULL;
    if (result) {
        Run run = run_create(&optimizer->settings, result);
        run.source = (Source){data, size, is_file};
        context_try(&result->context, serve, &run);
    }
    return result;
}

hone_result *hone_optimizer_run(const hone_optimizer *optimizer, const uint32_t *words,
                                size_t word_count) {
    return answer(optimizer, words, words ? word_count : 0, false);
}

hone_result *hone_optimizer_run_bytes(const hone_optimizer *optimizer, const void *bytes,
                                      size_t size) {
    return answer(optimizer, bytes, bytes ? size : 0, true);
}
