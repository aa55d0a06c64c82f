#include "tools/libhone/spirv_tools/validator.h"

#include "ir/base/ascii.h"
#include "tools/libhone/spirv_tools/calls.h"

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
    size_t length = length_up_to(answer.fault, MAX_REASON_BYTES);
    while (length && is_white_space(answer.fault[length - 1]))
        length--;
    return arena_format(&context->arena, "%.*s", (int)length, answer.fault);
}

bool validation_start(Validation *validation, Context *context, const ValidatorRules *rules,
                      Binary binary) {
    const Tools *tools = need_validator(context);
    *validation = (Validation){.tools = tools, .running = tools->start_judging(rules, binary)};
    return validation->running != NULL;
}

bool validation_finish(Validation *validation) {
    if (validation->running)
        validation->valid = validation->tools->finish_judging(validation->running);
    validation->running = NULL;
    return validation->valid;
}
