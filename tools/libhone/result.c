#include "tools/libhone/result.h"

#include <stdio.h>
#include <stdlib.h>

// A hone_diagnostic is a Diagnostic under another name.
static const Diagnostic no_result = {.severity = SEVERITY_ERROR, .message = "out of memory"};

static const Diagnostic *inner(const hone_diagnostic *diagnostic) {
    return (const Diagnostic *)diagnostic;
}

hone_result *result_create(void) {
    hone_result *result = calloc(1, sizeof *result);
    if (result) {
        context_init(&result->context);
        result->status = HONE_STATUS_FAILED;
    }
    return result;
}

void result_add_modules(hone_result *result, uint32_t count) {
    result->modules = NEW_ARRAY(&result->context.arena, hone_result *, count);
    for (; result->module_count < count; result->module_count++) {
        result->modules[result->module_count] = result_create();
        if (!result->modules[result->module_count])
            context_fail_for_memory(&result->context);
    }
}

void result_log(hone_result *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    TextBuffer *log = &result->log;
    if (log->count + length > INT32_MAX / 2)
        context_fail(&result->context, "the text to print is larger than 1 GiB");
    if (log->count + length >= log->capacity) {
        uint32_t capacity = 2 * (uint32_t)(log->count + length + 1);
        char *text = arena_alloc_uninitialized(&result->context.arena, capacity);
        if (log->count)
            memcpy(text, log->items, log->count);
        *log = (TextBuffer){text, log->count, capacity};
    }
    va_start(arguments, format);
    vsnprintf(log->items + log->count, length + 1, format, arguments);
    va_end(arguments);
    log->count += (uint32_t)length;
}

const hone_result *hone_result_module(const hone_result *result, size_t index) {
    return result && index < result->module_count ? result->modules[index] : NULL;
}

void hone_result_destroy(hone_result *result) {
    for (uint32_t index = 0; result && index < result->module_count; index++)
        hone_result_destroy(result->modules[index]);
    if (result)
        context_destroy(&result->context);
    free(result);
}

hone_status hone_result_status(const hone_result *result) {
    return result ? result->status : HONE_STATUS_FAILED;
}

const uint32_t *hone_result_words(const hone_result *result, size_t *word_count) {
    Binary output = hone_result_status(result) == HONE_STATUS_OK ? result->output : (Binary){0};
    if (word_count)
        *word_count = output.word_count;
    return output.words;
}

const char *hone_result_text(const hone_result *result, hone_text kind) {
    if (!result)
        return NULL;
    switch (kind) {
    case HONE_TEXT_LOG: return result->log.items;
    case HONE_TEXT_ASSEMBLY: return result->assembly;
    case HONE_TEXT_REFLECTION: return result->reflection;
    }
    return NULL;
}

const hone_diagnostic *hone_result_diagnostics(const hone_result *result) {
    return (const hone_diagnostic *)(result ? result->context.first_diagnostic : &no_result);
}

const hone_diagnostic *hone_diagnostic_next(const hone_diagnostic *diagnostic) {
    return (const hone_diagnostic *)inner(diagnostic)->next;
}

hone_severity hone_diagnostic_severity(const hone_diagnostic *diagnostic) {
    switch (inner(diagnostic)->severity) {
    case SEVERITY_NOTE: return HONE_SEVERITY_NOTE;
    case SEVERITY_WARNING: return HONE_SEVERITY_WARNING;
    case SEVERITY_ERROR: break;
    }
    return HONE_SEVERITY_ERROR;
}

const char *hone_diagnostic_message(const hone_diagnostic *diagnostic) {
    return inner(diagnostic)->message;
}

const char *hone_diagnostic_file(const hone_diagnostic *diagnostic) {
    return inner(diagnostic)->source_file;
}

uint32_t hone_diagnostic_line(const hone_diagnostic *diagnostic) {
    return inner(diagnostic)->source_line;
}
