// --verify and hone_optimizer_compare: what the flags mean for the interpreter's comparison.
#include "ir/binary/reader.h"
#include "ir/validate/structure/verifier.h"
#include "tools/libhone/run.h"

static Module *load(Context *context, Binary binary) {
    Module *module = read_module(context, binary.words, binary.word_count);
    verify_module(module);
    return module;
}

// The original's defaults become the given values, which reads them as their types call for.
static void pin_constants(CompareOptions *options, const Settings *settings, Module *original,
                          bool warns) {
    InstVector named = spec_settings_apply(original, &settings->verify_constants, warns);
    if (original->context->error_count)
        context_stop(original->context);
    PinnedConstant *pinned = NEW_ARRAY(original->arena, PinnedConstant, named.count);
    FOR_EACH (Inst, constant, &named)
        pinned[options->pinned_count++] = (PinnedConstant){
            decoration_value(constant, SpvDecorationSpecId, 0), spec_scalar_default(constant)};
    options->pinned = pinned;
}

static CompareOptions options_for(const Settings *settings, const HostChanges *changes) {
    CompareOptions options = {.host_changes = changes,
                              .trials = settings->verify_trials,
                              .pushed = settings->verify_push_constants.items,
                              .pushed_count = settings->verify_push_constants.count};
    if (settings->verify_seed)
        options.seed = *settings->verify_seed;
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
    pin_constants(&options, run->settings, original,
                  !settings_have(run->settings, SWITCH_COMPARE_EACH_PASS));
    return compare_modules(original, load(run->context, binary), &options);
}

Comparison compare_pipeline_with_inputs(Run *run, const Binary *binaries) {
    ModulePair *pairs = NEW_ARRAY(&run->context->arena, ModulePair, run->pipeline_size);
    double tolerance = 0;
    uint32_t pinned_count = 0;
    for (uint32_t index = 0; index < run->pipeline_size; index++) {
        const Run *own = &run->pipeline[index];
        ModulePair *pair = &pairs[index];
        pair->original = load(run->context, own->input);
        pair->changed = load(run->context, binaries[index]);
        pair->options = options_for(run->settings, own->module->host_changes);
        // A constant need be in only one of the modules.
        bool warns = !pinned_count && index + 1 == run->pipeline_size &&
                     !settings_have(run->settings, SWITCH_COMPARE_EACH_PASS);
        pin_constants(&pair->options, run->settings, pair->original, warns);
        pinned_count += pair->options.pinned_count;
        tolerance = pair->options.tolerance > tolerance ? pair->options.tolerance : tolerance;
    }
    // Rounding in one stage shows in the next.
    for (uint32_t index = 0; index < run->pipeline_size; index++)
        pairs[index].options.tolerance = tolerance;
    return compare_pipelines(pairs, run->pipeline_size);
}

const char *describe_agreement(Arena *arena, const Comparison *comparison) {
    return arena_format(arena,
                        "no difference in %u trials, which ran %u of %u blocks and %u of %u stores",
                        comparison->trials, comparison->blocks_run, comparison->blocks,
                        comparison->stores_run, comparison->stores);
}

void fail_for_difference(Run *run, const char *culprit, Comparison comparison) {
    run->result->status = HONE_STATUS_DIFFERENT;
    context_fail(run->context, "--verify: %s changed what the %s computes: %s", culprit,
                 run->pipeline ? "pipeline" : "module", comparison.message);
}

static Comparison compare_pipeline_so_far(Run *run) {
    Binary *binaries = NEW_ARRAY(&run->context->arena, Binary, run->pipeline_size);
    for (uint32_t index = 0; index < run->pipeline_size; index++)
        binaries[index] = write_settled(run->pipeline[index].module);
    return compare_pipeline_with_inputs(run, binaries);
}

void compare_after_pass(Run *run, const char *flag, Binary binary) {
    Comparison comparison =
        run->pipeline ? compare_pipeline_so_far(run) : compare_with_input(run, binary);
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
    pin_constants(&options, pair->settings, original, true);
    Comparison comparison = compare_modules(original, load(context, pair->changed), &options);
    switch (comparison.verdict) {
    case VERDICT_SAME:
        context_report(context, SEVERITY_NOTE, "%s",
                       describe_agreement(&context->arena, &comparison));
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
