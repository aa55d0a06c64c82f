#include "tools/libhone/validation.h"

#include "tools/libhone/spirv_tools/release.h"
#include "tools/libhone/words.h"

ValidatorChoice validator_for(const Settings *settings) {
    if (settings->validator != VALIDATOR_AUTO)
        return settings->validator;
    if (!build_has_tools())
        return VALIDATOR_NATIVE;
    // It would then be asked whatever we found, and have the last word.
    if (settings_have(settings, SWITCH_CHECK) && tools_are_newer_than_tested())
        return VALIDATOR_SPIRV_TOOLS;
    return VALIDATOR_AUTO;
}

static Judgement judge(Run *run, const ValidatorRules *rules, Binary binary) {
    return judge_words(run->context, rules, binary.words, binary.word_count);
}

// Reasons

static void locate_finding(Run *run, Binary binary, const Judgement *judgement, uint32_t index,
                           Diagnostic *diagnostic) {
    if (judgement->is_decoded)
        locate_in_source(&run->context->arena, binary, judgement->findings.items[index].ordinal,
                         diagnostic);
}

static void report_findings(Run *run, Binary binary, const Judgement *judgement, const char *lead) {
    for (uint32_t i = 0; i < judgement->findings.count; i++) {
        const Finding *finding = &judgement->findings.items[i];
        locate_finding(run, binary, judgement, i,
                       context_report(run->context, SEVERITY_ERROR, "%s: %s [%s]", lead,
                                      finding->message, finding->rule));
    }
    if (judgement->findings.count == MAX_FINDINGS)
        context_report(run->context, SEVERITY_NOTE, "no more than %d errors are shown",
                       MAX_FINDINGS);
}

static void report_tools_reason(Run *run, const ValidatorRules *rules, Binary binary,
                                const char *lead) {
    size_t ordinal = 0;
    const char *reason = tools_reason(run->context, rules, binary, &ordinal);
    locate_in_source(&run->context->arena, binary, ordinal,
                     context_report(run->context, SEVERITY_ERROR, "%s: %s", lead, reason));
}

void report_invalid(Run *run, const ValidatorRules *rules, Binary binary, const char *lead) {
    if (run->validator != VALIDATOR_NATIVE) {
        report_tools_reason(run, rules, binary, lead);
        return;
    }
    Judgement judgement = judge(run, rules, binary);
    report_findings(run, binary, &judgement, lead);
}

// Verdicts

// It is reported at the end, once, however many of the run's modules share it.
static void note_doubt(Run *run, Binary binary, const Judgement *judgement) {
    if (run->doubt.message)
        return;
    run->doubt.message = arena_format(&run->context->arena, "the %s is not fully validated: %s",
                                      binary.words == run->input.words ? "module" : "output",
                                      judgement->findings.items[0].message);
    locate_finding(run, binary, judgement, 0, &run->doubt);
}

static void demand_agreement(Run *run, const ValidatorRules *rules, Binary binary,
                             const Judgement *judgement) {
    bool we_accept = judgement->validity == VALIDITY_VALID;
    if (tools_accept(run->context, rules, binary) == we_accept)
        return;
    const char *lead = arena_format(
        &run->context->arena, "a fault in spirv-hone: its validator %s %s that SPIRV-Tools %s %s",
        we_accept ? "accepts" : "refuses",
        binary.words == run->input.words ? "a module" : "an output", hone_validator_version(),
        we_accept ? "refuses" : "accepts");
    if (we_accept)
        report_tools_reason(run, rules, binary, lead);
    else
        report_findings(run, binary, judgement, lead);
    context_stop(run->context);
}

Validity weigh_judgement(Run *run, const ValidatorRules *rules, Binary binary,
                         const Judgement *judgement) {
    Validity validity = judgement->validity;
    switch (run->validator) {
    case VALIDATOR_AUTO: return validity == VALIDITY_VALID ? validity : VALIDITY_UNDECIDED;
    case VALIDATOR_SPIRV_TOOLS: return VALIDITY_UNDECIDED;
    case VALIDATOR_BOTH:
        if (validity != VALIDITY_UNDECIDED)
            demand_agreement(run, rules, binary, judgement);
        return validity;
    case VALIDATOR_NATIVE: break;
    }
    if (validity != VALIDITY_UNDECIDED)
        return validity;
    note_doubt(run, binary, judgement);
    return VALIDITY_VALID;
}

Validity first_verdict(Run *run, const ValidatorRules *rules, Binary binary) {
    if (run->validator == VALIDATOR_SPIRV_TOOLS)
        return VALIDITY_UNDECIDED;
    Judgement judgement = judge(run, rules, binary);
    return weigh_judgement(run, rules, binary, &judgement);
}

bool final_verdict(Run *run, const ValidatorRules *rules, Binary binary, Validity first) {
    return first == VALIDITY_UNDECIDED ? tools_accept(run->context, rules, binary)
                                       : first == VALIDITY_VALID;
}

bool is_valid(Run *run, const ValidatorRules *rules, Binary binary) {
    return final_verdict(run, rules, binary, first_verdict(run, rules, binary));
}

// Suggestions

// By the validator that has refused the module, so that the advice fits the error.
static Validity try_rules(Run *run, const ValidatorRules *rules, Binary binary) {
    if (run->validator == VALIDATOR_NATIVE)
        return judge(run, rules, binary).validity;
    return tools_accept(run->context, rules, binary) ? VALIDITY_VALID : VALIDITY_INVALID;
}

uint32_t relaxations_needed(Run *run, ValidatorRules rules, Binary binary) {
    uint32_t given = rules.relaxations;
    rules.relaxations = tools_known_relaxations();
    Validity validity = try_rules(run, &rules, binary);
    if (validity == VALIDITY_INVALID)
        return 0;
    for (uint32_t bit = RELAX_FOR_HLSL; bit; bit >>= 1) {
        ValidatorRules stricter = rules;
        stricter.relaxations &= ~bit | given;
        if (stricter.relaxations == rules.relaxations)
            continue;
        Validity without = try_rules(run, &stricter, binary);
        if (without != VALIDITY_INVALID) {
            rules = stricter;
            validity = without;
        }
    }
    return validity == VALIDITY_VALID ? rules.relaxations & ~given : 0;
}
