// From the words of a command line to Settings.
#pragma once

#include "tools/libhone/optimizer.h"

typedef struct FlagParser {
    Context *context;
    Settings *settings;
    const char *config_file; // the -Oconfig file being read, or NULL
    uint32_t config_line;
} FlagParser;

typedef enum OptionGroup {
    OPTIONS_OPTIMIZER,
    OPTIONS_CHECKING,
    OPTIONS_VALIDATOR,
    OPTIONS_INSPECTION,
    OPTIONS_REFUSED,
} OptionGroup;

// What a run must do for an option to have an effect.
typedef enum Need {
    NEED_NOTHING,
    NEED_COMPARISON,
    NEED_VALIDATION,
    NEED_PASSES,
    NEED_FAST_MATH_READER,
    NEED_HINT_WEIGHER,
    NEED_FEATURE_READER,
    NEED_WEBGPU,
    NEED_ASSUMPTION_READER,
    NEED_PIPELINE,
} Need;

// A flag that is not a pass.
typedef struct Option {
    const char *flag;
    const char *argument_help; // NULL if it takes no argument
    void (*apply)(FlagParser *parser, const struct Option *option, const char *argument);
    uint32_t bits; // for `apply`
    OptionGroup group;
    const char *help;
    Need need;
} Option;

extern const Option option_table[];
extern const size_t option_table_size;

// Applies the first word, and returns how many it used. Fails the context if it is wrong.
size_t parse_flag(FlagParser *parser, const char *const *words, size_t count);
void parse_config_file(FlagParser *parser, const char *path);

_Noreturn void flag_fail(const FlagParser *parser, const char *format, ...) PRINTF_LIKE(2, 3);
