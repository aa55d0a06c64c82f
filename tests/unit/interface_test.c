// What text cases cannot show of the passes that rename and rebind.
#include "tests/unit/unit.h"

#include "ir/grammar/grammar.h"

#define SHADER(globals)                                                                            \
    "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"\n"    \
    "OpExecutionMode %main LocalSize 1 1 1\n"                                                      \
    "%void = OpTypeVoid %action = OpTypeFunction %void " globals "\n"                              \
    "%int = OpTypeInt 32 1 %one = OpConstant %int 1\n"                                             \
    "%main = OpFunction %void None %action %entry = OpLabel\n"                                     \
    "%two = OpIAdd %int %one %one %four = OpIMul %int %two %two OpReturn OpFunctionEnd"

TEST(canonical_ids_survive_an_unrelated_addition) {
    const char *flags = "--canonicalize-ids";
    hone_result *plain = run_on_text(flags, SHADER(""));
    hone_result *extended = run_on_text(flags, SHADER("%float = OpTypeFloat 32"));
    size_t plain_count = 0;
    size_t extended_count = 0;
    const uint32_t *plain_words = hone_result_words(plain, &plain_count);
    const uint32_t *extended_words = hone_result_words(extended, &extended_count);
    enum { FLOAT_TYPE_WORDS = 3, WORDS_AFTER_IT = 27 };
    ck_assert_uint_eq(extended_count, plain_count + FLOAT_TYPE_WORDS);
    ck_assert_mem_eq(plain_words + plain_count - WORDS_AFTER_IT,
                     extended_words + extended_count - WORDS_AFTER_IT,
                     WORDS_AFTER_IT * sizeof(uint32_t));
    hone_result_destroy(plain);
    hone_result_destroy(extended);
}

TEST(maximal_reconvergence_comes_and_goes_where_the_headers_know_it) {
    hone_result *added = run_on_text("-S --modify-maximal-reconvergence=add", SHADER(""));
    hone_result *removed = run_on_text(
        "-S --modify-maximal-reconvergence=add --modify-maximal-reconvergence=remove", SHADER(""));
    if (grammar_enumerant(OPERAND_KIND_EXECUTION_MODE, SpvExecutionModeMaximallyReconvergesKHR)) {
        ASSERT_CONTAINS(hone_result_text(added, HONE_TEXT_ASSEMBLY), "MaximallyReconvergesKHR");
        ck_assert_ptr_null(strstr(hone_result_text(removed, HONE_TEXT_ASSEMBLY), "econverge"));
    } else {
        ASSERT_CONTAINS(first_message(added, HONE_SEVERITY_ERROR), "PKG_CONFIG_PATH");
    }
    hone_result_destroy(added);
    hone_result_destroy(removed);
}

static const char *const malformed_flags[] = {
    "--specialize=1",
    "--specialize=1:",
    "--specialize=a:1",
    "--specialize=4294967296:1",
    "--switch-descriptorset=1",
    "--switch-descriptorset=1:2:3",
    "--struct-packing=Block",
    "--struct-packing=:std140",
    "--modify-maximal-reconvergence=yes",
};

TEST_EACH(refuses_a_malformed_argument, COUNT_OF(malformed_flags)) {
    hone_optimizer *optimizer = hone_optimizer_create();
    ck_assert(!hone_optimizer_add_flag(optimizer, malformed_flags[_i]));
    ASSERT_CONTAINS(hone_optimizer_error(optimizer), "it takes");
    hone_optimizer_destroy(optimizer);
}
