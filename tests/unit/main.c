#include "tests/unit/unit.h"

#include <stdlib.h>

enum { TIMEOUT_SECONDS = 120 };

// Constructors run file by file, so a suite's tests come together.
static SRunner *runner;
static TCase *current_case;
static const char *current_file = "";

void register_test(const char *file, const TTest *test, int count) {
    if (!runner)
        runner = srunner_create(NULL);
    if (strcmp(file, current_file) != 0) {
        current_file = file;
        const char *name = strrchr(file, '/') + 1;
        Suite *suite = suite_create(name);
        current_case = tcase_create(name);
        tcase_set_timeout(current_case, TIMEOUT_SECONDS);
        suite_add_tcase(suite, current_case);
        srunner_add_suite(runner, suite);
    }
    tcase_add_loop_test(current_case, test, 0, count);
}

int main(void) {
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) && !srunner_ntests_failed(runner);
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
