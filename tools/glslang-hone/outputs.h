// What glslang-hone and glslc-hone both print and check.
#pragma once

#include "tools/common/program.h"

void print_version(const char *program);
void print_for_make(FILE *stream, const char *path);
// Prints an error if it does.
bool overwrites(const char *output, const char *const *inputs, size_t count);
