// The runs of a pipeline's modules, from their inputs to one result. Each module has a result of
// its own, and takes each step before any takes the next.
#include "passes/pipeline/stage_runner.h"
#include "tools/libhone/reflection.h"
#include "tools/libhone/run.h"

typedef struct PipelineRun {
    Settings settings;
    hone_result *result;
    const hone_input *inputs;
    uint32_t count;
    Run *runs;
    StageRunner runner;
} PipelineRun;

#define FOR_EACH_RUN(run, pipeline)                                                                \
    for (Run *run = (pipeline)->runs; run != (pipeline)->runs + (pipeline)->count; run++)

static _Noreturn void stop(PipelineRun *pipeline) {
    context_stop(&pipeline->result->context);
}

// Every module gets its turn, so that all that are at fault are named.
static void for_each_module(PipelineRun *pipeline, void (*step)(void *run)) {
    bool succeeded = true;
    FOR_EACH_RUN (run, pipeline)
        succeeded &= context_try(run->context, step, run);
    if (!succeeded)
        stop(pipeline);
}

static void start_runs(PipelineRun *pipeline) {
    FOR_EACH_RUN (run, pipeline) {
        hone_result *result = pipeline->result->modules[run - pipeline->runs];
        *run = run_create(&pipeline->settings, result);
        run->pipeline = pipeline->runs;
        run->pipeline_size = pipeline->count;
    }
}

static void open_module(void *argument) {
    Run *run = argument;
    observe_start(run);
    run_open(run);
    check_input_start(run);
}

static void run_all_passes(PipelineRun *pipeline) {
    Arena *arena = &pipeline->result->context.arena;
    Module **modules = NEW_ARRAY(arena, Module *, pipeline->count);
    StageRunner *runner = &pipeline->runner;
    *runner = (StageRunner){.pipeline = {.modules = modules, .module_count = pipeline->count},
                            .runners = NEW_ARRAY(arena, Runner, pipeline->count),
                            .changed = NEW_ARRAY(arena, bool, pipeline->count),
                            .compacts_locations =
                                settings_have(&pipeline->settings, SWITCH_COMPACT_LOCATIONS)};
    for (uint32_t index = 0; index < pipeline->count; index++) {
        modules[index] = pipeline->runs[index].module;
        runner->runners[index] = run_start_passes(&pipeline->runs[index]);
    }
    bool is_sound = stage_runner_start(runner);
    for (uint32_t at = 0; at < pipeline->settings.steps.count && is_sound; at++) {
        Step step = pipeline->settings.steps.items[at];
        is_sound = stage_runner_run_row(runner, step.row, step.argument);
    }
    if (!is_sound || !stage_runner_finish(runner))
        stop(pipeline);
    for (uint32_t index = 0; index < pipeline->count; index++) {
        Run *run = &pipeline->runs[index];
        run->result->output =
            run_finish_passes(run, &runner->runners[index], runner->changed[index]);
        observe_output(run, run->result->output);
        pipeline->runs->properties_run |= run->properties_run;
    }
}

// Runs the passes again with a switch that checks each, and so fails at the first bad one.
static void find_pass_at_fault(const PipelineRun *first, uint32_t checking_switch) {
    PipelineRun again = *first;
    again.settings = settings_to_find_fault(&first->settings, checking_switch);
    again.runs = NEW_ARRAY(&again.result->context.arena, Run, again.count);
    start_runs(&again);
    for (uint32_t index = 0; index < again.count; index++)
        run_repeat(&again.runs[index], &first->runs[index]);
    run_all_passes(&again);
}

static void check_outputs(PipelineRun *pipeline) {
    FOR_EACH_RUN (run, pipeline) {
        Binary output = run->result->output;
        if (output_is_valid(run, output))
            continue;
        find_pass_at_fault(pipeline, SWITCH_VALIDATE_EACH_PASS);
        fail_for_output(run, output);
    }
}

static void compare_outputs(PipelineRun *pipeline) {
    Binary *outputs = NEW_ARRAY(&pipeline->result->context.arena, Binary, pipeline->count);
    bool any_changed = false;
    for (uint32_t index = 0; index < pipeline->count; index++) {
        outputs[index] = pipeline->runs[index].result->output;
        any_changed |= pipeline->runner.changed[index];
    }
    if (!settings_have(&pipeline->settings, SWITCH_VERIFY) || !any_changed)
        return;
    const Pipeline *stages = &pipeline->runner.pipeline;
    Run *last = &pipeline->runs[stages->stages[stages->stage_count - 1].module_index];
    Comparison comparison = compare_pipeline_with_inputs(last, outputs);
    if (report_comparison(last, &comparison))
        return;
    find_pass_at_fault(pipeline, SWITCH_COMPARE_EACH_PASS);
    fail_for_difference(last, "the run", comparison);
}

static void measure_module(void *argument) {
    Run *run = argument;
    run->webgpu_needs = webgpu_needs(run->module);
    run_measure(run);
}

static void deliver_module(void *argument) {
    run_deliver(argument);
}

static void reflect_stages(PipelineRun *pipeline) {
    Arena *arena = &pipeline->result->context.arena;
    ReflectedModule *modules = NEW_ARRAY(arena, ReflectedModule, pipeline->count);
    for (uint32_t index = 0; index < pipeline->count; index++)
        modules[index] =
            (ReflectedModule){pipeline->runs[index].reflection, pipeline->runs[index].webgpu_needs};
    pipeline->result->reflection = reflect_pipeline(arena, &pipeline->runner.pipeline, modules);
}

static void serve_pipeline(void *argument) {
    PipelineRun *pipeline = argument;
    hone_result *result = pipeline->result;
    if (!pipeline->count)
        context_fail(&result->context, "a pipeline needs at least one module");
    result_add_modules(result, pipeline->count);
    pipeline->runs = NEW_ARRAY(&result->context.arena, Run, pipeline->count);
    start_runs(pipeline);
    for (uint32_t index = 0; index < pipeline->count; index++) {
        hone_input input = pipeline->inputs[index];
        pipeline->runs[index].source = (Source){input.bytes, input.bytes ? input.size : 0, true};
        // A pass across stages works in several contexts, and a failure in any ends them all.
        pipeline->runs[index].context->on_failure = result->context.on_failure;
    }
    for_each_module(pipeline, open_module);
    run_all_passes(pipeline);
    check_outputs(pipeline);
    compare_outputs(pipeline);
    for_each_module(pipeline, measure_module);
    for_each_module(pipeline, deliver_module);
    if (settings_have(&pipeline->settings, SWITCH_REFLECT))
        reflect_stages(pipeline);
}

static void fail_with_pipeline(void *context) {
    context_fail(context, "the pipeline fails in another of its modules");
}

// For a caller that looks no further than the pipeline's own result.
static void repeat_first_error(void *argument) {
    hone_result *result = argument;
    for (uint32_t index = 0; index < result->module_count; index++)
        for (const Diagnostic *each = result->modules[index]->context.first_diagnostic; each;
             each = each->next)
            if (each->severity == SEVERITY_ERROR)
                context_fail(&result->context, "module %u: %s", index, each->message);
}

// Stages that were changed together must not be used apart.
static void fail_together(hone_result *result) {
    if (!result->context.error_count)
        context_try(&result->context, repeat_first_error, result);
    for (uint32_t index = 0; index < result->module_count; index++) {
        hone_result *module = result->modules[index];
        if (module->status == HONE_STATUS_DIFFERENT)
            result->status = HONE_STATUS_DIFFERENT;
        else
            module->status = HONE_STATUS_FAILED;
        module->assembly = module->reflection = NULL;
        if (!module->context.error_count)
            context_try(&module->context, fail_with_pipeline, &module->context);
    }
}

static hone_status joint_status(const hone_result *result) {
    for (uint32_t index = 0; index < result->module_count; index++)
        if (result->modules[index]->status != HONE_STATUS_OK)
            return result->modules[index]->status;
    return HONE_STATUS_OK;
}

hone_result *hone_optimizer_run_pipeline(const hone_optimizer *optimizer, const hone_input *inputs,
                                         size_t count) {
    hone_result *result = optimizer && count <= UINT32_MAX ? result_create() : NULL;
    if (!result)
        return NULL;
    PipelineRun pipeline = {.settings = optimizer->settings,
                            .result = result,
                            .inputs = inputs,
                            .count = inputs ? (uint32_t)count : 0};
    pipeline.settings.switches |= SWITCH_SINGLE_THREAD;
    bool succeeded = context_try(&result->context, serve_pipeline, &pipeline);
    for (uint32_t index = 0; index < result->module_count; index++)
        result->modules[index]->context.on_failure = NULL;
    if (succeeded)
        result->status = joint_status(result);
    else
        fail_together(result);
    return result;
}
