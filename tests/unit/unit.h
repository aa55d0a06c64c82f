// Every tests/unit/*.c goes into one libcheck program. Each file is a suite, named after it.
#pragma once

#include "ir/binary/writer.h"

#include <check.h>
#include <hone.h>

void register_test(const char *file, const TTest *test, int count);

// TEST_EACH runs its body with `_i` from 0 to count - 1. Neither needs END_TEST or a list.
#define TEST_EACH(name, count)                                                                     \
    static const TTest *name;                                                                      \
    __attribute__((constructor)) static void register_##name(void) {                               \
        register_test(__FILE__, name, (int)(count));                                               \
    }                                                                                              \
    START_TEST(name)
#define TEST(name) TEST_EACH(name, 1)

#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg((text) && strstr(text, part), "'%s' is not in: %.1500s", part,                   \
                  (text) ? (text) : "(null)")

// Each fails the test if it cannot do its work. What they return lives in the context.
Binary assemble_text(Context *context, const char *assembly);
// Assembled, read and verified. Anything that can fail the context later needs a context_try.
Module *module_from_text(Context *context, const char *assembly);

// `flags` are parted by spaces. Both are the caller's to destroy.
hone_optimizer *optimizer_with(const char *flags);
hone_result *run_on_text(const char *flags, const char *text);

// NULL if there is none of that severity.
const char *first_message(const hone_result *result, hone_severity severity);
