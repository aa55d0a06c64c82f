// One file's way through the optimizer.
#pragma once

#include "tools/common/files.h"
#include "tools/common/program.h"

typedef struct Outcome {
    const char *name;          // of the input, for messages
    const hone_result *result; // NULL if it could not be read
    hone_result *own_result;   // the same, unless that belongs to a pipeline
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
// The two halves of that. The bytes are the caller's to free.
Outcome outcome_read(const char *path, Bytes *bytes);
void outcome_take(Outcome *outcome, const hone_result *result);
// Takes the message over. It may come once.
void outcome_fail(Outcome *outcome, char *message);
// Writes a file, unless the outcome has failed. A failure to write becomes a finding.
void outcome_save(Outcome *outcome, const char *path, const void *data, size_t size,
                  bool make_folders);
// Writes the reflection, if it has a path, and then the module, unless the file has failed. A
// failure to write becomes a finding.
void outcome_write(Outcome *outcome, const char *path, const char *reflection_path,
                   bool make_folders);
// The result's log, and then the findings.
void outcome_print(FILE *stream, const Outcome *outcome);
void outcome_destroy(Outcome *outcome);

// What a report needs of an outcome, in one block that is the caller's to free. It has no result,
// and so holds none of a run's memory.
Outcome *outcome_summary(const Outcome *outcome);
