// The options and the passes as one list, in the order of a help screen.
#include "tools/libhone/flags.h"

typedef struct Listing {
    const char *name, *group, *help, *argument;
    bool needs_argument;
} Listing;

static const char *const option_headings[] = {
    [OPTIONS_OPTIMIZER] = "Options",
    [OPTIONS_CHECKING] = "Checks",
    [OPTIONS_VALIDATOR] = "Validator options",
    [OPTIONS_INSPECTION] = "Looking at a run",
    [OPTIONS_REFUSED] = "Flags of spirv-opt that are refused",
};

static Listing listing_at(size_t index) {
    const char *heading = NULL;
    for (const CatalogEntry *entry = catalog; entry != catalog + catalog_size; entry++) {
        if (!entry->flag)
            heading = entry->help;
        else if (index-- == 0)
            return (Listing){entry->flag, heading, entry->help, entry->row->argument_help,
                             entry->row->argument_use == ARGUMENT_REQUIRED};
    }
    if (index >= option_table_size)
        return (Listing){0};
    const Option *option = &option_table[index];
    return (Listing){option->flag, option_headings[option->group], option->help,
                     option->argument_help, option->argument_help != NULL};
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
