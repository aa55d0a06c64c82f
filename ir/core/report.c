#include "ir/core/report.h"

#include "ir/core/annotations.h"
#include "ir/core/debug_info.h"

PRINTF_LIKE(4, 0)
static void report(Module *module, Severity severity, const Inst *where, const char *format,
                   va_list arguments) {
    Diagnostic *diagnostic = context_report_list(module->context, severity, format, arguments);
    if (where)
        debug_source_line(module, where, &diagnostic->source_file, &diagnostic->source_line);
}

void module_warn(Module *module, const Inst *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(module, SEVERITY_WARNING, where, format, arguments);
    va_end(arguments);
}

void module_error(Module *module, const Inst *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(module, SEVERITY_ERROR, where, format, arguments);
    va_end(arguments);
}

const char *inst_describe(Module *module, const Inst *inst) {
    const char *name = inst_name(inst);
    return name ? arena_format(module->arena, "'%s'", name)
                : arena_format(module->arena, "%%%u", inst->id);
}
