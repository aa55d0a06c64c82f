// What the command-line programs share. Unlike the library, they exit when memory runs out.
#pragma once

#include "ir/base/platform.h"

#include <hone.h>
#include <stdio.h>
#include <string.h>

typedef enum ExitStatus {
    EXIT_OK,
    EXIT_FAILED,
    EXIT_USAGE,
    EXIT_INCONCLUSIVE,
    EXIT_UNDECIDED
} ExitStatus;

// Comes first in main. `name` heads the program's own messages.
void program_start(const char *name);
// What main returns: `status`, or a failure if standard output could not be written.
int program_finish(ExitStatus status);

// The lines of --version that follow the program's own.
void print_build(void);

// Prints "subject: error: ..." on standard error. A NULL subject is the program.
void print_error(const char *subject, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

// The file that a flag of the library reads flags from, or NULL. It takes `count` words.
static inline const char *config_file_of(const char *const *words, int count) {
    const char *name = words[0] + strspn(words[0], "-");
    if (strncmp(name, "Oconfig", strlen("Oconfig")) != 0)
        return NULL;
    return count > 1 ? words[1] : strchr(name, '=') + 1;
}

// Returns `memory` unless it is NULL.
void *must_have(void *memory);
char *format_string(const char *format, ...) PRINTF_LIKE(1, 2);

static inline bool is_standard_stream(const char *path) {
    return !strcmp(path, "-");
}

static inline const char *input_name(const char *path) {
    return is_standard_stream(path) ? "<stdin>" : path;
}

// Shows control characters as escapes, so that a name cannot steer a terminal or forge a line.
// Line breaks are kept, and indented, if `is_message`.
void print_visibly(FILE *stream, const char *text, bool is_message);

typedef struct Finding {
    hone_severity severity;
    const char *message;
    const char *source_file; // or NULL
    uint32_t source_line;
} Finding;

Finding finding_of(const hone_diagnostic *diagnostic);
const char *severity_name(hone_severity severity);
void print_finding(FILE *stream, const char *subject, Finding finding);
// The result's log, and then its diagnostics.
void print_result(FILE *stream, const char *subject, const hone_result *result);
