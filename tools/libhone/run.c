#include "tools/libhone/run.h"

#include "ir/binary/reader.h"
#include "ir/validate/structure/verifier.h"
#include "tools/libhone/reflection.h"
#include "tools/libhone/text.h"

#include <inttypes.h>

Run run_create(const Settings *settings, hone_result *result) {
    Run run = {.settings = settings, .result = result, .context = &result->context};
    run.input_rules = run.output_rules = settings->rules;
    if (settings_have(settings, SWITCH_ACCEPT_HLSL)) {
        run.input_rules.relaxations |= RELAX_FOR_HLSL;
        run.output_rules.relaxations &= ~(uint32_t)RELAX_FOR_HLSL;
    }
    return run;
}

static bool has_entry_point_signature(Module *module) {
    FOR_EACH_ENTRY_POINT (entry, module) {
        const Function *function = entry_point_function(entry);
        if (entry_point_model(entry) != SpvExecutionModelKernel &&
            (function->signature.first || function->def->type->op != SpvOpTypeVoid))
            return true;
    }
    return false;
}

static Binary swap_bytes(Arena *arena, Binary binary) {
    Binary swapped = {NEW_ARRAY(arena, uint32_t, binary.word_count), binary.word_count};
    for (size_t i = 0; i < binary.word_count; i++)
        swapped.words[i] = __builtin_bswap32(binary.words[i]);
    return swapped;
}

void run_read(Run *run) {
    run->module = read_module(run->context, run->input.words, run->input.word_count);
    if (run->input.words[0] != SpvMagicNumber)
        run->input = swap_bytes(&run->context->arena, run->input);
    observe_stage(run, "read");
    verify_module(run->module);
    observe_stage(run, "verify");
}

// No validator takes an entry point with parameters or a result, so the module that stands as the
// input is the one in which they have become variables.
static void hoist_signatures(Run *run) {
    if (!settings_have(run->settings, SWITCH_ACCEPT_SIGNATURES))
        context_fail(run->context, "invalid module: an entry point has parameters or a result; "
                                   "--hoist-entry-point-io turns them into variables");
    Runner runner = {.module = run->module};
    run_pass(&runner, hoist_entry_point_io, NULL);
    if (run->context->error_count)
        context_stop(run->context);
    run->input = write_module(run->module);
    run_read(run);
}

static void report_last_rewrite(Run *run) {
    const Module *module = run->module;
    if (module->last_rewrite)
        context_report(run->context, SEVERITY_NOTE, "stopped after rewrite %" PRIu64 ": %s",
                       module->rewrites_done, module->last_rewrite);
    else if (run->settings->max_rewrites)
        context_report(run->context, SEVERITY_NOTE,
                       "--max-rewrites was not reached: the run made %" PRIu64,
                       module->rewrites_done);
}

Binary run_passes(Run *run) {
    const Settings *settings = run->settings;
    Runner runner = {.module = run->module};
    runner.options = (PassOptions){
        .preserve_bindings = settings_have(settings, SWITCH_PRESERVE_BINDINGS),
        .preserve_interface = settings_have(settings, SWITCH_PRESERVE_INTERFACE),
        .preserve_spec_constants = settings_have(settings, SWITCH_PRESERVE_SPEC_CONSTANTS),
        .fast_math = settings_have(settings, SWITCH_FAST_MATH),
        .features = settings->features,
        .assumptions = settings->assumptions,
    };
    run->module->rewrites_left = settings->max_rewrites;
    run->module->max_id_bound = settings->rules.max_id_bound;
    observe_passes(run, &runner);

    bool changed = false;
    while (run->steps_begun < settings->steps.count) {
        Step step = settings->steps.items[run->steps_begun++];
        changed |= run_row(&runner, step.row, step.argument);
    }
    if (run->context->error_count)
        context_stop(run->context);
    if (settings->max_rewrites != UNLIMITED)
        report_last_rewrite(run);
    if (settings->steps.count && !changed)
        return run->input;
    Binary output = write_module(run->module);
    observe_stage(run, "write");
    return output;
}

typedef struct Request {
    Run run;
    const void *data;
    size_t size; // in bytes for a file, and otherwise in words
    bool is_file;
} Request;

static void transform(void *argument) {
    Run *run = argument;
    Binary output = run_passes(run);
    observe_output(run, output);
    check_output(run, output);
    compare_output(run, output);
    run->result->output = output;
}

static void serve(void *argument) {
    Request *request = argument;
    Run *run = &request->run;
    observe_start(run);
    run->input = request->is_file ? decode_file(run->context, run->input_rules.environment,
                                                request->data, request->size)
                                  : (Binary){(uint32_t *)request->data, request->size};
    run_read(run);
    run->given = run->input;
    if (has_entry_point_signature(run->module))
        hoist_signatures(run);

    Reflection *reflection =
        settings_have(run->settings, SWITCH_REFLECT) ? reflection_begin(run->module) : NULL;
    check_input_start(run);
    bool transformed = context_try(run->context, transform, run);
    check_input_finish(run);
    if (!transformed || run->context->error_count)
        context_stop(run->context);

    Binary *output = &run->result->output;
    if (output->words == request->data)
        output->words = arena_copy(&run->context->arena, output->words, output->word_count * 4);
    observe_end(run);
    check_budgets(run, *output);
    if (settings_have(run->settings, SWITCH_ASSEMBLY))
        run->result->assembly = disassemble(run->context, *output);
    if (reflection)
        run->result->reflection = reflection_finish(reflection);
    run->result->status = HONE_STATUS_OK;
}

static hone_result *answer(const hone_optimizer *optimizer, const void *data, size_t size,
                           bool is_file) {
    hone_result *result = optimizer ? result_create() : NULL;
    if (result) {
        Request request = {run_create(&optimizer->settings, result), data, size, is_file};
        context_try(&result->context, serve, &request);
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
