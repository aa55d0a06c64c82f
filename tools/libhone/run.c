#include "tools/libhone/run.h"

#include "ir/base/bits.h"
#include "ir/binary/reader.h"
#include "ir/validate/structure/verifier.h"
#include "tools/libhone/validation.h"

#include <inttypes.h>

Run run_create(const Settings *settings, hone_result *result) {
    Run run = {.settings = settings, .result = result, .context = &result->context};
    run.validator = validator_for(settings);
    run.input_rules = run.output_rules = settings->rules;
    if (any_step(settings, ACCEPTS_ILLEGAL_HLSL)) {
        run.input_rules.relaxations |= RELAX_FOR_HLSL;
        run.output_rules.relaxations &= ~(uint32_t)RELAX_FOR_HLSL;
    }
    return run;
}

void run_take_host_order(Run *run) {
    Binary input = run->input;
    if (swap_bytes(input.words[HEADER_MAGIC]) != SpvMagicNumber)
        return;
    run->input.words = NEW_ARRAY(&run->context->arena, uint32_t, input.word_count);
    for (size_t i = 0; i < input.word_count; i++)
        run->input.words[i] = swap_bytes(input.words[i]);
}

void run_read(Run *run) {
    run->module = read_module(run->context, run->input.words, run->input.word_count);
    run_take_host_order(run);
    observe_stage(run, "read");
    if (settings_have(run->settings, SWITCH_INPUT_IS_LOADED))
        return;
    verify_module(run->module);
    observe_stage(run, "verify");
}

static void report_last_rewrite(Run *run) {
    const Effort *effort = &run->context->effort;
    if (effort->last_rewrite)
        context_report(run->context, SEVERITY_NOTE, "stopped after rewrite %" PRIu64 ": %s",
                       effort->rewrites_done, effort->last_rewrite);
    else if (run->settings->max_rewrites)
        context_report(run->context, SEVERITY_NOTE,
                       "--max-rewrites was not reached: the run made %" PRIu64,
                       effort->rewrites_done);
}

Runner run_start_passes(Run *run) {
    const Settings *settings = run->settings;
    Runner runner = {.module = run->module};
    runner.options = (PassOptions){
        .preserve_bindings = settings_have(settings, SWITCH_PRESERVE_BINDINGS),
        .preserve_interface = settings_have(settings, SWITCH_PRESERVE_INTERFACE),
        .preserve_spec_constants = settings_have(settings, SWITCH_PRESERVE_SPEC_CONSTANTS),
        .obeys_unroll_hints = settings_have(settings, SWITCH_OBEY_UNROLL_HINTS),
        .fast_math = settings_have(settings, SWITCH_FAST_MATH),
        .environment = settings->rules.environment,
        .features = settings->features,
        .assumptions = settings->assumptions,
        .reader = settings->webgpu_reader,
    };
    run->context->effort = (Effort){.rewrites_left = settings->max_rewrites};
    run->module->max_id_bound = settings->rules.limits[LIMIT_ID_BOUND];
    observe_passes(run, &runner);
    return runner;
}

Binary run_finish_passes(Run *run, const Runner *runner, bool changed) {
    run->properties_run |= runner->properties_run;
    if (run->context->error_count)
        context_stop(run->context);
    if (run->settings->max_rewrites != UNLIMITED)
        report_last_rewrite(run);
    if (run->module->edited && !changed)
        return run->input;
    Binary output = write_settled(run->module);
    observe_stage(run, "write");
    return output;
}

Binary run_passes(Run *run) {
    const Settings *settings = run->settings;
    Runner runner = run_start_passes(run);
    bool changed = false;
    for (uint32_t i = 0; i < settings->steps.count; i++)
        changed |=
            run_row(&runner, settings->steps.items[i].row, settings->steps.items[i].argument);
    return run_finish_passes(run, &runner, changed);
}
