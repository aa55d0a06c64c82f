// Writes indented JSON into an arena. Each `key` is NULL within an array.
#pragma once

#include "ir/base/vector.h"

#include <stdbool.h>

typedef struct Json {
    Arena *arena;
    VECTOR(char) text;
    uint32_t depth;
    bool is_empty; // the innermost object or array, so far
} Json;

// The bracket is one of [ and {, then one of ] and }.
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

// NULL gives null. Bytes that are not UTF-8 become U+FFFD.
void json_string(Json *json, const char *key, const char *text);
void json_number(Json *json, const char *key, uint64_t number);
void json_bool(Json *json, const char *key, bool value);
// `token` is JSON already.
void json_token(Json *json, const char *key, const char *token);

const char *json_finish(Json *json);
