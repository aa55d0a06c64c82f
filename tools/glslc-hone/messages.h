// Warnings and errors as glslc prints them, with their count at the end.
#pragma once

#include "tools/glslang-hone/request.h"

void print_glslang_message(const Request *request, const char *line);
void print_optimizer_messages(const Request *request, const hone_result *result);
void print_message_count(void);
