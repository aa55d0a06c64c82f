// Reads numbers and names from the text of flags, whatever the locale.
//
// Those that return text give what follows, or NULL if it is not there. They take NULL too, so
// that they can be nested.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

const char *parse_digits(const char *text, uint32_t base, uint64_t *number);
// Decimal, or hexadecimal after 0x.
const char *parse_u64(const char *text, uint64_t *number);
const char *parse_u32(const char *text, uint32_t *number);
const char *parse_word(const char *text, const char *expected);

static inline bool is_end(const char *text) {
    return text && !*text;
}

// Whether the whole text is a float as C writes it. It is rounded once, to 32 bits if so asked.
bool parse_float(const char *text, bool is_single, double *number);

// A bit for each name in a user's comma-separated `list`, by its place in `names`, which has a
// comma and a space between them. 0 if any is unknown.
uint32_t names_to_bits(const char *names, const char *list);
