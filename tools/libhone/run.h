// One module's way through an optimizer.
#pragma once

#include "ir/interpret/compare.h"
#include "passes/pipeline/runner.h"
#include "tools/libhone/optimizer.h"
#include "tools/libhone/result.h"
#include "tools/libhone/spirv_tools/validator.h"

typedef struct Reflection Reflection;

// What the caller gave.
typedef struct Source {
    const void *data;
    size_t size; // in bytes for a file, and otherwise in words
    bool is_file;
} Source;

typedef struct Run {
    const Settings *settings;
    hone_result *result;
    Context *context; // the result's

    struct Run *pipeline; // the runs of all its modules, or NULL
    uint32_t pipeline_size;

    Source source;
    Binary input; // in the host's byte order
    ValidatorRules input_rules, output_rules;
    Binary given;              // the same, unless its entry points had to be made valid first
    ValidatorChoice validator; // what the flag comes to for this run, in this build
    Validation input_validation;
    bool input_validated;
    Diagnostic doubt; // has a message once a module has passed for want of a verdict
    Module *module;
    Reflection *reflection;          // under --reflect
    const WebgpuNeeds *webgpu_needs; // of the output, if it is for WebGPU
    uint32_t properties_run;         // of any pass

    // For the observer.
    const char *listing; // the module as the latest pass left it, once asked for
    uint64_t started_at, stage_started_at;
} Run;

Run run_create(const Settings *settings, hone_result *result);

void run_take_host_order(Run *run);
// Reads and verifies `run->input`, or fails the context.
void run_read(Run *run);
// Runs the passes and returns the output, which is `run->input` itself if they changed nothing.
Binary run_passes(Run *run);
// The first and the last part of that.
Runner run_start_passes(Run *run);
Binary run_finish_passes(Run *run, const Runner *runner, bool changed);

// serve.c: the steps before and after the passes. Each fails the context on a fault.

// Decodes and reads the source.
void run_open(Run *run);
// For `run->result->output`: its size and its budgets, and then the warnings, texts and status.
void run_measure(Run *run);
void run_deliver(Run *run);

// observer.c: what the flags ask to have printed, timed or checked along the way.

void observe_passes(Run *run, Runner *runner);
void observe_start(Run *run);
// Ends a stage of --time-report.
void observe_stage(Run *run, const char *name);
void observe_output(Run *run, Binary output);
void observe_end(Run *run);

// checks.c: validation, where the flags ask for it. Each fails the context on a fault.

// Answers a plain --check from the words alone. Returns false if the module must be read after all.
bool check_input_alone(Run *run);
void check_input_start(Run *run);
// Waits for the input's validation. If it has failed, what the passes reported is dropped.
void check_input_finish(Run *run);
// Before a pass is blamed, the input must be known to be sound.
void check_input_now(Run *run);
// "a fault in spirv-hone", and that the flag made the module invalid.
const char *blame(Run *run, const char *flag);
void check_in_memory(Run *run, const char *flag);
void check_after_pass(Run *run, const char *flag, Binary binary);
void check_budgets(Run *run, Binary output);

// comparison.c: --verify.

Comparison compare_with_input(Run *run, Binary binary);
// `binaries` has one for each module of the run's pipeline.
Comparison compare_pipeline_with_inputs(Run *run, const Binary *binaries);
const char *describe_agreement(Arena *arena, const Comparison *comparison);
_Noreturn void fail_for_difference(Run *run, const char *culprit, Comparison comparison);

void compare_after_pass(Run *run, const char *flag, Binary binary);

// output_checks.c. Each fails the context on a fault.

void check_output(Run *run, Binary output);
void compare_output(Run *run, Binary output);

// The parts of those.
bool output_is_valid(Run *run, Binary output);
_Noreturn void fail_for_output(Run *run, Binary output);
// Leaves a note or a warning. False, having done nothing, for a difference.
bool report_comparison(Run *run, const Comparison *comparison);
// With a switch that checks each pass, and so fails the context at the first bad one.
Settings settings_to_find_fault(const Settings *settings, uint32_t checking_switch);
// Makes a new run ready for its passes, on the input of `first`, whose messages it will repeat.
void run_repeat(Run *again, Run *first);

// warnings.c
void warn_of_idle_options(Run *run);
void warn_of_unmet_needs(Run *run);
void warn_of_doubt(Run *run);
void fail_for_warnings(Run *run);
