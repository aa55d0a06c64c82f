#include "passes/pipeline/catalog.h"

#include "passes/pipeline/pipelines.h"

#define HEADING(title)
#define PIPELINE(function, flag, properties, help)                                                 \
    static bool call_##function(Runner *runner, const void *given) {                               \
        (void)given;                                                                               \
        return function(runner);                                                                   \
    }                                                                                              \
    static const PassRow row_##function = {flag, properties, .pipeline = call_##function};
#define PIPELINE_WITH(function, flag, properties, Type, parser, use, argument_help, help)          \
    static bool call_##function(Runner *runner, const void *given) {                               \
        return function(runner, given ? given : &(Type){0});                                       \
    }                                                                                              \
    DEFINE_PARSER(function, Type, parser)                                                          \
    static const PassRow row_##function = {flag, properties, .pipeline = call_##function,          \
                                           ROW_ARGUMENT(function, use, argument_help)};
#define ALIAS(...)
#include "passes/pipeline/pipelines.def"
#undef HEADING
#undef PIPELINE
#undef PIPELINE_WITH
#undef ALIAS

#define HEADING(title) {.help = (title)},
#define PIPELINE(function, flag, properties, help) {flag, help, &row_##function, false},
#define PIPELINE_WITH(function, flag, properties, Type, parser, use, argument_help, help)          \
    PIPELINE(function, flag, properties, help)
#define PASS(function, call, ...) PIPELINE(function, __VA_ARGS__)
#define PASS_WITH(function, call, ...) PIPELINE_WITH(function, __VA_ARGS__)
#define ALIAS(function, flag, help) {flag, help, &row_##function, true},

#define WITH_PASSES

const CatalogEntry catalog[] = {
#include "passes/pipeline/pipelines.def"
};

const size_t catalog_size = COUNT_OF(catalog);

const PassRow *catalog_find(const char *flag) {
    for (size_t i = 0; i < catalog_size; i++)
        if (catalog[i].flag && !strcmp(catalog[i].flag, flag))
            return catalog[i].row;
    return NULL;
}
