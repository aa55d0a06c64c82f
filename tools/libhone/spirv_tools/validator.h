// SPIRV-Tools' validator. Each function with a context fails it if SPIRV-Tools is not to be had.
#pragma once

#include "tools/libhone/spirv_tools/plugin.h"

bool tools_accept(Context *context, const ValidatorRules *rules, Binary binary);

// For a module that it refuses: the reason, in the context's lasting arena, and the ordinal of the
// instruction at fault.
const char *tools_reason(Context *context, const ValidatorRules *rules, Binary binary,
                         size_t *ordinal);

// tools_accept, on a thread of its own.
typedef struct Validation {
    const Tools *tools;
    PendingVerdict *running;
    bool valid;
} Validation;

// Returns false if there is no thread to be had.
bool validation_start(Validation *validation, Context *context, const ValidatorRules *rules,
                      Binary binary);
bool validation_finish(Validation *validation);
