#include "tools/glslc-hone/messages.h"

#include <stdlib.h>

static size_t warning_count, error_count;

static const char *after(const char *text, const char *head) {
    return strncmp(text, head, strlen(head)) ? NULL : text + strlen(head);
}

// `place` is a file, with or without a line.
static void print_counted(const Request *request, bool is_error, const char *place,
                          const char *text) {
    if (!is_error && request->messages & GLSLANG_MSG_SUPPRESS_WARNINGS_BIT)
        return;
    is_error |= (request->asked & ASK_NO_WARNINGS) != 0;
    ++*(is_error ? &error_count : &warning_count);
    print_finding(stderr, place,
                  (Finding){.severity = is_error ? HONE_SEVERITY_ERROR : HONE_SEVERITY_WARNING,
                            .message = text});
}

// The colon before the line in "file:12: text", or NULL.
static const char *find_line_number(const char *text) {
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (digits && after(colon + 1 + digits, ": "))
            return colon;
    }
    return NULL;
}

// glslang calls the main file 0, and the preamble -1.
static char *place_of(const Request *request, const char *text, const char *colon) {
    int line_length = (int)strcspn(colon + 1, ":") + 1;
    const char *name = after(text, "0") == colon    ? input_name(request->input)
                       : after(text, "-1") == colon ? "<command line>"
                                                    : NULL;
    return name ? format_string("%s%.*s", name, line_length, colon)
                : format_string("%.*s", (int)(colon - text) + line_length, text);
}

void print_glslang_message(const Request *request, const char *line) {
    const char *error = after(line, "ERROR: "), *text = error ? error : after(line, "WARNING: ");
    // The rest are headings, and glslang's own count.
    if (!text || strstr(text, " compilation errors.  No code generated."))
        return;
    const char *colon = find_line_number(text);
    char *place =
        colon ? place_of(request, text, colon) : format_string("%s", input_name(request->input));
    if (colon)
        text = strchr(colon + 1, ':') + 1;
    text += strspn(text, " ");
    int length = (int)strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    char *trimmed = format_string("%.*s", length, text);
    print_counted(request, error != NULL, place, trimmed);
    free(trimmed);
    free(place);
}

void print_optimizer_messages(const Request *request, const hone_result *result) {
    const char *log = hone_result_text(result, HONE_TEXT_LOG), *name = input_name(request->input);
    fputs(log ? log : "", stderr);
    for (const hone_diagnostic *at = hone_result_diagnostics(result); at;
         at = hone_diagnostic_next(at)) {
        Finding finding = finding_of(at);
        char *place = finding.source_file
                          ? format_string("%s:%u", finding.source_file, finding.source_line)
                          : format_string("%s", name);
        if (finding.severity == HONE_SEVERITY_NOTE)
            print_finding(stderr, name, finding);
        else
            print_counted(request, finding.severity == HONE_SEVERITY_ERROR, place, finding.message);
        free(place);
    }
}

void print_message_count(void) {
    if (warning_count)
        fprintf(stderr, "%zu warning%s%s", warning_count, warning_count > 1 ? "s" : "",
                error_count ? " and " : "");
    if (error_count)
        fprintf(stderr, "%zu error%s", error_count, error_count > 1 ? "s" : "");
    if (warning_count || error_count)
        fputs(" generated.\n", stderr);
}
