// Whether words are valid, by our own validator and SPIRV-Tools' as --validator combines them.
#pragma once

#include "ir/validate/validator.h"
#include "tools/libhone/run.h"

ValidatorChoice validator_for(const Settings *settings);

// A module that no validator can judge counts as valid, and leaves its doubt in the run. Fails the
// context if both validators were asked for and they disagree.
bool is_valid(Run *run, const ValidatorRules *rules, Binary binary);

// is_valid in two halves, of which only the second may be slow. The first is undecided where
// SPIRV-Tools is to decide.
Validity first_verdict(Run *run, const ValidatorRules *rules, Binary binary);
bool final_verdict(Run *run, const ValidatorRules *rules, Binary binary, Validity first);
// first_verdict, for a caller that has the judgement already.
Validity weigh_judgement(Run *run, const ValidatorRules *rules, Binary binary,
                         const Judgement *judgement);

// For a module that is not valid: reports each reason as an error that starts with `lead`.
void report_invalid(Run *run, const ValidatorRules *rules, Binary binary, const char *lead);
// For a module that is not valid: the fewest further relaxations that it passes under, or none.
uint32_t relaxations_needed(Run *run, ValidatorRules rules, Binary binary);
