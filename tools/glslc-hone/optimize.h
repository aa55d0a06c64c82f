// The optimizer's part of the work.
#pragma once

#include "tools/glslc-hone/command.h"

// Writes the module as the command asks. False after an error, which it has printed.
bool optimize_and_write(FILE *stream, const Command *command, const Request *request,
                        const uint32_t *words, size_t count);
