// The options and the passes as one list, in the order of a help screen.
#include "tools/libhone/flags.h"

typedef enum Source { FROM_PIPELINES, FROM_PASSES, FROM_OPTIONS } Source;

typedef struct Heading {
    const char *title;
    Source source;
    unsigned group; // a PassGroup or an OptionGroup
} Heading;

static const Heading headings[] = {
    {"Pipelines", FROM_PIPELINES, 0},
    {"Options", FROM_OPTIONS, OPTIONS_OPTIMIZER},
    {"Checks", FROM_OPTIONS, OPTIONS_CHECKING},
    {"Looking at a run", FROM_OPTIONS, OPTIONS_INSPECTION},
    {"Lowering passes", FROM_PASSES, GROUP_LOWER},
    {"Portability passes", FROM_PASSES, GROUP_PORTABILITY},
    {"Passes that change the interface", FROM_PASSES, GROUP_INTERFACE},
    {"Optimization passes", FROM_PASSES, GROUP_OPTIMIZE},
    {"Validator options", FROM_OPTIONS, OPTIONS_VALIDATOR},
    {"More flags of spirv-opt", FROM_PASSES, GROUP_COMPATIBILITY},
    {"Flags of spirv-opt that are refused", FROM_OPTIONS, OPTIONS_REFUSED},
};

typedef struct Listing {
    const char *name, *group, *help, *argument;
    bool needs_argument;
} Listing;

static bool belongs_under(const Heading *heading, const PassRow *row, PassGroup group) {
    if (row->pipeline && group != GROUP_COMPATIBILITY)
        return heading->source == FROM_PIPELINES;
    return heading->source == FROM_PASSES && heading->group == group;
}

static Listing listing_at(size_t index) {
    for (const Heading *heading = headings; heading != headings + COUNT_OF(headings); heading++) {
        PassGroup group = GROUP_OPTIMIZE;
        for (const PassRow *row = pass_table; row != pass_table + pass_table_size; row++) {
            if (!row->flag)
                group = row->group;
            else if (belongs_under(heading, row, group) && index-- == 0)
                return (Listing){row->flag, heading->title, row->help,
                                 row->argument_use == ARGUMENT_NONE ? NULL : row->argument_help,
                                 row->argument_use == ARGUMENT_REQUIRED};
        }
        for (size_t i = 0; heading->source == FROM_OPTIONS && i < option_table_size; i++) {
            const Option *option = &option_table[i];
            if (option->group == heading->group && index-- == 0)
                return (Listing){option->flag, heading->title, option->help, option->argument_help,
                                 option->argument_help != NULL};
        }
    }
    return (Listing){0};
}

const char *hone_flag_name(size_t index) {
    return listing_at(index).name;
}

const char *hone_flag_group(size_t index) {
    return listing_at(index).group;
}

const char *hone_flag_help(size_t index) {
    return listing_at(index).help;
}

const char *hone_flag_argument(size_t index) {
    return listing_at(index).argument;
}

bool hone_flag_needs_argument(size_t index) {
    return listing_at(index).needs_argument;
}
