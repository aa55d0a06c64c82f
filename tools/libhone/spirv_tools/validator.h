// SPIRV-Tools' validator.
#pragma once

#include "ir/binary/writer.h"
#include "ir/validate/rules.h"

#include <pthread.h>

// The SPIRV-Tools in use may be too old for these.
bool tools_know_environment(const char *name);
bool tools_know_relaxation(uint32_t relaxation);

bool is_valid(ValidatorRules rules, Binary binary);

// For a module that is not valid: reports an error of `lead` and the validator's reason.
Diagnostic *report_invalid(Context *context, ValidatorRules rules, Binary binary, const char *lead);

// For a module that is not valid: the fewest further relaxations that it passes under, or none.
uint32_t relaxations_needed(ValidatorRules rules, Binary binary);

// is_valid, on a thread of its own.
typedef struct Validation {
    ValidatorRules rules;
    Binary binary;
    pthread_t thread;
    bool running, valid;
} Validation;

// Returns false if there is no thread to be had.
bool validation_start(Validation *validation, ValidatorRules rules, Binary binary);
bool validation_finish(Validation *validation);
