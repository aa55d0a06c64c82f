// Every flag that names a pass or a pipeline, in the order of --help.
#pragma once

#include "passes/pipeline/table.h"

// One without a flag is a heading, whose title is its `help`.
typedef struct CatalogEntry {
    const char *flag, *help;
    const PassRow *row;
    bool is_alias;
} CatalogEntry;

extern const CatalogEntry catalog[];
extern const size_t catalog_size;

// NULL for an unknown flag.
const PassRow *catalog_find(const char *flag);
