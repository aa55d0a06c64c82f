#include "tools/spirv-hone/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const char replacement_character[] = "\xEF\xBF\xBD";

// The length of the character at `text`, which is not ASCII; 0 if it is not one that XML allows.
static size_t character_length(const unsigned char *text) {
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

static void print_ascii(FILE *stream, char c, Escape escape) {
    static const struct {
        const char *special, *format;
    } rules[] = {
        [ESCAPE_JSON] = {"\"\\", "\\u%04x"},
        [ESCAPE_XML] = {"<>&\"'\t\r\n", "&#%d;"},
        [ESCAPE_GITHUB_MESSAGE] = {"%\r\n", "%%%02X"},
        [ESCAPE_GITHUB_PROPERTY] = {"%\r\n:,", "%%%02X"},
    };
    bool is_control = c < ' ';
    if (strchr(rules[escape].special, c) || (is_control && escape == ESCAPE_JSON))
        fprintf(stream, rules[escape].format, c);
    else if (is_control && c != '\t')
        fputs(replacement_character, stream);
    else
        fputc(c, stream);
}

void print_escaped(FILE *stream, const char *text, Escape escape) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = *at < 0x80 ? 1 : character_length(at);
        if (length == 1)
            print_ascii(stream, (char)*at, escape);
        else if (length)
            fwrite(at, 1, length, stream);
        else
            fputs(replacement_character, stream);
        at += length ? length : 1;
    }
}
