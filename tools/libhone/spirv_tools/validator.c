#include "tools/libhone/spirv_tools/validator.h"

#include "tools/libhone/hone.h"
#include "tools/libhone/spirv_tools/api.h"
#include "tools/libhone/words.h"

#include <ctype.h>
#include <stdio.h>

// Enough for any of the validator's reasons; only the instruction quoted after it can be cut.
enum { MAX_REASON_BYTES = 2000 };

const char *hone_validator_version(void) {
    return spvSoftwareVersionString();
}

bool tools_know_environment(const char *name) {
    spv_target_env parsed;
    return spvParseTargetEnv(name, &parsed);
}

// The Makefile defines each HAVE_ macro if the installed header declares the function.
bool tools_know_relaxation(uint32_t relaxation) {
#ifndef HAVE_spvValidatorOptionsSetAllowOffsetTextureOperand
    relaxation &= ~(uint32_t)RELAX_TEXEL_OFFSET;
#endif
#ifndef HAVE_spvValidatorOptionsSetAllowVulkan32BitBitwise
    relaxation &= ~(uint32_t)RELAX_BITWISE_WIDTH;
#endif
    return relaxation != 0;
}

static spv_validator_options options_for(ValidatorRules rules) {
    spv_validator_options options = spvValidatorOptionsCreate();
    uint32_t relaxed = rules.relaxations;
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
#ifdef HAVE_spvValidatorOptionsSetAllowOffsetTextureOperand
    spvValidatorOptionsSetAllowOffsetTextureOperand(options, relaxed & RELAX_TEXEL_OFFSET);
#endif
#ifdef HAVE_spvValidatorOptionsSetAllowVulkan32BitBitwise
    spvValidatorOptionsSetAllowVulkan32BitBitwise(options, relaxed & RELAX_BITWISE_WIDTH);
#endif
    _Static_assert((int)LIMIT_ID_BOUND == spv_validator_limit_max_id_bound,
                   "both list the same limits");
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        spvValidatorOptionsSetUniversalLimit(options, (spv_validator_limit)limit,
                                             rules.limits[limit]);
    return options;
}

// Friendly names can cost more than the validation, so they are made only to word a `reason`.
static bool validate(ValidatorRules rules, Binary binary, spv_diagnostic *reason) {
    spv_context tools = tools_context_create(rules.environment.name);
    spv_validator_options options = options_for(rules);
    spvValidatorOptionsSetFriendlyNames(options, reason != NULL);
    spv_const_binary_t words = {binary.words, binary.word_count};
    spv_result_t result = spvValidateWithOptions(tools, options, &words, reason);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(tools);
    return result == SPV_SUCCESS;
}

bool is_valid(ValidatorRules rules, Binary binary) {
    return validate(rules, binary, NULL);
}

Diagnostic *report_invalid(Context *context, ValidatorRules rules, Binary binary,
                           const char *lead) {
    spv_diagnostic reason = NULL;
    validate(rules, binary, &reason);
    // Copied out first, as reporting may leave this function for lack of memory.
    char text[MAX_REASON_BYTES];
    snprintf(text, sizeof text, "%s", reason ? reason->error : "the validator gives no reason");
    size_t ordinal = reason ? reason->position.index : 0;
    spvDiagnosticDestroy(reason);

    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = 0;
    Diagnostic *diagnostic = context_report(context, SEVERITY_ERROR, "%s: %s", lead, text);
    locate_in_source(&context->arena, binary, ordinal, diagnostic);
    return diagnostic;
}

uint32_t relaxations_needed(ValidatorRules rules, Binary binary) {
    uint32_t given = rules.relaxations;
    rules.relaxations = RELAX_ALL;
    if (!is_valid(rules, binary))
        return 0;
    for (uint32_t bit = RELAX_FOR_HLSL; bit; bit >>= 1) {
        if (given & bit)
            continue;
        rules.relaxations &= ~bit;
        if (!is_valid(rules, binary))
            rules.relaxations |= bit;
    }
    return rules.relaxations & ~given;
}

static void *validate_on_thread(void *argument) {
    Validation *validation = argument;
    validation->valid = is_valid(validation->rules, validation->binary);
    return NULL;
}

bool validation_start(Validation *validation, ValidatorRules rules, Binary binary) {
    *validation = (Validation){.rules = rules, .binary = binary};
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
