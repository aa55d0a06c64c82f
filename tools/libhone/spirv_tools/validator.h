// SPIRV-Tools' validator.
#pragma once

#include "ir/binary/writer.h"

#include <pthread.h>

// From the narrowest to the widest, the order in which they are worth suggesting.
enum {
    RELAX_BLOCK_LAYOUT = 1 << 0,
    RELAX_UNIFORM_LAYOUT = 1 << 1,
    RELAX_SCALAR_LAYOUT = 1 << 2,
    RELAX_WORKGROUP_LAYOUT = 1 << 3,
    RELAX_LOCAL_SIZE_ID = 1 << 4,
    RELAX_STRUCT_STORE = 1 << 5,
    RELAX_LOGICAL_POINTER = 1 << 6,
    RELAX_ANY_LAYOUT = 1 << 7,
    RELAX_FOR_HLSL = 1 << 8,
    RELAX_ALL = (RELAX_FOR_HLSL << 1) - 1,
};

typedef struct ValidatorRules {
    const char *environment; // as --target-env spells it
    uint32_t relaxations;
    uint32_t max_id_bound;
} ValidatorRules;

// NULL for a good name; otherwise what is wrong with it.
const char *parse_environment(const char *name, const char **environment);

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
