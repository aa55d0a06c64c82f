#include "tests/fuzz/trial.h"

#include "tests/fuzz/mutate.h"

#include <stdio.h>

static const char *const options[] = {"--preserve-bindings", "--preserve-interface",
                                      "--preserve-spec-constants", "--fast-math", "--verify"};

// Each pass that needs an argument takes at least one of these.
static const char *const arguments[] = {
    "0:1",    "1:0",   "0:2,1:3,2:1", "0:true", "1:-1",         "2:0.5",        "add",
    "remove", "1",     "2",           "100",    "Block:std140", "Block:scalar", "Block:hlslCbuffer",
    "webgpu", "metal", "hlsl",        "glsl",   "main"};

void spell_flag(const PassRow *row, uint64_t *random, char *text, size_t size) {
    (void)snprintf(text, size, "%s", row->flag);
    if (row->argument_use == ARGUMENT_NONE ||
        (row->argument_use == ARGUMENT_OPTIONAL && random_below(random, 2)))
        return;
    Context context;
    context_init(&context);
    const void *parsed = NULL;
    size_t first = random_below(random, COUNT_OF(arguments));
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        const char *argument = arguments[(first + i) % COUNT_OF(arguments)];
        if (!row->parse((FlagText){argument, &context.arena}, &parsed)) {
            (void)snprintf(text, size, "%s=%s", row->flag, argument);
            break;
        }
    }
    context_destroy(&context);
}

static bool is_allowed(const char *flag) {
    char name[FLAGS_BYTES + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(flag, "="), flag);
    if (catalog_find(name))
        return true;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!strcmp(options[i], flag))
            return true;
    return false;
}

hone_result *run_trial(const uint8_t *data, size_t size, const char *validation) {
    if (size < FLAGS_BYTES)
        return NULL;
    char flags[FLAGS_BYTES + 1] = {0};
    memcpy(flags, data, FLAGS_BYTES);
    hone_optimizer *optimizer = hone_optimizer_create();
    hone_optimizer_add_flag(optimizer, validation);
    bool verifies = strstr(flags, "--verify") != NULL;
    char *rest = NULL;
    for (char *flag = strtok_r(flags, " \n", &rest); flag; flag = strtok_r(NULL, " \n", &rest))
        if (is_allowed(flag))
            hone_optimizer_add_flag(optimizer, flag);
    // One trial reaches the same code as many, and leaves the time for other inputs.
    if (verifies)
        hone_optimizer_add_flag(optimizer, "--verify-trials=1");
    hone_result *result = hone_optimizer_run(optimizer, (const uint32_t *)(data + FLAGS_BYTES),
                                             (size - FLAGS_BYTES) / sizeof(uint32_t));
    hone_optimizer_destroy(optimizer);
    return result;
}

static void draw_flag(uint64_t *random, char *text, size_t size) {
    const CatalogEntry *entry = NULL;
    do
        entry = &catalog[random_below(random, catalog_size)];
    while (!entry->flag || entry->is_alias);
    switch (random_below(random, 8)) {
    case 0: (void)snprintf(text, size, "-O"); break;
    case 1:
        (void)snprintf(text, size, "%s", options[random_below(random, COUNT_OF(options))]);
        break;
    default: spell_flag(entry->row, random, text, size);
    }
}

// Puts a flag before the others or in their place.
static void mutate_flags(char *flags, uint64_t *random) {
    char flag[FLAGS_BYTES];
    draw_flag(random, flag, sizeof flag);
    size_t length = strlen(flag);
    if (random_below(random, 3))
        memset(flags, ' ', FLAGS_BYTES);
    memmove(flags + length + 1, flags, FLAGS_BYTES - length - 1);
    flag[length] = ' ';
    memcpy(flags, flag, length + 1);
    flags[FLAGS_BYTES - 1] = '\n';
}

size_t mutate_trial(uint8_t *data, size_t size, size_t capacity, uint64_t random) {
    if (size < FLAGS_BYTES)
        return size;
    if (!random_below(&random, 5)) {
        mutate_flags((char *)data, &random);
        return size;
    }
    size_t count =
        mutate_module((uint32_t *)(data + FLAGS_BYTES), (size - FLAGS_BYTES) / sizeof(uint32_t),
                      (capacity - FLAGS_BYTES) / sizeof(uint32_t), &random);
    return FLAGS_BYTES + count * sizeof(uint32_t);
}
