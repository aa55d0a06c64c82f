#include "tools/libhone/json.h"

#include "tools/common/escape.h"

#include <inttypes.h>

static void put_bytes(Json *json, const char *bytes, size_t count) {
    for (size_t at = 0; at < count; at++)
        PUSH(json->arena, &json->text, bytes[at]);
}

static void put(Json *json, const char *text) {
    put_bytes(json, text, strlen(text));
}

static void put_quoted(Json *json, const char *text) {
    put(json, "\"");
    for (char spelled[ESCAPED_CHARACTER_BYTES]; *text; put(json, spelled))
        text = escape_character(text, ESCAPE_JSON, spelled);
    put(json, "\"");
}

static void start_line(Json *json) {
    put(json, "\n");
    for (uint32_t level = 0; level < json->depth; level++)
        put(json, "  ");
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
    json_token(json, key, arena_format(json->arena, "%" PRIu64, number));
}

void json_bool(Json *json, const char *key, bool value) {
    json_token(json, key, value ? "true" : "false");
}

const char *json_finish(Json *json) {
    put_bytes(json, "\n", sizeof "\n");
    return json->text.items;
}
