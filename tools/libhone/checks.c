// When a run validates, and who gets the blame. Where SPIRV-Tools must judge the input, that
// overlaps the passes and the output's turn, which is safe because the passes rely on the verifier
// alone.
#include "ir/binary/reader.h"
#include "ir/edit/settle.h"
#include "ir/validate/consistency.h"
#include "ir/validate/structure/verifier.h"
#include "tools/libhone/flags.h"
#include "tools/libhone/run.h"
#include "tools/libhone/validation.h"
#include "tools/libhone/words.h"

#include <inttypes.h>

typedef struct Reading {
    Context context;
    Binary binary;
} Reading;

static void read_only(void *argument) {
    Reading *reading = argument;
    read_module(&reading->context, reading->binary.words, reading->binary.word_count);
}

static void read_and_verify(void *argument) {
    Reading *reading = argument;
    verify_module(
        read_module(&reading->context, reading->binary.words, reading->binary.word_count));
}

// Why a trial of the words fails, or NULL. The run does not fail with it.
static const char *try_reading(Run *run, void (*trial)(void *reading), Binary binary) {
    Reading reading = {.binary = binary};
    context_init(&reading.context);
    bool succeeded = context_try(&reading.context, trial, &reading);
    char reason[512] = "";
    if (!succeeded)
        strncat(reason, reading.context.last_diagnostic->message, sizeof reason - 1);
    context_destroy(&reading.context);
    return succeeded ? NULL : arena_format(&run->context->arena, "%s", reason);
}

// The input

static const char *flags_that_would_help(Run *run) {
    Arena *arena = &run->context->arena;
    ValidatorRules rules = run->input_rules;
    const char *flags = "";
    uint32_t id_bound = run->input.words[HEADER_BOUND];
    if (id_bound > rules.limits[LIMIT_ID_BOUND]) // not tried: the validator allocates by the bound
        return arena_format(arena, " --max-id-bound=%u", id_bound);
    uint32_t needed = relaxations_needed(run, rules, run->input);
    for (const Option *option = option_table; option != option_table + option_table_size; option++)
        if (option->group == OPTIONS_VALIDATOR && !option->argument_help && option->bits & needed)
            flags = arena_format(arena, "%s %s", flags, option->flag);
    return flags;
}

static _Noreturn void fail_for_input(Run *run) {
    Context *context = run->context;
    context->first_diagnostic = context->last_diagnostic = NULL;
    context->error_count = 0;
    run->result->status = HONE_STATUS_FAILED;
    report_invalid(run, &run->input_rules, run->input, "invalid module");
    const char *flags = flags_that_would_help(run);
    if (*flags)
        context_report(context, SEVERITY_NOTE, "it is accepted with%s", flags);
    context_stop(context);
}

// Whether nothing is asked that needs more than the words.
static bool is_plain_check(const Settings *settings) {
    return settings_have(settings, SWITCH_CHECK) &&
           settings_have(settings, SWITCH_VALIDATE_INPUT) && !settings->steps.count &&
           settings->max_rewrites == UNLIMITED &&
           !settings_have(settings,
                          SWITCH_VERIFY | SWITCH_REFLECT | SWITCH_PRINT_ALL | SWITCH_ASSEMBLY);
}

// Words that cannot be read cannot be measured either, so the run ends here.
static void stop_if_unreadable(Run *run) {
    const char *reason = try_reading(run, read_only, run->input);
    if (!reason)
        return;
    warn_of_doubt(run);
    context_report(run->context, SEVERITY_NOTE, "%s", reason);
    fail_for_warnings(run);
    run->result->status = HONE_STATUS_UNDECIDED;
    context_stop(run->context);
}

bool check_input_alone(Run *run) {
    size_t word_count = run->input.word_count;
    if (!is_plain_check(run->settings) || run->validator == VALIDATOR_SPIRV_TOOLS ||
        word_count < HEADER_WORDS || word_count > MAX_MODULE_BYTES / sizeof(uint32_t))
        return false;
    run_take_host_order(run);
    Judgement judgement =
        judge_words(run->context, &run->input_rules, run->input.words, word_count);
    if (judgement.validity == VALIDITY_INVALID && run->validator != VALIDATOR_NATIVE)
        return false;
    if (judgement.validity == VALIDITY_UNDECIDED && !may_be_undecided(run->settings))
        return false;
    if (weigh_judgement(run, &run->input_rules, run->input, &judgement) == VALIDITY_INVALID)
        fail_for_input(run);
    if (!judgement.is_decoded)
        stop_if_unreadable(run);
    observe_stage(run, "validate input");
    return true;
}

static bool is_worth_a_thread(const Run *run) {
    enum { LEAST_BYTES = 4096 }; // a smaller module is validated in the time that one costs
    return run->settings->steps.count && !settings_have(run->settings, SWITCH_SINGLE_THREAD) &&
           run->input.word_count * sizeof(uint32_t) >= LEAST_BYTES;
}

void check_input_start(Run *run) {
    const Settings *settings = run->settings;
    if (!settings_have(settings, SWITCH_VALIDATE_INPUT))
        return;
    // HLSL front ends break more rules than the validator can be told to overlook.
    if (any_step(settings, ACCEPTS_ILLEGAL_HLSL) && settings_have(settings, SWITCH_VALIDATE_OUTPUT))
        return;
    run->input_validated = true;
    if (settings_have(settings, SWITCH_INPUT_IS_LOADED))
        return;
    const ValidatorRules *rules = &run->input_rules;
    Validity validity = first_verdict(run, rules, run->input);
    if (validity == VALIDITY_UNDECIDED && is_worth_a_thread(run) &&
        validation_start(&run->input_validation, run->context, rules, run->input))
        return;
    if (!final_verdict(run, rules, run->input, validity))
        fail_for_input(run);
    observe_stage(run, "validate input");
}

void check_input_finish(Run *run) {
    if (!run->input_validation.running)
        return;
    if (!validation_finish(&run->input_validation))
        fail_for_input(run);
    observe_stage(run, "wait for the input's validation");
}

// SPIRV-Tools does not check the decorations that a group hands out.
static void check_input_without_groups(Run *run) {
    Module *module = read_module(run->context, run->input.words, run->input.word_count);
    if (!module->has_decoration_groups)
        return;
    module_begin_editing(module);
    Binary flattened = write_settled(module);
    if (is_valid(run, &run->input_rules, flattened))
        return;
    report_invalid(run, &run->input_rules, flattened,
                   "invalid module, once its decoration groups are applied");
    context_stop(run->context);
}

void check_input_now(Run *run) {
    check_input_finish(run);
    if (!run->input_validated && !is_valid(run, &run->input_rules, run->input))
        fail_for_input(run);
    check_input_without_groups(run);
}

// After a pass

const char *blame(Run *run, const char *flag) {
    if (run->doubt.message)
        return arena_format(&run->context->arena,
                            "the module is invalid after %s, and may have been before", flag);
    return arena_format(&run->context->arena,
                        "a fault in spirv-hone, not in the input: %s made the module invalid",
                        flag);
}

void check_in_memory(Run *run, const char *flag) {
    const char *problem = module_find_inconsistency(run->module);
    if (problem)
        context_fail(run->context, "%s: in memory, %s", blame(run, flag), problem);
}

void check_after_pass(Run *run, const char *flag, Binary binary) {
    const char *reason = try_reading(run, read_and_verify, binary);
    if (!reason && is_valid(run, &run->input_rules, binary))
        return;

    check_input_now(run);
    if (reason)
        context_fail(run->context, "%s: %s", blame(run, flag), reason);
    report_invalid(run, &run->input_rules, binary, blame(run, flag));
    context_stop(run->context);
}

// The output

static void check_budget(Run *run, const char *unit, size_t size, uint64_t budget) {
    if (size > budget)
        context_report(run->context, SEVERITY_ERROR,
                       "the module has %zu %s, more than --max-%s=%" PRIu64 " allows", size, unit,
                       unit, budget);
}

void check_budgets(Run *run, Binary output) {
    const Settings *settings = run->settings;
    if (settings->max_bytes == UNLIMITED && settings->max_instructions == UNLIMITED)
        return;
    ModuleSize size = measure_words(output);
    check_budget(run, "bytes", size.bytes, settings->max_bytes);
    check_budget(run, "instructions", size.instructions, settings->max_instructions);
    if (run->context->error_count)
        context_stop(run->context);
}
