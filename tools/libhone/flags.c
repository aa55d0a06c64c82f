#include "tools/libhone/flags.h"

#include "tools/common/spelling.h"

#include <stdio.h>

void flag_fail(const FlagParser *parser, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (parser->config_file)
        context_fail(parser->context, "%s:%u: %s", parser->config_file, parser->config_line,
                     message);
    context_fail(parser->context, "%s", message);
}

static const Option *find_option(const char *name) {
    for (size_t i = 0; i < option_table_size; i++)
        if (!strcmp(option_table[i].flag, name))
            return &option_table[i];
    return NULL;
}

static _Noreturn void fail_for_unknown(const FlagParser *parser, const char *name) {
    Suggestion nearest = suggestion_for(name);
    for (size_t i = 0; i < catalog_size; i++)
        if (catalog[i].flag)
            suggestion_consider(&nearest, catalog[i].flag);
    for (size_t i = 0; i < option_table_size; i++)
        suggestion_consider(&nearest, option_table[i].flag);
    flag_fail(parser, "unknown flag '%.200s'; the nearest known one is %s", name, nearest.best);
}

// Other passes, such as those of -O, would bring back what a target has removed.
static void keep_target_last(FlagParser *parser) {
    Step *steps = parser->settings->steps.items;
    uint32_t last = parser->settings->steps.count - 1;
    Step newest = steps[last];
    if (newest.row->properties & MAY_FOLLOW_TARGET)
        return;
    uint32_t at = last;
    while (at && (steps[at - 1].row->properties & MAY_FOLLOW_TARGET))
        at--;
    if (!at || !(steps[--at].row->properties & RUNS_LAST))
        return;
    if (newest.row->properties & RUNS_LAST)
        flag_fail(parser, "%s may be given only once", newest.row->flag);
    memmove(steps + at + 1, steps + at, (last - at) * sizeof *steps);
    steps[at] = newest;
}

static void add_step(FlagParser *parser, const PassRow *row, const char *text) {
    Arena *arena = &parser->context->arena;
    Step step = {row, NULL};
    const char *fault = text ? row->parse((FlagText){text, arena}, &step.argument) : NULL;
    if (fault)
        flag_fail(parser, "%s=%.200s: %s", row->flag, text, fault);
    PUSH(arena, &parser->settings->steps, step);
    keep_target_last(parser);
    parser->settings->step_properties |= row->properties;
}

static ArgumentUse option_argument_use(const Option *option) {
    if (option->group == OPTIONS_REFUSED)
        return ARGUMENT_OPTIONAL;
    return option->argument_help ? ARGUMENT_REQUIRED : ARGUMENT_NONE;
}

size_t parse_flag(FlagParser *parser, const char *const *words, size_t count) {
    const char *word = words[0];
    if (!strncmp(word, "--O", 3)) // as spirv-opt takes --O for -O
        word++;
    size_t length = strcspn(word, "=");
    const char *name = arena_format(&parser->context->arena, "%.*s", (int)length, word);
    const char *argument = word[length] ? word + length + 1 : NULL;

    const PassRow *row = catalog_find(name);
    const Option *option = row ? NULL : find_option(name);
    if (!row && !option)
        fail_for_unknown(parser, name);

    ArgumentUse use = row ? row->argument_use : option_argument_use(option);
    size_t used = 1;
    if (argument && use == ARGUMENT_NONE)
        flag_fail(parser, "%s takes no argument", name);
    if (!argument && use == ARGUMENT_REQUIRED) {
        if (count < 2)
            flag_fail(parser, "%s needs an argument: %s=%s", name, name,
                      row ? row->argument_help : option->argument_help);
        argument = words[used++];
    }
    if (row) {
        add_step(parser, row, argument);
        return used;
    }
    option->apply(parser, option, argument);
    FOR_EACH (const Option, given, &parser->settings->options)
        if (given == option)
            return used;
    PUSH(&parser->context->arena, &parser->settings->options, option);
    return used;
}
