// Keeps the names of files and variables as text, in each format of report.
#pragma once

#include <stdio.h>

typedef enum Escape {
    ESCAPE_JSON,
    ESCAPE_XML,
    ESCAPE_GITHUB_MESSAGE,
    ESCAPE_GITHUB_PROPERTY,
} Escape;

// What is not UTF-8, and what the format cannot hold, becomes U+FFFD.
void print_escaped(FILE *stream, const char *text, Escape escape);
