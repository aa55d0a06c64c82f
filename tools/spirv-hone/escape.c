#include "tools/spirv-hone/escape.h"

#include "tools/common/utf8.h"

#include <string.h>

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
        fputs(REPLACEMENT_CHARACTER, stream);
    else
        fputc(c, stream);
}

void print_escaped(FILE *stream, const char *text, Escape escape) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = *at < 0x80 ? 1 : utf8_character_length(at);
        if (length == 1)
            print_ascii(stream, (char)*at, escape);
        else if (length)
            fwrite(at, 1, length, stream);
        else
            fputs(REPLACEMENT_CHARACTER, stream);
        at += length ? length : 1;
    }
}
