// Runs the text cases that are named, or with --update rewrites the expectations of those that
// fail.
#include "tests/passes/case.h"
#include "tools/common/files.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 60 };

static char **paths;
static bool updating;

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

int main(int argc, char **argv) {
    updating = argc > 1 && !strcmp(argv[1], "--update");
    paths = argv + 1 + updating;
    int count = argc - 1 - updating;
    Suite *suite = suite_create("text cases");
    for (int i = 0; i < count; i++) {
        TCase *test_case = tcase_create(paths[i]); // so that a crash names the file
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        tcase_add_loop_test(test_case, text_case, i, i + 1);
        suite_add_tcase(suite, test_case);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = count && !srunner_ntests_failed(runner);
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
