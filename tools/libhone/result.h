// What a run hands back. All of it lives in the run's context.
#pragma once

#include "ir/binary/writer.h"
#include "tools/libhone/hone.h"

typedef VECTOR(char) TextBuffer;

struct hone_result {
    Context context;
    hone_status status;
    Binary output;
    TextBuffer log;
    const char *assembly, *reflection;
    hone_result **modules; // of a pipeline; each has a context of its own
    uint32_t module_count;
};

// NULL when out of memory. It stands as failed until told otherwise.
hone_result *result_create(void);
// Fails the context when out of memory.
void result_add_modules(hone_result *result, uint32_t count);

void result_log(hone_result *result, const char *format, ...) PRINTF_LIKE(2, 3);
