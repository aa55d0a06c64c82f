// Stands for <ctype.h>, whose answers follow the host program's locale.
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool is_white_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char lower_case(char c) {
    return is_capital(c) ? (char)(c - 'A' + 'a') : c;
}

// POSIX's strnlen.
static inline size_t length_up_to(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}
