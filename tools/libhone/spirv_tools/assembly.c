#include "tools/libhone/spirv_tools/assembly.h"

#include "tools/libhone/spirv_tools/api.h"

// SPIRV-Tools' objects, which must be freed even if copying out of them fails the context.
typedef struct ToolsCall {
    Context *context;
    spv_binary binary;
    spv_text text;
    spv_diagnostic fault;
    void *copy;
} ToolsCall;

static void copy_out(void *argument) {
    ToolsCall *call = argument;
    Arena *arena = &call->context->arena;
    if (call->binary)
        call->copy = arena_copy(arena, call->binary->code, call->binary->wordCount * 4);
    else if (call->text)
        call->copy = arena_copy(arena, call->text->str, call->text->length + 1);
    else if (call->fault && call->fault->isTextSource)
        context_fail(call->context, "line %zu, column %zu: %s", call->fault->position.line + 1,
                     call->fault->position.column + 1, call->fault->error);
    else
        context_fail(call->context, "%s", call->fault ? call->fault->error : "SPIRV-Tools failed");
}

static void *finish_call(ToolsCall *call) {
    bool copied = context_try(call->context, copy_out, call);
    spvBinaryDestroy(call->binary);
    spvTextDestroy(call->text);
    spvDiagnosticDestroy(call->fault);
    if (!copied)
        context_stop(call->context);
    return call->copy;
}

Binary assemble(Context *context, const char *environment, const char *text) {
    ToolsCall call = {.context = context};
    spv_context tools = tools_context_create(environment);
    spvTextToBinaryWithOptions(tools, text, strlen(text),
                               SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &call.binary,
                               &call.fault);
    spvContextDestroy(tools);
    size_t word_count = call.binary ? call.binary->wordCount : 0;
    return (Binary){finish_call(&call), word_count};
}

const char *disassemble(Context *context, Binary binary) {
    ToolsCall call = {.context = context};
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spvBinaryToText(tools, binary.words, binary.word_count,
                    SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                    &call.text, &call.fault);
    spvContextDestroy(tools);
    return finish_call(&call);
}
