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
};

// NULL when out of memory. It stands as failed until told otherwise.
hone_result *result_create(void);

void result_log(hone_result *result, const char *format, ...) __attribute__((format(printf, 2, 3)));
