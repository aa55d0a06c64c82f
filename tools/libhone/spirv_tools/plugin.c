// The only file that calls SPIRV-Tools. It calls nothing of the library.
#include "tools/libhone/spirv_tools/plugin.h"

#include "tools/common/thread.h"
#include "tools/libhone/hone.h"
#include "tools/libhone/spirv_tools/api.h"

static spv_context context_for(const char *environment) {
    spv_target_env parsed = SPV_ENV_UNIVERSAL_1_6;
    spvParseTargetEnv(environment, &parsed);
    return spvContextCreate(parsed);
}

static ToolsAnswer failure(spv_diagnostic diagnostic) {
    if (!diagnostic)
        return (ToolsAnswer){.fault = "SPIRV-Tools gives no reason"};
    ToolsAnswer answer = {.fault = diagnostic->error, .owned.diagnostic = diagnostic};
    if (diagnostic->isTextSource) {
        answer.line = diagnostic->position.line + 1;
        answer.column = diagnostic->position.column + 1;
    } else {
        answer.ordinal = diagnostic->position.index;
    }
    return answer;
}

static void release(ToolsAnswer *answer) {
    spvBinaryDestroy(answer->owned.binary);
    spvTextDestroy(answer->owned.text);
    spvDiagnosticDestroy(answer->owned.diagnostic);
}

// Validation

static spv_validator_options options_for(const ValidatorRules *rules) {
    spv_validator_options options = spvValidatorOptionsCreate();
    uint32_t relaxed = rules->relaxations;
    spvValidatorOptionsSetRelaxBlockLayout(options, relaxed & RELAX_BLOCK_LAYOUT);
    spvValidatorOptionsSetUniformBufferStandardLayout(options, relaxed & RELAX_UNIFORM_LAYOUT);
    spvValidatorOptionsSetScalarBlockLayout(options, relaxed & RELAX_SCALAR_LAYOUT);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, relaxed & RELAX_WORKGROUP_LAYOUT);
    spvValidatorOptionsSetAllowLocalSizeId(options, relaxed & RELAX_LOCAL_SIZE_ID);
    spvValidatorOptionsSetRelaxStoreStruct(options, relaxed & RELAX_STRUCT_STORE);
    spvValidatorOptionsSetSkipBlockLayout(options, relaxed & RELAX_ANY_LAYOUT);
    spvValidatorOptionsSetBeforeHlslLegalization(options, relaxed & RELAX_FOR_HLSL);
    spvValidatorOptionsSetRelaxLogicalPointer(options,
                                              relaxed & (RELAX_LOGICAL_POINTER | RELAX_FOR_HLSL));
#ifndef TOOLS_LACK_AllowOffsetTextureOperand
    spvValidatorOptionsSetAllowOffsetTextureOperand(options, relaxed & RELAX_TEXEL_OFFSET);
#endif
#ifndef TOOLS_LACK_AllowVulkan32BitBitwise
    spvValidatorOptionsSetAllowVulkan32BitBitwise(options, relaxed & RELAX_BITWISE_WIDTH);
#endif
    _Static_assert((int)LIMIT_ID_BOUND == spv_validator_limit_max_id_bound,
                   "both list the same limits");
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        spvValidatorOptionsSetUniversalLimit(options, (spv_validator_limit)limit,
                                             rules->limits[limit]);
    return options;
}

// Friendly names can cost more than the validation, so they are made only to word a `reason`.
static bool validate(const ValidatorRules *rules, Binary binary, spv_diagnostic *reason) {
    spv_context context = context_for(rules->environment.name);
    spv_validator_options options = options_for(rules);
    spvValidatorOptionsSetFriendlyNames(options, reason != NULL);
    spv_const_binary_t words = {binary.words, binary.word_count};
    spv_result_t result = spvValidateWithOptions(context, options, &words, reason);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

static bool accepts(const ValidatorRules *rules, Binary binary) {
    return validate(rules, binary, NULL);
}

struct PendingVerdict {
    Thread thread;
    ValidatorRules rules;
    Binary binary;
    bool is_valid;
};

static void judge(void *argument) {
    PendingVerdict *pending = argument;
    pending->is_valid = accepts(&pending->rules, pending->binary);
}

static PendingVerdict *start_judging(const ValidatorRules *rules, Binary binary) {
    PendingVerdict *pending = malloc(sizeof *pending);
    if (!pending)
        return NULL;
    *pending = (PendingVerdict){{.work = judge, .argument = pending}, *rules, binary, false};
    if (thread_start(&pending->thread))
        return pending;
    free(pending);
    return NULL;
}

static bool finish_judging(PendingVerdict *pending) {
    thread_join(&pending->thread);
    bool is_valid = pending->is_valid;
    free(pending);
    return is_valid;
}

static ToolsAnswer explain(const ValidatorRules *rules, Binary binary) {
    spv_diagnostic reason = NULL;
    validate(rules, binary, &reason);
    return failure(reason);
}

// Assembly

static ToolsAnswer to_binary(const char *environment, const char *text) {
    spv_context context = context_for(environment);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    spvTextToBinaryWithOptions(context, text, strlen(text),
                               SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary,
                               &diagnostic);
    spvContextDestroy(context);
    if (!binary)
        return failure(diagnostic);
    return (ToolsAnswer){.binary = {binary->code, binary->wordCount},
                         .owned = {.binary = binary, .diagnostic = diagnostic}};
}

static ToolsAnswer to_text(Binary binary) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    spvBinaryToText(context, binary.words, binary.word_count,
                    SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                    &text, &diagnostic);
    spvContextDestroy(context);
    if (!text)
        return failure(diagnostic);
    return (ToolsAnswer){.text = text->str, .owned = {.text = text, .diagnostic = diagnostic}};
}

HONE_API const Tools *hone_open_spirv_tools(const char **problem) {
    static const Tools tools = {spvSoftwareVersionString,
                                accepts,
                                start_judging,
                                finish_judging,
                                explain,
                                to_binary,
                                to_text,
                                release};
    (void)problem;
    return &tools;
}
