#include "tools/libhone/json.h"

#include "tools/common/escape.h"

// Appends `count` bytes, which the caller fills.
static inline char *extend(Json *json, size_t count) {
    while (json->text.capacity - json->text.count < count)
        json->text.items = vector_grow(json->arena, json->text.items, &json->text.capacity, 1);
    json->text.count += (uint32_t)count;
    return json->text.items + json->text.count - count;
}

// Most pieces are too short to repay a call of memcpy.
static inline void put_bytes(Json *json, const char *bytes, size_t count) {
    for (char *out = extend(json, count); count--;)
        *out++ = *bytes++;
}

static inline void put(Json *json, const char *text) {
    put_bytes(json, text, strlen(text));
}

static size_t plain_length(const char *text) {
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    return (size_t)(end - text);
}

static void put_quoted(Json *json, const char *text) {
    put(json, "\"");
    for (char spelled[ESCAPED_CHARACTER_BYTES];; put(json, spelled)) {
        size_t length = plain_length(text);
        put_bytes(json, text, length);
        if (!text[length])
            break;
        text = escape_character(text + length, ESCAPE_JSON, spelled);
    }
    put(json, "\"");
}

static void start_line(Json *json) {
    size_t indent = 2 * (size_t)json->depth;
    char *line = extend(json, 1 + indent);
    *line = '\n';
    memset(line + 1, ' ', indent);
}

static void start_value(Json *json, const char *key) {
    if (json->depth) {
        put(json, json->is_empty ? "" : ",");
        start_line(json);
    }
    json->is_empty = false;
    if (key) {
        put_quoted(json, key);
        put(json, ": ");
    }
}

void json_open(Json *json, const char *key, char bracket) {
    start_value(json, key);
    put_bytes(json, &bracket, 1);
    json->depth++;
    json->is_empty = true;
}

void json_close(Json *json, char bracket) {
    json->depth--;
    if (!json->is_empty)
        start_line(json);
    put_bytes(json, &bracket, 1);
    json->is_empty = false;
}

void json_token(Json *json, const char *key, const char *token) {
    start_value(json, key);
    put(json, token);
}

void json_string(Json *json, const char *key, const char *text) {
    json_token(json, key, text ? "" : "null");
    if (text)
        put_quoted(json, text);
}

void json_number(Json *json, const char *key, uint64_t number) {
    char digits[sizeof "18446744073709551615"] = {0};
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    json_token(json, key, first);
}

void json_bool(Json *json, const char *key, bool value) {
    json_token(json, key, value ? "true" : "false");
}

const char *json_finish(Json *json) {
    put_bytes(json, "\n", sizeof "\n");
    return json->text.items;
}
