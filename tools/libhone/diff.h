// The difference between two texts, for --print-changed.
#pragma once

#include "tools/libhone/result.h"

// Logs it as the hunks of a unified diff.
void log_diff(hone_result *result, const char *before, const char *after);
