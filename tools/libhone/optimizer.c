#include "tools/libhone/optimizer.h"

#include "ir/base/limits.h"
#include "tools/libhone/flags.h"

#include <stdlib.h>

const char *hone_version(void) {
    return HONE_VERSION;
}

const char *hone_headers_version(void) {
    return HEADERS_VERSION;
}

hone_optimizer *hone_optimizer_create(void) {
    hone_optimizer *optimizer = malloc(sizeof *optimizer);
    if (!optimizer)
        return NULL;
    context_init(&optimizer->context);
    optimizer->error = NULL;
    optimizer->settings = (Settings){
        .switches = SWITCH_VALIDATE_INPUT | SWITCH_VALIDATE_OUTPUT,
        .rules = DEFAULT_VALIDATOR_RULES,
        .max_rewrites = UNLIMITED,
        .max_bytes = UNLIMITED,
        .max_instructions = UNLIMITED,
        .verify_tolerance = -1,
    };
    return optimizer;
}

void hone_optimizer_destroy(hone_optimizer *optimizer) {
    if (optimizer)
        context_destroy(&optimizer->context);
    free(optimizer);
}

typedef struct Addition {
    FlagParser parser;
    const char *const *words;
    size_t count, used;
} Addition;

static void add(void *argument) {
    Addition *addition = argument;
    if (!addition->count || !addition->words[0])
        context_fail(addition->parser.context, "no flag was given");
    addition->used = parse_flag(&addition->parser, addition->words, addition->count);
}

size_t hone_optimizer_add_arguments(hone_optimizer *optimizer, const char *const *words,
                                    size_t count) {
    if (!optimizer)
        return 0;
    Settings changed = optimizer->settings;
    Addition addition = {{&optimizer->context, &changed, NULL, 0}, words, count, 0};
    if (!context_try(&optimizer->context, add, &addition)) {
        optimizer->error = optimizer->context.last_diagnostic->message;
        return 0;
    }
    optimizer->error = NULL;
    optimizer->settings = changed;
    return addition.used;
}

bool hone_optimizer_add_flag(hone_optimizer *optimizer, const char *flag) {
    return hone_optimizer_add_arguments(optimizer, &flag, 1) != 0;
}

const char *hone_optimizer_error(const hone_optimizer *optimizer) {
    return optimizer ? optimizer->error : "out of memory";
}
