// hone_optimizer_run_pipeline as a host program meets it. tests/stages/ has what it does to
// modules.
#include "tests/unit/unit.h"

#define STAGE(model, modes)                                                                        \
    "OpCapability Shader\n"                                                                        \
    "OpMemoryModel Logical GLSL450\n"                                                              \
    "OpEntryPoint " model " %main \"main\"\n" modes "%void = OpTypeVoid\n"                         \
    "%fn = OpTypeFunction %void\n"                                                                 \
    "%main = OpFunction %void None %fn\n"                                                          \
    "%entry = OpLabel\n"                                                                           \
    "OpReturn\n"                                                                                   \
    "OpFunctionEnd\n"

static const char vertex[] = STAGE("Vertex", "");
static const char fragment[] = STAGE("Fragment", "OpExecutionMode %main OriginUpperLeft\n");

static hone_result *run_pipeline(const hone_input *inputs, size_t count) {
    hone_optimizer *optimizer = optimizer_with("-O --reflect");
    hone_result *result = hone_optimizer_run_pipeline(optimizer, inputs, count);
    hone_optimizer_destroy(optimizer);
    return result;
}

TEST(each_module_has_a_result_and_the_whole_has_the_layout) {
    hone_result *result =
        run_pipeline((hone_input[]){{fragment, strlen(fragment)}, {vertex, strlen(vertex)}}, 2);
    ck_assert_int_eq(hone_result_status(result), HONE_STATUS_OK);
    ASSERT_CONTAINS(hone_result_text(result, HONE_TEXT_REFLECTION), "\"layout\"");
    const hone_result *second = hone_result_module(result, 1);
    ck_assert_ptr_nonnull(hone_result_words(second, NULL));
    ASSERT_CONTAINS(hone_result_text(second, HONE_TEXT_REFLECTION), "\"vertex\"");
    ck_assert_ptr_null(hone_result_module(result, 2));
    hone_result_destroy(result);
}

TEST(modules_fail_together) {
    hone_result *result = run_pipeline((hone_input[]){{vertex, strlen(vertex)}, {NULL, 8}}, 2);
    ASSERT_CONTAINS(first_message(result, HONE_SEVERITY_ERROR), "module 1: ");
    ck_assert_ptr_null(hone_result_words(hone_result_module(result, 0), NULL));
    ck_assert_ptr_null(hone_result_text(result, HONE_TEXT_REFLECTION));
    hone_result_destroy(result);
}

TEST(no_module_is_no_pipeline) {
    hone_result *result = run_pipeline(NULL, 2);
    ASSERT_CONTAINS(first_message(result, HONE_SEVERITY_ERROR), "at least one module");
    hone_result_destroy(result);
    ck_assert_ptr_null(hone_result_module(hone_optimizer_run_pipeline(NULL, NULL, 0), 0));
}
