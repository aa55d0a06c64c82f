// Judges the output. If it is bad, the passes run again, to find the one at fault.
#include "tools/libhone/run.h"
#include "tools/libhone/validation.h"

// With a switch that checks each pass, and so fails the context at the first bad one.
static void find_pass_at_fault(Run *run, uint32_t checking_switch) {
    check_input_now(run);
    Settings settings = *run->settings;
    settings.switches &= ~(uint32_t)(SWITCH_PRINT_ALL | SWITCH_PRINT_CHANGED | SWITCH_TIME_REPORT);
    settings.switches |= checking_switch;
    Run again = run_create(&settings, run->result);
    again.input = run->input;
    again.input_validated = true;
    again.doubt = run->doubt;
    run->context->first_diagnostic = run->context->last_diagnostic = NULL; // they will come again
    run_read(&again);
    run_passes(&again);
}

static bool is_known_valid(const Run *run, Binary output) {
    return run->input_validated && (output.words == run->input.words || !run->module->edited) &&
           run->input_rules.relaxations == run->output_rules.relaxations;
}

void check_output(Run *run, Binary output) {
    if (!settings_have(run->settings, SWITCH_VALIDATE_OUTPUT) || is_known_valid(run, output))
        return;
    if (is_valid(run, &run->output_rules, output)) {
        observe_stage(run, "validate output");
        return;
    }
    find_pass_at_fault(run, SWITCH_VALIDATE_EACH_PASS);
    bool is_illegal_hlsl = any_step(run->settings, ACCEPTS_ILLEGAL_HLSL);
    report_invalid(run, &run->output_rules, output,
                   is_illegal_hlsl ? "the module could not be made legal" : blame(run, "the run"));
    context_stop(run->context);
}

void compare_output(Run *run, Binary output) {
    if (!settings_have(run->settings, SWITCH_VERIFY) || output.words == run->input.words)
        return;
    Comparison comparison = compare_with_input(run, output);
    observe_stage(run, "--verify");
    if (comparison.verdict == VERDICT_INCONCLUSIVE)
        context_report(run->context, SEVERITY_WARNING, "--verify is inconclusive: %s",
                       comparison.message);
    if (comparison.verdict == VERDICT_SAME)
        context_report(run->context, SEVERITY_NOTE, "--verify: %s",
                       describe_agreement(&run->context->arena, &comparison));
    if (comparison.verdict != VERDICT_DIFFERENT)
        return;
    find_pass_at_fault(run, SWITCH_COMPARE_EACH_PASS);
    fail_for_difference(run, "the run", comparison);
}
