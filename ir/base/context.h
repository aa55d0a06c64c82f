// What one run owns: its memory, its diagnostics and its way out on failure. Runs share nothing,
// so any number may go on at once.
#pragma once

#include "ir/base/arena.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostic {
    struct Diagnostic *next;
    Severity severity;
    const char *message;
    const char *source_file; // of the shader's source, or NULL
    uint32_t source_line;
} Diagnostic;

enum { MAX_RULES = 256 };

// What a run's rewrites have used up.
typedef struct Effort {
    uint64_t rewrites_left, rewrites_done;
    const char *last_rewrite;    // set when rewrites_left reaches zero
    uint32_t growth;             // instructions added by copying code
    bool rules_fired[MAX_RULES]; // of the simplifier
} Effort;

struct Context {
    Arena arena;   // lasts as long as the context
    Arena scratch; // taken back after each pass
    size_t bytes_held;
    jmp_buf *on_failure;
    Diagnostic *first_diagnostic, *last_diagnostic;
    Diagnostic out_of_memory; // reporting this one must not allocate
    uint32_t error_count;
    Effort effort;
};

void context_init(Context *context);
void context_destroy(Context *context);

// Calls `work`, and returns false if context_fail cut it short. Whatever `work` holds must
// therefore be in an arena or be reachable from `argument`. Calls may nest. `work` runs in the
// default floating-point environment.
bool context_try(Context *context, void (*work)(void *argument), void *argument);

// Reports an error and leaves the innermost context_try.
_Noreturn void context_fail(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void context_fail_for_memory(Context *context);

// Leaves the innermost context_try, for errors that are already reported.
_Noreturn void context_stop(Context *context);

Diagnostic *context_report(Context *context, Severity severity, const char *format, ...)
    PRINTF_LIKE(3, 4);
Diagnostic *context_report_list(Context *context, Severity severity, const char *format,
                                va_list arguments) PRINTF_LIKE(3, 0);
