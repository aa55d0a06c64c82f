#include "tools/libhone/spirv_tools/validator.h"

#include "tools/libhone/spirv_tools/calls.h"

#include <ctype.h>

// Enough for any of the validator's reasons; only the instruction quoted after it can be cut.
enum { MAX_REASON_BYTES = 2000 };

static const Tools *need_validator(Context *context) {
    return need_tools(context, "validating this module");
}

bool tools_accept(Context *context, const ValidatorRules *rules, Binary binary) {
    return need_validator(context)->accepts(rules, binary);
}

const char *tools_reason(Context *context, const ValidatorRules *rules, Binary binary,
                         size_t *ordinal) {
    const Tools *tools = need_validator(context);
    ToolsAnswer answer = keep_answer(context, tools, tools->explain(rules, binary));
    *ordinal = answer.ordinal;
    size_t length = strnlen(answer.fault, MAX_REASON_BYTES);
    while (length && isspace((unsigned char)answer.fault[length - 1]))
        length--;
    return arena_format(&context->arena, "%.*s", (int)length, answer.fault);
}

static void *validate_on_thread(void *argument) {
    Validation *validation = argument;
    validation->valid = validation->tools->accepts(&validation->rules, validation->binary);
    return NULL;
}

bool validation_start(Validation *validation, Context *context, const ValidatorRules *rules,
                      Binary binary) {
    *validation = (Validation){.tools = need_validator(context), .rules = *rules, .binary = binary};
    validation->running =
        !pthread_create(&validation->thread, NULL, validate_on_thread, validation);
    return validation->running;
}

bool validation_finish(Validation *validation) {
    if (validation->running)
        pthread_join(validation->thread, NULL);
    validation->running = false;
    return validation->valid;
}
