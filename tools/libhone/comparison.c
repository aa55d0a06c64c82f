// --verify and hone_optimizer_compare: what the flags mean for the interpreter's comparison.
#include "ir/binary/reader.h"
#include "ir/interpret/compare.h"
#include "ir/validate/structure/verifier.h"
#include "passes/shared/spec_constants.h"
#include "tools/libhone/run.h"

static Module *load(Context *context, Binary binary) {
    Module *module = read_module(context, binary.words, binary.word_count);
    verify_module(module);
    return module;
}

static CompareOptions options_from_flags(const Settings *settings) {
    CompareOptions options = {.seed = settings->verify_seed, .trials = settings->verify_trials};
    if (settings_have(settings, SWITCH_FAST_MATH))
        options.tolerance = FAST_MATH_TOLERANCE;
    for (uint32_t i = 0; i < settings->steps.count; i++)
        if (settings->steps.items[i].row->pass == convert_relaxed_to_half)
            options.tolerance = RELAXED_PRECISION_TOLERANCE;
    if (settings->verify_tolerance >= 0)
        options.tolerance = settings->verify_tolerance;
    return options;
}

static PinnedConstant pin(const Inst *constant) {
    uint64_t bits = constant->op == SpvOpSpecConstantTrue;
    for (uint32_t word = constant->operand_count; word--;)
        bits = bits << 32 | literal(constant, word);
    return (PinnedConstant){decoration_value(constant, SpvDecorationSpecId, 0), bits};
}

// The original is compared under the values that the passes so far have given its constants.
static void follow_specialization(const Run *run, Module *original, CompareOptions *options) {
    VECTOR(PinnedConstant) pinned = {0};
    for (uint32_t i = 0; i < run->steps_begun && !options->constants_were_frozen; i++) {
        Step step = run->settings->steps.items[i];
        options->constants_were_frozen = step.row->pass == freeze_spec_const;
        if (step.row->pass != specialize && step.row->pass != set_spec_const_default_value)
            continue;
        InstVector named = spec_settings_apply(original, step.argument, false);
        if (step.row->pass == specialize)
            FOR_EACH (Inst, constant, &named)
                PUSH(original->arena, &pinned, pin(constant));
    }
    options->pinned = pinned.items;
    options->pinned_count = pinned.count;
}

// The changed module is read back from its words, so that the writer is checked too.
static Comparison compare_with_input(Run *run, Binary binary) {
    Module *original = load(run->context, run->input);
    CompareOptions options = options_from_flags(run->settings);
    options.host_changes = run->module->host_changes;
    follow_specialization(run, original, &options);
    return compare_modules(original, load(run->context, binary), &options);
}

static _Noreturn void fail_for_difference(Run *run, const char *culprit, Comparison comparison) {
    run->result->status = HONE_STATUS_DIFFERENT;
    context_fail(run->context, "--verify: %s changed what the module computes: %s", culprit,
                 comparison.message);
}

void compare_after_pass(Run *run, const char *flag, Binary binary) {
    Comparison comparison = compare_with_input(run, binary);
    if (comparison.verdict == VERDICT_DIFFERENT)
        fail_for_difference(run, flag, comparison);
}

void compare_output(Run *run, Binary output) {
    if (!settings_have(run->settings, SWITCH_VERIFY) || output.words == run->input.words)
        return;
    Comparison comparison = compare_with_input(run, output);
    observe_stage(run, "--verify");
    if (comparison.verdict == VERDICT_INCONCLUSIVE)
        context_report(run->context, SEVERITY_WARNING, "--verify is inconclusive: %s",
                       comparison.message);
    if (comparison.verdict != VERDICT_DIFFERENT)
        return;
    find_pass_at_fault(run, SWITCH_COMPARE_EACH_PASS);
    fail_for_difference(run, "the run", comparison);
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
    CompareOptions options = options_from_flags(pair->settings);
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
