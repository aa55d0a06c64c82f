// One file's way through the optimizer.
#pragma once

#include "tools/common/program.h"

typedef struct Outcome {
    const char *name;    // of the input, for messages
    hone_result *result; // NULL if it could not be read
    size_t input_bytes, output_bytes;
    Finding *findings; // the library's, and then any failure to read or write
    size_t finding_count;
    char *own_message;
    bool failed, is_undecided; // at most one

} Outcome;

static inline bool outcome_passed(const Outcome *outcome) {
    return !outcome->failed && !outcome->is_undecided;
}

Outcome process_file(const hone_optimizer *optimizer, const char *path);
// Writes the reflection, if it has a path, and then the module, unless the file has failed. A
// failure to write becomes a finding.
void outcome_write(Outcome *outcome, const char *path, const char *reflection_path,
                   bool make_folders);
// The result's log, and then the findings.
void outcome_print(FILE *stream, const Outcome *outcome);
void outcome_destroy(Outcome *outcome);
