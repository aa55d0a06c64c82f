// Warnings about the run as a whole: its flags, what they left unchecked, and what the output
// needs. Also -Werror.
#include "tools/libhone/flags.h"
#include "tools/libhone/run.h"

// What the run lacks, to follow "without"; NULL if the need is met.
static const char *unmet(const Run *run, Need need) {
    const Settings *settings = run->settings;
    bool compares = settings_have(settings, SWITCH_VERIFY | SWITCH_COMPARE);
    switch (need) {
    case NEED_NOTHING: break;
    case NEED_COMPARISON: return compares ? NULL : "--verify or --compare";
    case NEED_VALIDATION:
        return settings_have(settings, SWITCH_VALIDATE_INPUT | SWITCH_VALIDATE_OUTPUT |
                                           SWITCH_VALIDATE_EACH_PASS)
                   ? NULL
                   : "validation";
    case NEED_PASSES: return settings->steps.count ? NULL : "a pass";
    case NEED_FAST_MATH_READER:
        return compares || run->properties_run & READS_FAST_MATH
                   ? NULL
                   : "-O, -Os or another pass that simplifies";
    case NEED_HINT_WEIGHER: return run->properties_run & WEIGHS_HINTS ? NULL : "-O";
    case NEED_FEATURE_READER:
        return run->properties_run & READS_FEATURES ? NULL : "--target=webgpu";
    case NEED_PIPELINE: return run->pipeline ? NULL : "--pipeline";
    case NEED_WEBGPU: return run->webgpu_needs ? NULL : "--target=webgpu";
    case NEED_ASSUMPTION_READER: return run->properties_run & READS_ASSUMPTIONS ? NULL : "--target";
    }
    return NULL;
}

void warn_of_idle_options(Run *run) {
    if (run->pipeline && run != run->pipeline) // the first speaks for all
        return;
    FOR_EACH (const Option, option, &run->settings->options)
        if (unmet(run, option->need))
            context_report(run->context, SEVERITY_WARNING, "%s has no effect without %s",
                           option->flag, unmet(run, option->need));
}

void warn_of_unmet_needs(Run *run) {
    if (!run->webgpu_needs)
        return;
    warn_of_webgpu_needs(run->module, run->webgpu_needs, &run->settings->webgpu_limits,
                         run->settings->features);
    warn_of_wgsl_limits(run->module);
}

void warn_of_doubt(Run *run) {
    if (!run->doubt.message)
        return;
    Diagnostic *warning = context_report(run->context, SEVERITY_WARNING, "%s", run->doubt.message);
    warning->source_file = run->doubt.source_file;
    warning->source_line = run->doubt.source_line;
}

void fail_for_warnings(Run *run) {
    if (!settings_have(run->settings, SWITCH_WARNINGS_FAIL))
        return;
    for (const Diagnostic *each = run->context->first_diagnostic; each; each = each->next)
        if (each->severity == SEVERITY_WARNING)
            context_fail(run->context, "a warning is an error under -Werror");
}
