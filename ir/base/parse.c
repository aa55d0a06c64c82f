#include "ir/base/parse.h"

#include "ir/base/exact.h"

#include <string.h>

static uint32_t digit_value(char c) {
    if (c >= '0' && c <= '9')
        return (uint32_t)(c - '0');
    return (c | ' ') >= 'a' && (c | ' ') <= 'f' ? (uint32_t)((c | ' ') - 'a' + 10) : UINT32_MAX;
}

const char *parse_digits(const char *text, uint32_t base, uint64_t *number) {
    if (!text || digit_value(*text) >= base)
        return NULL;
    for (*number = 0; digit_value(*text) < base; text++) {
        if (*number > (UINT64_MAX - digit_value(*text)) / base)
            return NULL;
        *number = *number * base + digit_value(*text);
    }
    return text;
}

static bool is_hexadecimal(const char *text) {
    return text && text[0] == '0' && (text[1] | ' ') == 'x';
}

const char *parse_u64(const char *text, uint64_t *number) {
    return is_hexadecimal(text) ? parse_digits(text + 2, 16, number)
                                : parse_digits(text, 10, number);
}

const char *parse_u32(const char *text, uint32_t *number) {
    uint64_t wide = 0;
    text = parse_u64(text, &wide);
    *number = (uint32_t)wide;
    return wide <= UINT32_MAX ? text : NULL;
}

const char *parse_word(const char *text, const char *expected) {
    return text && !strncmp(text, expected, strlen(expected)) ? text + strlen(expected) : NULL;
}

bool parse_float(const char *text, bool is_single, double *number) {
    enum { MAX_EXPONENT = 1 << 20 };
    const char *whole = text + (*text == '-' || *text == '+');
    bool is_hex = is_hexadecimal(whole);
    const char *digits = is_hex ? "0123456789abcdefABCDEF" : "0123456789";
    whole += is_hex ? 2 : 0;
    const char *point = whole + strspn(whole, digits);
    const char *fraction = point + (*point == '.');
    int places = (int)strspn(fraction, digits);
    const char *end = fraction + places;
    uint64_t exponent = 0;
    int sign = 1;
    if ((*end | ' ') == (is_hex ? 'p' : 'e')) {
        sign = end[1] == '-' ? -1 : 1;
        end = parse_digits(end + 1 + (end[1] == '-' || end[1] == '+'), 10, &exponent);
    }
    if (!is_end(end) || (point == whole && !places) || end - text > MAX_EXACT_DIGITS ||
        exponent > MAX_EXPONENT)
        return false;
    unsigned char values[MAX_EXACT_DIGITS];
    size_t count = 0;
    for (const char *at = whole; at < fraction + places; at++)
        if (*at != '.')
            values[count++] = (unsigned char)digit_value(*at);
    double magnitude =
        float_from_digits(values, count, is_hex ? 16 : 10,
                          sign * (int)exponent - places * (is_hex ? 4 : 1), is_single);
    *number = *text == '-' ? -magnitude : magnitude;
    return true;
}

static uint32_t bit_of_name(const char *names, const char *name, size_t length) {
    for (uint32_t bit = 1; *names; bit <<= 1) {
        size_t known_length = strcspn(names, ",");
        if (known_length == length && !strncmp(names, name, length))
            return bit;
        names += known_length;
        names += strspn(names, ", ");
    }
    return 0;
}

uint32_t names_to_bits(const char *names, const char *list) {
    for (uint32_t bits = 0;; list++) {
        size_t length = strcspn(list, ",");
        uint32_t bit = bit_of_name(names, list, length);
        if (!bit)
            return 0;
        bits |= bit;
        list += length;
        if (!*list)
            return bits;
    }
}
