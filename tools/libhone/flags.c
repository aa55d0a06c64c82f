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

static const PassRow *find_row(const char *name) {
    for (size_t i = 0; i < pass_table_size; i++)
        if (pass_table[i].flag && !strcmp(pass_table[i].flag, name))
            return &pass_table[i];
    return NULL;
}

static _Noreturn void fail_for_unknown(const FlagParser *parser, const char *name) {
    Suggestion nearest = suggestion_for(name);
    for (size_t i = 0; i < pass_table_size; i++)
        if (pass_table[i].flag)
            suggestion_consider(&nearest, pass_table[i].flag);
    for (size_t i = 0; i < option_table_size; i++)
        suggestion_consider(&nearest, option_table[i].flag);
    flag_fail(parser, "unknown flag '%.200s'; the nearest known one is %s", name, nearest.best);
}

// Some passes exist to take input that the validator refuses.
static uint32_t input_accepted_by(const PassRow *row) {
    if (row->pass == hoist_output_variables || row->pass == hoist_entry_point_io)
        return SWITCH_ACCEPT_SIGNATURES;
    return !strcmp(row->flag, "--legalize-hlsl") ? SWITCH_ACCEPT_HLSL : 0;
}

static bool may_follow_target(const PassRow *row) {
    return row->pass == remap_bindings || row->pass == remap_locations ||
           row->pass == compact_ids || row->pass == canonicalize_ids || row->pass == check_target;
}

// Other passes, such as those of -O, would bring back what a target has removed.
static void keep_target_last(FlagParser *parser) {
    Step *steps = parser->settings->steps.items;
    uint32_t last = parser->settings->steps.count - 1;
    Step newest = steps[last];
    if (may_follow_target(newest.row))
        return;
    uint32_t at = last;
    while (at && may_follow_target(steps[at - 1].row))
        at--;
    if (!at || steps[--at].row->pipeline != port_to_target)
        return;
    if (newest.row == steps[at].row)
        flag_fail(parser, "--target may be given only once");
    memmove(steps + at + 1, steps + at, (last - at) * sizeof *steps);
    steps[at] = newest;
}

static void add_step(FlagParser *parser, const PassRow *row, const char *argument) {
    const char *fault = argument ? row->check_argument(argument) : NULL;
    if (fault)
        flag_fail(parser, "%s=%.200s: %s", row->flag, argument, fault);
    Arena *arena = &parser->context->arena;
    Step step = {row, argument ? arena_format(arena, "%s", argument) : NULL};
    PUSH(arena, &parser->settings->steps, step);
    keep_target_last(parser);
    parser->settings->switches |= input_accepted_by(row);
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

    const PassRow *row = find_row(name);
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
    if (row)
        add_step(parser, row, argument);
    else
        option->apply(parser, option, argument);
    return used;
}
