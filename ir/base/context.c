#include "ir/base/context.h"

void context_init(Context *context) {
    *context = (Context){.arena.context = context, .scratch.context = context};
}

void context_destroy(Context *context) {
    arena_destroy(&context->scratch);
    arena_destroy(&context->arena);
}

bool context_try(Context *context, void (*work)(void *argument), void *argument) {
    jmp_buf *outer = context->on_failure;
    jmp_buf here;
    if (setjmp(here)) {
        context->on_failure = outer;
        return false;
    }
    context->on_failure = &here;
    work(argument);
    context->on_failure = outer;
    return true;
}

void context_stop(Context *context) {
    longjmp(*context->on_failure, 1);
}

static void append(Context *context, Diagnostic *diagnostic) {
    if (context->last_diagnostic)
        context->last_diagnostic->next = diagnostic;
    else
        context->first_diagnostic = diagnostic;
    context->last_diagnostic = diagnostic;
    context->error_count += diagnostic->severity == SEVERITY_ERROR;
}

Diagnostic *context_report_list(Context *context, Severity severity, const char *format,
                                va_list arguments) {
    Diagnostic *diagnostic = NEW(&context->arena, Diagnostic);
    diagnostic->severity = severity;
    diagnostic->message = arena_format_list(&context->arena, format, arguments);
    append(context, diagnostic);
    return diagnostic;
}

Diagnostic *context_report(Context *context, Severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = context_report_list(context, severity, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void context_fail(Context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    context_report_list(context, SEVERITY_ERROR, format, arguments);
    va_end(arguments);
    context_stop(context);
}

void context_fail_for_memory(Context *context) {
    if (!context->out_of_memory.message) {
        context->out_of_memory = (Diagnostic){NULL, SEVERITY_ERROR, "out of memory", NULL, 0};
        append(context, &context->out_of_memory);
    }
    context_stop(context);
}
