// How the two validators are combined.
#include "tests/unit/unit.h"

#include "tools/libhone/spirv_tools/release.h"
#include "tools/libhone/validation.h"

#define LIBRARY_OF(types)                                                                          \
    "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n" types

static const char valid[] = LIBRARY_OF("%int = OpTypeInt 32 0\n");
static const char invalid[] = LIBRARY_OF("%long = OpTypeInt 64 0\n");
static const char rare[] = "OpCapability Shader\nOpCapability Linkage\n"
                           "OpExtension \"SPV_INTEL_fpga_reg\"\nOpMemoryModel Logical GLSL450\n";

TEST(only_a_native_check_is_undecided) {
    hone_result *check = run_on_text("--check --validator=native", rare);
    ck_assert_int_eq(hone_result_status(check), HONE_STATUS_UNDECIDED);
    ck_assert_ptr_null(hone_result_words(check, NULL));
    ck_assert_ptr_null(first_message(check, HONE_SEVERITY_ERROR));
    hone_result *run = run_on_text("--validator=native", rare);
    ck_assert_int_eq(hone_result_status(run), HONE_STATUS_OK);
    ASSERT_CONTAINS(first_message(run, HONE_SEVERITY_WARNING), "not fully validated");
    hone_result_destroy(check);
    hone_result_destroy(run);
}

// Our validator cannot be made to err, so the judgement is that of the other module.
typedef struct Mistake {
    const char *flags, *text, *judged_text;
    const char *error; // NULL if the module passes
} Mistake;

static const Mistake mistakes[] = {
    {"--validator=both", invalid, valid, "a fault in spirv-hone: its validator accepts"},
    {"--validator=both", valid, invalid, "a fault in spirv-hone: its validator refuses"},
    {"--validator=auto", valid, invalid, NULL},
    {"--validator=auto", invalid, valid, NULL},
    {"--validator=spirv-tools", invalid, valid, "refused"},
    {"--validator=native", valid, invalid, "refused"},
};

typedef struct Trial {
    Run run;
    const Mistake *mistake;
} Trial;

static void weigh_mistake(void *argument) {
    Trial *trial = argument;
    Run *run = &trial->run;
    const ValidatorRules *rules = &run->input_rules;
    Binary judged = assemble_text(run->context, trial->mistake->judged_text);
    Judgement judgement = judge_words(run->context, rules, judged.words, judged.word_count);
    run->input = assemble_text(run->context, trial->mistake->text);
    if (!final_verdict(run, rules, run->input, weigh_judgement(run, rules, run->input, &judgement)))
        context_fail(run->context, "refused");
}

TEST_EACH(each_choice_says_who_has_the_last_word, COUNT_OF(mistakes)) {
    hone_optimizer *optimizer = optimizer_with(mistakes[_i].flags);
    hone_result *result = result_create();
    Trial trial = {run_create(&optimizer->settings, result), &mistakes[_i]};
    ck_assert_int_eq(context_try(&result->context, weigh_mistake, &trial), !mistakes[_i].error);
    if (mistakes[_i].error)
        ASSERT_CONTAINS(first_message(result, HONE_SEVERITY_ERROR), mistakes[_i].error);
    hone_result_destroy(result);
    hone_optimizer_destroy(optimizer);
}

TEST(releases_are_ordered_by_their_numbers) {
    ck_assert(is_later_release("2026.10", "2026.4"));
    ck_assert(is_later_release("v2027.1-dev", "2026.4"));
    ck_assert(!is_later_release("v2026.4", "2026.4"));
    ck_assert(!is_later_release("2025.5", "2026.4"));
    ck_assert(!is_later_release("none", "2026.4"));
}
