// The formats in which a batch reports on its files.
#pragma once

#include "tools/spirv-hone/outcome.h"

typedef struct Totals {
    size_t files, failed, undecided;
    size_t input_bytes, output_bytes; // of those that passed
    double seconds;
} Totals;

typedef struct Format {
    const char *name;
    void (*head)(FILE *stream, const Totals *totals); // may be NULL; needs all the files done first
    void (*entry)(FILE *stream, const Outcome *outcome, bool is_first);
    void (*tail)(FILE *stream, const Totals *totals);
} Format;

// NULL if there is none.
const Format *format_named(const char *name);
