#include "ir/core/report.h"

#include "ir/core/annotations.h"
#include "ir/core/debug_info.h"

__attribute__((format(printf, 4, 0))) static void report(Module *module, Severity severity,
                                                         const Inst *where, const char *format,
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

void module_record_last_rewrite(Module *module, const char *what, const Inst *where) {
    Arena *arena = module->arena;
    const char *text = arena_format(arena, "%s", what);
    if (where) {
        text = arena_format(arena, "%s, at %s", text, opcode_name(where->op));
        if (where->id)
            text = arena_format(arena, "%s %s", text, inst_describe(module, where));
        if (where->block && where->block->label && where->op != SpvOpLabel)
            text = arena_format(arena, "%s in block %%%u", text, where->block->label->id);
    }
    module->last_rewrite = text;
}
