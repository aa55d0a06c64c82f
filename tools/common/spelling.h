// Finds the known word that is nearest to a mistyped one.
#pragma once

#include "ir/base/ascii.h"

#include <stdint.h>
#include <string.h>

enum { SPELLING_MAX_LENGTH = 64 }; // the rest of a longer word is not looked at

typedef struct Suggestion {
    const char *typed, *best;
    size_t distance; // edits between them
} Suggestion;

static inline size_t edit_distance(const char *a, const char *b) {
    size_t a_length = length_up_to(a, SPELLING_MAX_LENGTH),
           b_length = length_up_to(b, SPELLING_MAX_LENGTH);
    size_t row[SPELLING_MAX_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (a[i - 1] != b[j - 1]);
            size_t skipped = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replaced < skipped ? replaced : skipped;
        }
    }
    return row[b_length];
}

static inline Suggestion suggestion_for(const char *typed) {
    return (Suggestion){typed, "", SIZE_MAX};
}

static inline void suggestion_consider(Suggestion *suggestion, const char *known) {
    size_t distance = edit_distance(suggestion->typed, known);
    // A word that was cut short is near, however much of it is missing.
    size_t length = strlen(suggestion->typed);
    if (distance > 2 && length > 4 && !strncmp(suggestion->typed, known, length))
        distance = 2;
    if (distance < suggestion->distance) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
