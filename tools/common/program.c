#include "tools/common/program.h"

#include "tools/common/system.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

static const char *program_name = "spirv-hone";

void program_start(const char *name) {
    program_name = name;
    prepare_process();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}

int program_finish(ExitStatus status) {
    if (!fflush(stdout) && !ferror(stdout))
        return status;
    print_error(NULL, "cannot write to standard output: %s", strerror(errno));
    return EXIT_FAILED;
}

void print_build(void) {
    printf("headers: %s\n", hone_headers_version());
    if (strcmp(hone_validator_version(), "none") != 0)
        printf("validator: native, then SPIRV-Tools %s\n", hone_validator_version());
    else
        puts("validator: native alone");
}

void *must_have(void *memory) {
    if (!memory) {
        fprintf(stderr, "%s: error: out of memory\n", program_name);
        exit(EXIT_FAILED);
    }
    return memory;
}

static PRINTF_LIKE(1, 0) char *format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = must_have(malloc(size));
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *format_string(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

static PRINTF_LIKE(2, 0) void print_error_list(const char *subject, const char *format,
                                               va_list arguments) {
    char *message = format_list(format, arguments);
    print_finding(stderr, subject ? subject : program_name,
                  (Finding){.severity = HONE_SEVERITY_ERROR, .message = message});
    free(message);
}

void print_error(const char *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error_list(subject, format, arguments);
    va_end(arguments);
}

void usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error_list(NULL, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", program_name);
    exit(EXIT_USAGE);
}

void print_visibly(FILE *stream, const char *text, bool is_message) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n' && is_message)
            fputs("\n  ", stream);
        else if (*at < ' ' || *at == 0x7F)
            fprintf(stream, "\\x%02x", *at);
        else
            fputc(*at, stream);
    }
}

Finding finding_of(const hone_diagnostic *diagnostic) {
    return (Finding){hone_diagnostic_severity(diagnostic), hone_diagnostic_message(diagnostic),
                     hone_diagnostic_file(diagnostic), hone_diagnostic_line(diagnostic)};
}

const char *severity_name(hone_severity severity) {
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

void print_finding(FILE *stream, const char *subject, Finding finding) {
    print_visibly(stream, subject, false);
    if (finding.source_file) {
        fputs(": ", stream);
        print_visibly(stream, finding.source_file, false);
        fprintf(stream, ":%u", finding.source_line);
    }
    fprintf(stream, ": %s: ", severity_name(finding.severity));
    print_visibly(stream, finding.message, true);
    fputc('\n', stream);
}

void print_result(FILE *stream, const char *subject, const hone_result *result) {
    const char *log = hone_result_text(result, HONE_TEXT_LOG);
    if (log)
        fputs(log, stream);
    for (const hone_diagnostic *diagnostic = hone_result_diagnostics(result); diagnostic;
         diagnostic = hone_diagnostic_next(diagnostic))
        print_finding(stream, subject, finding_of(diagnostic));
}
