// A run that starts by fixing specialization constants at a host's bytes.
#pragma once

#include "tools/libhone/optimizer.h"
#include "tools/libhone/result.h"

// `values` may be NULL. Returns NULL when out of memory.
hone_result *run_specialized(const Settings *settings, const uint32_t *words, size_t word_count,
                             const hone_specialization *values);
