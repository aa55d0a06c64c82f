#include "tests/passes/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DERIVED_NAME = 40 };

typedef VECTOR(char) Text;

static void append(Arena *arena, Text *text, const char *part, size_t length) {
    for (size_t i = 0; i < length; i++)
        PUSH(arena, text, part[i]);
}

static const char *finish(Arena *arena, Text *text) {
    PUSH(arena, text, 0);
    return text->items;
}

static size_t token_length(const char *at) {
    if (*at == ';')
        return strcspn(at, "\n");
    if (*at != '"')
        return isspace((unsigned char)*at) ? 1 : strcspn(at, " \t\r\n;");
    size_t length = 1;
    while (at[length] && at[length] != '"')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] != 0);
}

static const char **name_slot(Arena *arena, Names *names, uint32_t id) {
    while (names->count <= id)
        PUSH(arena, names, NULL);
    return &names->items[id];
}

static uint32_t id_named(const Names *names, const char *name) {
    for (uint32_t id = 1; id < names->count; id++)
        if (names->items[id] && !strcmp(names->items[id], name))
            return id;
    return 0;
}

static uint32_t id_at(const char *token) {
    return (uint32_t)strtoul(token + 1, NULL, 10);
}

static uint32_t number_for(Arena *arena, Names *names, const char *name) {
    uint32_t id = id_named(names, name);
    if (!id) {
        id = names->count ? names->count : 1;
        *name_slot(arena, names, id) = name;
    }
    return id;
}

const char *number_names(Arena *arena, const char *assembly, bool keep_numbers, Names *names) {
    Text text = {0};
    for (const char *at = assembly; *at; at += token_length(at)) {
        size_t length = token_length(at);
        if (*at == '%' && !keep_numbers) {
            const char *name = arena_format(arena, "%.*s", (int)length - 1, at + 1);
            const char *number = arena_format(arena, "%%%u", number_for(arena, names, name));
            append(arena, &text, number, strlen(number));
        } else if (*at != ';') {
            append(arena, &text, at, length);
        }
    }
    return finish(arena, &text);
}

// "OpTypePointer Function %7" gives pointer_Function_float, and "OpConstant %3 2" gives int_2.
static const char *derive_name(Arena *arena, Names *names, const char *at) {
    const char *prefix = !strncmp(at, "OpType", 6) ? "OpType" : "OpConstant";
    if (strncmp(at, prefix, strlen(prefix)) != 0)
        return NULL;
    Text text = {0};
    for (at += strlen(prefix); *at && *at != '\n'; at += token_length(at)) {
        const char *part = *at == '%' ? *name_slot(arena, names, id_at(at)) : at;
        if (!part)
            return NULL;
        if (*at != ' ' || text.count)
            append(arena, &text, part, part == at ? token_length(at) : strlen(part));
    }
    if (text.count > MAX_DERIVED_NAME || !text.count)
        return NULL;
    text.items[0] = (char)tolower(text.items[0]);
    for (char *c = text.items; c != text.items + text.count; c++)
        *c = *c == '-' ? 'n' : isalnum((unsigned char)*c) ? *c : '_';
    return finish(arena, &text);
}

static void name_new_ids(Arena *arena, const char *assembly, Names *names) {
    uint32_t serial = 0;
    for (const char *at = assembly; *at; at += token_length(at)) {
        const char *after = at + token_length(at);
        if (*at != '%' || strncmp(after, " = ", 3) != 0 || *name_slot(arena, names, id_at(at)))
            continue;
        const char *name = derive_name(arena, names, after + 3);
        while (!name || id_named(names, name))
            name = arena_format(arena, "new_%u", ++serial);
        *name_slot(arena, names, id_at(at)) = name;
    }
}

const char *restore_names(Arena *arena, const char *assembly, Names *names) {
    name_new_ids(arena, assembly, names);
    Text text = {0};
    for (const char *at = assembly; *at; at += token_length(at)) {
        const char *name = *at == '%' ? *name_slot(arena, names, id_at(at)) : NULL;
        const char *part = name ? arena_format(arena, "%%%s", name) : at;
        append(arena, &text, part, name ? strlen(part) : token_length(at));
    }
    return finish(arena, &text);
}
