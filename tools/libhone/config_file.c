// -Oconfig=FILE: flags between white space. `#` starts a comment, and quotes keep spaces in a word.
#include "ir/base/ascii.h"
#include "tools/libhone/flags.h"
#include "tools/libhone/text.h"

enum { MAX_CONFIG_BYTES = 1 << 20 };

typedef struct ConfigWords {
    VECTOR(const char *) words;
    VECTOR(uint32_t) lines;
} ConfigWords;

static const char *read_config(const FlagParser *parser, const char *path) {
    char *text = arena_alloc_uninitialized(&parser->context->scratch, MAX_CONFIG_BYTES + 1);
    size_t size = MAX_CONFIG_BYTES + 1;
    int error = read_start_of_file(path, text, &size);
    if (error)
        flag_fail(parser, "%s: cannot read: %s", path, strerror(error));
    if (size > MAX_CONFIG_BYTES)
        flag_fail(parser, "%s: a file of flags may have at most %d bytes", path, MAX_CONFIG_BYTES);
    if (memchr(text, 0, size))
        flag_fail(parser, "%s: not a UTF-8 text file", path);
    text[size] = 0;
    return skip_byte_order_mark(text);
}

// Copies the word at `text` to `*out` without its quotes, and returns what follows it.
static const char *take_word(const FlagParser *parser, const char *text, char **out) {
    bool quoted = false;
    for (; *text && *text != '\n' && (quoted || !is_white_space(*text)); text++) {
        if (*text == '"')
            quoted = !quoted;
        else
            *(*out)++ = *text;
    }
    if (quoted)
        flag_fail(parser, "a quote is not closed");
    *(*out)++ = 0;
    return text;
}

static ConfigWords split(FlagParser *parser, const char *text) {
    Arena *scratch = &parser->context->scratch;
    ConfigWords config = {0};
    char *out = arena_alloc_uninitialized(scratch, strlen(text) + 1);
    while (*text) {
        if (*text == '#') {
            text += strcspn(text, "\r\n");
        } else if (is_white_space(*text)) {
            parser->config_line += *text++ == '\n';
        } else {
            PUSH(scratch, &config.words, out);
            PUSH(scratch, &config.lines, parser->config_line);
            text = take_word(parser, text, &out);
        }
    }
    return config;
}

void parse_config_file(FlagParser *parser, const char *path) {
    if (parser->config_file)
        flag_fail(parser, "-Oconfig cannot be used within a file of flags");
    ArenaMark mark = arena_mark(&parser->context->scratch);
    const char *text = read_config(parser, path);
    FlagParser inner = {parser->context, parser->settings, path, 1};
    ConfigWords config = split(&inner, text);
    for (size_t i = 0; i < config.words.count;) {
        inner.config_line = config.lines.items[i];
        i += parse_flag(&inner, config.words.items + i, config.words.count - i);
    }
    arena_release(&parser->context->scratch, mark);
}
