// Runs the text cases that are named, or with --update rewrites the expectations of those that
// fail. With --every-rule, the cases together must fire each rule of the simplifier.
#include "passes/optimize/simplify/rules.h"
#include "tests/passes/case.h"
#include "tools/common/files.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { TIMEOUT_SECONDS = 60 };

static char **paths;
static bool updating;
// Shared with the process of each case.
static bool *rules_fired;

typedef struct Trial {
    Context context;
    const char *path;
    Bytes text;
} Trial;

static void fail_at_first_difference(Trial *trial, const char *expected, const char *actual) {
    size_t line = 0;
    for (size_t i = 0; expected[i] && expected[i] == actual[i]; i++)
        if (expected[i] == '\n')
            line = i + 1;
    context_fail(&trial->context, "\n  expected: %.*s\n  actual:   %.*s",
                 (int)strcspn(expected + line, "\n"), expected + line,
                 (int)strcspn(actual + line, "\n"), actual + line);
}

static void try_case(void *argument) {
    Trial *trial = argument;
    CaseOutcome outcome = run_case(&trial->context, trial->text.data);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        rules_fired[rule] |= outcome.effort.rules_fired[rule];
    if (outcome.passed)
        return;
    if (!updating)
        fail_at_first_difference(trial, outcome.expected, outcome.actual);
    const char *text = case_updated(&trial->context, &outcome);
    if (write_file(trial->path, text, strlen(text)))
        context_fail(&trial->context, "cannot write it");
    printf("updated %s\n", trial->path);
}

START_TEST(text_case) {
    Trial trial = {.path = paths[_i]};
    ck_assert_msg(!read_file(trial.path, &trial.text), "cannot read %s", trial.path);
    context_init(&trial.context);
    if (!context_try(&trial.context, try_case, &trial))
        ck_abort_msg("%s: %.1500s", trial.path, trial.context.last_diagnostic->message);
    context_destroy(&trial.context);
    free(trial.text.data);
}
END_TEST

START_TEST(each_rule_fires_under_its_name) {
    ck_assert_msg(rules_fired[_i] == (_i != RULE_UNNAMED), "%s fires this: %s",
                  rules_fired[_i] ? "a case" : "no case", rule_claim((RuleName)_i));
}
END_TEST

int main(int argc, char **argv) {
    updating = argc > 1 && !strcmp(argv[1], "--update");
    bool wants_every_rule = argc > 1 && !strcmp(argv[1], "--every-rule");
    paths = argv + 1 + (updating || wants_every_rule);
    int count = (int)(argv + argc - paths);
    rules_fired = mmap(NULL, RULE_COUNT, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (rules_fired == MAP_FAILED)
        return EXIT_FAILURE;
    Suite *suite = suite_create("text cases");
    for (int i = 0; i < count; i++) {
        TCase *test_case = tcase_create(paths[i]); // so that a crash names the file
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        tcase_add_loop_test(test_case, text_case, i, i + 1);
        suite_add_tcase(suite, test_case);
    }
    if (wants_every_rule) {
        TCase *rules = tcase_create("rules");
        tcase_add_loop_test(rules, each_rule_fires_under_its_name, 0, RULE_COUNT);
        suite_add_tcase(suite, rules);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = count && !srunner_ntests_failed(runner);
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
