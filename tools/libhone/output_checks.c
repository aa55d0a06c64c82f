// Judges the output. If it is bad, the passes run again, to find the one at fault.
#include "tools/libhone/run.h"
#include "tools/libhone/validation.h"

Settings settings_to_find_fault(const Settings *settings, uint32_t checking_switch) {
    Settings checking = *settings;
    checking.switches &= ~(uint32_t)(SWITCH_PRINT_ALL | SWITCH_PRINT_CHANGED | SWITCH_TIME_REPORT);
    checking.switches |= checking_switch;
    return checking;
}

void run_repeat(Run *again, Run *first) {
    check_input_now(first);
    again->input = first->input;
    again->input_validated = true;
    again->doubt = first->doubt;
    again->context->first_diagnostic = again->context->last_diagnostic = NULL;
    run_read(again);
}

static void find_pass_at_fault(Run *run, uint32_t checking_switch) {
    Settings settings = settings_to_find_fault(run->settings, checking_switch);
    Run again = run_create(&settings, run->result);
    run_repeat(&again, run);
    run_passes(&again);
}

static bool is_known_valid(const Run *run, Binary output) {
    return run->input_validated && (output.words == run->input.words || !run->module->edited) &&
           run->input_rules.relaxations == run->output_rules.relaxations;
}

bool output_is_valid(Run *run, Binary output) {
    if (!settings_have(run->settings, SWITCH_VALIDATE_OUTPUT) || is_known_valid(run, output))
        return true;
    if (!is_valid(run, &run->output_rules, output))
        return false;
    observe_stage(run, "validate output");
    return true;
}

void fail_for_output(Run *run, Binary output) {
    bool is_illegal_hlsl = any_step(run->settings, ACCEPTS_ILLEGAL_HLSL);
    report_invalid(run, &run->output_rules, output,
                   is_illegal_hlsl ? "the module could not be made legal" : blame(run, "the run"));
    context_stop(run->context);
}

void check_output(Run *run, Binary output) {
    if (output_is_valid(run, output))
        return;
    find_pass_at_fault(run, SWITCH_VALIDATE_EACH_PASS);
    fail_for_output(run, output);
}

bool report_comparison(Run *run, const Comparison *comparison) {
    observe_stage(run, "--verify");
    if (comparison->verdict == VERDICT_INCONCLUSIVE)
        context_report(run->context, SEVERITY_WARNING, "--verify is inconclusive: %s",
                       comparison->message);
    if (comparison->verdict == VERDICT_SAME)
        context_report(run->context, SEVERITY_NOTE, "--verify: %s",
                       describe_agreement(&run->context->arena, comparison));
    return comparison->verdict != VERDICT_DIFFERENT;
}

void compare_output(Run *run, Binary output) {
    if (!settings_have(run->settings, SWITCH_VERIFY) || output.words == run->input.words)
        return;
    Comparison comparison = compare_with_input(run, output);
    if (report_comparison(run, &comparison))
        return;
    find_pass_at_fault(run, SWITCH_COMPARE_EACH_PASS);
    fail_for_difference(run, "the run", comparison);
}
