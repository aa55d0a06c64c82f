// Keeps users' text as text in each format of report. Names in a module are any bytes, and JSON
// and XML take only well-formed text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

// The length of the character at `text`, which is not ASCII; 0 if it is not one that XML allows.
static inline size_t utf8_character_length(const unsigned char *text) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*text < 0xC0 || *text >= 0xF8)
        return 0;
    size_t length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    uint32_t code = *text & 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    bool is_reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code < least[length] || code > 0x10FFFF || is_reserved ? 0 : length;
}

typedef enum Escape {
    ESCAPE_JSON,
    ESCAPE_XML,
    ESCAPE_GITHUB_MESSAGE,
    ESCAPE_GITHUB_PROPERTY,
} Escape;

enum { ESCAPED_CHARACTER_BYTES = 8 };

// Spells the first character of `text` for a format, and returns what follows it. What is not
// UTF-8, and what the format cannot hold, becomes U+FFFD.
static inline const char *escape_character(const char *text, Escape escape,
                                           char spelled[ESCAPED_CHARACTER_BYTES]) {
    static const struct {
        const char *special, *format;
    } rules[] = {
        [ESCAPE_JSON] = {"\"\\", "\\u%04x"},
        [ESCAPE_XML] = {"<>&\"'\t\r\n", "&#%d;"},
        [ESCAPE_GITHUB_MESSAGE] = {"%\r\n", "%%%02X"},
        [ESCAPE_GITHUB_PROPERTY] = {"%\r\n:,", "%%%02X"},
    };
    unsigned char first = (unsigned char)*text;
    int length = first < 0x80 ? 1 : (int)utf8_character_length((const unsigned char *)text);
    if (strchr(rules[escape].special, first) || (first < ' ' && escape == ESCAPE_JSON))
        snprintf(spelled, ESCAPED_CHARACTER_BYTES, rules[escape].format, first);
    else if (!length || (first < ' ' && first != '\t'))
        snprintf(spelled, ESCAPED_CHARACTER_BYTES, REPLACEMENT_CHARACTER);
    else
        snprintf(spelled, ESCAPED_CHARACTER_BYTES, "%.*s", length, text);
    return text + (length ? length : 1);
}
