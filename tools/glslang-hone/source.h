// A shader's text with its #include lines resolved.
//
// glslang 12's C interface has no way to say where includes are found, so they are pasted in here.
// Only the preprocessor knows which of them count. It is asked, with a marker in place of each, and
// asked again with those pasted, until the answer stops changing. Each round settles at least the
// first one that was still open.
#pragma once

#include "tools/glslang-hone/request.h"

typedef struct Source {
    char *text;      // whole, with #line directives round each include
    char *main_text; // of the main file alone
    char **paths;    // of the files that were used, each once, the main one first
    size_t path_count;
} Source;

// Returns the preprocessor's output, errors or not, for the caller to free.
typedef char *Preprocessor(const Request *request, const char *text);

// Prints an error and returns false if a file cannot be read.
bool load_source(Source *source, const Request *request, Preprocessor *preprocess);
void source_destroy(Source *source);

void write_line_directive(FILE *stream, unsigned line, const char *path);
