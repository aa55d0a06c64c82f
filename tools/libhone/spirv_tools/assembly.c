#include "tools/libhone/spirv_tools/assembly.h"

#include "tools/libhone/spirv_tools/calls.h"

static ToolsAnswer unless_failed(Context *context, ToolsAnswer answer) {
    if (answer.fault && answer.line)
        context_fail(context, "line %zu, column %zu: %s", answer.line, answer.column, answer.fault);
    if (answer.fault)
        context_fail(context, "%s", answer.fault);
    return answer;
}

Binary assemble(Context *context, const char *environment, const char *text) {
    const Tools *tools = need_tools(context, "reading assembly text");
    ToolsAnswer answer = keep_answer(context, tools, tools->assemble(environment, text));
    return unless_failed(context, answer).binary;
}

const char *disassemble(Context *context, Binary binary) {
    const Tools *tools = need_tools(context, "writing assembly text");
    ToolsAnswer answer = keep_answer(context, tools, tools->disassemble(binary));
    return unless_failed(context, answer).text;
}
