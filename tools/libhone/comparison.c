// --verify and hone_optimizer_compare: what the flags mean for the interpreter's comparison.
#include "ir/binary/reader.h"
#include "ir/validate/structure/verifier.h"
#include "tools/libhone/run.h"

static Module *load(Context *context, Binary binary) {
    Module *module = read_module(context, binary.words, binary.word_count);
    verify_module(module);
    return module;
}

static CompareOptions options_for(const Settings *settings, const HostChanges *changes) {
    CompareOptions options = {
        .host_changes = changes, .seed = settings->verify_seed, .trials = settings->verify_trials};
    if (settings_have(settings, SWITCH_FAST_MATH))
        options.tolerance = FAST_MATH_TOLERANCE;
    if (changes && changes->lowers_precision)
        options.tolerance = RELAXED_PRECISION_TOLERANCE;
    if (settings->verify_tolerance >= 0)
        options.tolerance = settings->verify_tolerance;
    return options;
}

// The changed module is read back from its words, so that the writer is checked too.
Comparison compare_with_input(Run *run, Binary binary) {
    Module *original = load(run->context, run->input);
    CompareOptions options = options_for(run->settings, run->module->host_changes);
    return compare_modules(original, load(run->context, binary), &options);
}

void fail_for_difference(Run *run, const char *culprit, Comparison comparison) {
    run->result->status = HONE_STATUS_DIFFERENT;
    context_fail(run->context, "--verify: %s changed what the module computes: %s", culprit,
                 comparison.message);
}

void compare_after_pass(Run *run, const char *flag, Binary binary) {
    Comparison comparison = compare_with_input(run, binary);
    if (comparison.verdict == VERDICT_DIFFERENT)
        fail_for_difference(run, flag, comparison);
}

typedef struct Pair {
    const Settings *settings;
    hone_result *result;
    Binary original, changed;
} Pair;

static void compare_pair(void *argument) {
    const Pair *pair = argument;
    Context *context = &pair->result->context;
    Module *original = load(context, pair->original);
    CompareOptions options = options_for(pair->settings, NULL);
    Comparison comparison = compare_modules(original, load(context, pair->changed), &options);
    switch (comparison.verdict) {
    case VERDICT_SAME:
        context_report(context, SEVERITY_NOTE, "no difference in %u trials", comparison.trials);
        pair->result->status = HONE_STATUS_OK;
        break;
    case VERDICT_DIFFERENT:
        context_report(context, SEVERITY_ERROR, "the modules differ: %s", comparison.message);
        pair->result->status = HONE_STATUS_DIFFERENT;
        break;
    case VERDICT_INCONCLUSIVE:
        context_report(context, SEVERITY_WARNING, "inconclusive: %s", comparison.message);
        pair->result->status = HONE_STATUS_INCONCLUSIVE;
        break;
    }
}

hone_result *hone_optimizer_compare(const hone_optimizer *optimizer, const uint32_t *original,
                                    size_t original_count, const uint32_t *changed,
                                    size_t changed_count) {
    hone_result *result = optimizer ? result_create() : NULL;
    if (result) {
        Pair pair = {&optimizer->settings,
                     result,
                     {(uint32_t *)original, original_count},
                     {(uint32_t *)changed, changed_count}};
        context_try(&result->context, compare_pair, &pair);
    }
    return result;
}
