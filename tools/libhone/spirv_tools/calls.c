#include "tools/libhone/spirv_tools/calls.h"

const Tools *need_tools(Context *context, const char *user) {
    const char *problem = NULL;
    const Tools *tools = hone_open_spirv_tools(&problem);
    if (!tools)
        context_fail(context, "%s needs SPIRV-Tools, which %s", user, problem);
    return tools;
}

typedef struct Copying {
    Arena *arena;
    ToolsAnswer answer;
} Copying;

static const char *copy_text(Arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

static void copy_out(void *argument) {
    Copying *copying = argument;
    ToolsAnswer *answer = &copying->answer;
    if (answer->binary.words)
        answer->binary.words = arena_copy(copying->arena, answer->binary.words,
                                          answer->binary.word_count * sizeof(uint32_t));
    answer->text = copy_text(copying->arena, answer->text);
    answer->fault = copy_text(copying->arena, answer->fault);
}

ToolsAnswer keep_answer(Context *context, const Tools *tools, ToolsAnswer answer) {
    Copying copying = {&context->arena, answer};
    bool copied = context_try(context, copy_out, &copying);
    tools->release(&answer);
    if (!copied)
        context_stop(context);
    return copying.answer;
}
