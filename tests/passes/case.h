// A text case: one file with flags, a module, and what the optimizer must make of it.
//
//     ; Any comment.
//     ; flags: --sink-lets          (an argument with spaces goes in double quotes)
//     ; Version: 1.4                (optional; the default is 1.3)
//     ; ids: numeric                (optional; for passes that renumber)
//     ; not executed: why           (optional; for a module with no result to compare)
//     ...assembly...
//     ; expected:
//     ; warning: any part of the message
//     ; ...assembly, or the word "unchanged"; nothing after an error...
//
// The file is itself assembly that spirv-hone takes. A case also runs under --verify.
#pragma once

#include "ir/base/context.h"

typedef struct CaseOutcome {
    bool passed;
    const char *input;    // all that comes before the expectation
    const char *expected; // these two are without their comment marks
    const char *actual;
    Effort effort;
} CaseOutcome;

// Fails the context if the case is malformed, or shows a fault that no expectation may accept.
CaseOutcome run_case(Context *context, const char *text);

// The case's text, with the actual outcome as its expectation.
const char *case_updated(Context *context, const CaseOutcome *outcome);
