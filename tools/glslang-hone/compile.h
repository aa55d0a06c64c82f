// glslang's part of the work, with its own optimizer off.
#pragma once

#include "tools/glslang-hone/source.h"

Preprocessor preprocess;
// The same, but it prints the errors and then returns NULL.
char *preprocess_or_report(const Request *request, const char *text);

// Prints glslang's warnings and errors. Returns the module, for the caller to free, or NULL.
uint32_t *compile(const Request *request, const Source *source, size_t *word_count);
