#include "tools/libhone/text.h"

#include "ir/base/ascii.h"
#include "ir/base/limits.h"

enum { DIGITS_IN_BYTE = 2, DIGITS_IN_WORD = 8 };

static const char hex_digits[] = "0123456789abcdefABCDEF";

static size_t line_number(const char *text, const char *place) {
    size_t line = 1;
    for (; text != place; text++)
        line += *text == '\n';
    return line;
}

// Hexadecimal text, as glslangValidator -x, glslc -mfmt=c and xxd write it

static const char *skip_hex_separators(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n,{}");
        if (strncmp(text, "//", 2) != 0)
            return text;
        text += strcspn(text, "\r\n");
    }
}

static size_t hex_prefix_length(const char *text) {
    if ((text[0] == '0' || text[0] == '\\') && lower_case(text[1]) == 'x')
        return 2;
    return lower_case(text[0]) == 'x';
}

static bool looks_like_hex(const char *text) {
    text = skip_hex_separators(text);
    size_t prefix = hex_prefix_length(text);
    text += prefix + (text[prefix] == '0');
    return *text == '7' || *text == '3'; // the magic number, from either end
}

static void append_digit(uint32_t *words, size_t *digit_count, char digit) {
    uint32_t value = is_digit(digit) ? digit - '0' : lower_case(digit) - 'a' + 10;
    uint32_t *word = &words[(*digit_count)++ / DIGITS_IN_WORD];
    *word = *word << 4 | value;
}

// Digits fill words from the top, so a list of bytes gives a module in the other byte order.
static Binary decode_hex(Context *context, const char *text) {
    uint32_t *words = NEW_ARRAY(&context->arena, uint32_t, strlen(text) / 2 + 1);
    size_t digit_count = 0, width = 0;
    for (const char *at = skip_hex_separators(text); *at; at = skip_hex_separators(at)) {
        size_t prefix = hex_prefix_length(at), length = strspn(at + prefix, hex_digits);
        if (!width)
            width = length <= DIGITS_IN_BYTE ? DIGITS_IN_BYTE : DIGITS_IN_WORD;
        if (!length || (prefix && length > width))
            context_fail(context, "line %zu: expected a hexadecimal %s", line_number(text, at),
                         width == DIGITS_IN_BYTE ? "byte" : "word");
        for (size_t padded = length; prefix && padded < width; padded++)
            append_digit(words, &digit_count, '0');
        for (at += prefix; length--; at++)
            append_digit(words, &digit_count, *at);
    }
    if (digit_count % DIGITS_IN_WORD)
        context_fail(context, "truncated: the hexadecimal text ends in the middle of a word");
    return (Binary){words, digit_count / DIGITS_IN_WORD};
}

// Assembly

// Skips the comments at the head of assembly. `version` gets the one that they state, if any.
static const char *skip_assembly_header(const char *text, uint32_t *version) {
    static const char label[] = "; Version: 1.";
    for (;; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\r\n");
        if (*text != ';')
            return text;
        if (!strncmp(text, label, strlen(label)) && is_digit(text[strlen(label)]))
            *version = SPIRV_VERSION(1, text[strlen(label)] - '0');
    }
}

static Binary decode_text(Context *context, const char *environment, const char *text) {
    if (looks_like_hex(text))
        return decode_hex(context, text);
    uint32_t version = 0;
    const char *first = skip_assembly_header(text, &version);
    if (*first != '%' && strncmp(first, "Op", 2) != 0) {
        bool is_source = strstr(text, "#version") || strstr(text, "main(");
        context_fail(context, "line %zu: %s", line_number(text, first),
                     is_source ? "this is shader source, not SPIR-V; compile it first, with "
                                 "glslang-hone for instance"
                               : "this text is neither SPIR-V assembly nor hexadecimal words");
    }
    Binary binary = assemble(context, environment, text);
    if (version)
        binary.words[HEADER_VERSION] = version;
    return binary;
}

static bool has_magic_number(const void *bytes, size_t size) {
    return size >= 4 &&
           (!memcmp(bytes, "\x03\x02\x23\x07", 4) || !memcmp(bytes, "\x07\x23\x02\x03", 4));
}

Binary decode_file(Context *context, const char *environment, const void *bytes, size_t size) {
    if (!size)
        context_fail(context, "the input is empty");
    if (size > MAX_MODULE_BYTES)
        context_fail(context, "the input is larger than the limit of %d MiB",
                     MAX_MODULE_BYTES >> 20);
    if (has_magic_number(bytes, size)) {
        if (size % 4)
            context_fail(context, "byte %zu: truncated in the middle of a word", size);
        return (Binary){arena_copy(&context->arena, bytes, size), size / 4};
    }
    if (memchr(bytes, 0, size))
        context_fail(context,
                     "byte 0: not SPIR-V: it lacks the magic number, and is not UTF-8 text");
    const char *text = arena_format(&context->arena, "%.*s", (int)size, (const char *)bytes);
    return decode_text(context, environment, skip_byte_order_mark(text));
}
