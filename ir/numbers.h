// Numbers in the arguments of flags.
#pragma once

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

// Reads a decimal number that `end` follows, and returns the text after both. NULL if either is
// missing, or if `text` is, so that calls can nest.
static inline const char *read_number(const char *text, char end, uint32_t *value) {
    if (!text || !isdigit((unsigned char)*text))
        return NULL;
    char *rest = NULL;
    unsigned long long number = strtoull(text, &rest, 10);
    *value = (uint32_t)number;
    return *rest == end && number <= UINT32_MAX ? rest + 1 : NULL;
}
