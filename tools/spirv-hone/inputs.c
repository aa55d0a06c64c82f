#include "tools/spirv-hone/inputs.h"

#include <fts.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

// The length of a name without the suffix, whatever its case.
static size_t length_without(const char *name, const char *suffix) {
    size_t length = strlen(name), suffix_length = strlen(suffix);
    bool has_it = length >= suffix_length && !strcasecmp(name + length - suffix_length, suffix);
    return has_it ? length - suffix_length : length;
}

static bool has_suffix(const char *name, const char *suffix) {
    return name[length_without(name, suffix)] != 0;
}

static void add_input(Inputs *inputs, const char *path, size_t mirrored_from,
                      const struct stat *status) {
    if (inputs->count == inputs->capacity) {
        inputs->capacity = 2 * inputs->capacity + 1;
        inputs->items = must_have(realloc(inputs->items, inputs->capacity * sizeof(Input)));
    }
    char *copy = must_have(strdup(path));
    const char *relative = copy + mirrored_from + strspn(copy + mirrored_from, "/");
    inputs->items[inputs->count++] =
        (Input){copy, relative, status ? status->st_dev : 0, status ? status->st_ino : 0};
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// The output folder is passed over, so that a second run does not take the first one's results.
static void add_folder(Inputs *inputs, const char *folder, const struct stat *output_folder) {
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = must_have(fts_open(roots, FTS_LOGICAL, compare_entries));
    size_t root_length = strlen(folder);
    while (root_length && folder[root_length - 1] == '/')
        root_length--;
    for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
        int kind = entry->fts_info;
        bool is_module = has_suffix(entry->fts_name, ".spv");
        if (kind == FTS_D && entry->fts_level && is_same_file(entry->fts_statp, output_folder))
            fts_set(walk, entry, FTS_SKIP);
        else if (kind == FTS_F && is_module)
            add_input(inputs, entry->fts_path, root_length, entry->fts_statp);
        else if (kind == FTS_DNR || kind == FTS_ERR ||
                 (is_module && (kind == FTS_NS || kind == FTS_SLNONE)))
            add_input(inputs, entry->fts_path, root_length, NULL);
    }
    fts_close(walk);
}

Inputs find_inputs(const Command *command) {
    struct stat output_folder = {0};
    if (command->output_folder)
        stat(command->output_folder, &output_folder);
    Inputs inputs = {0};
    for (size_t i = 0; i < command->path_count; i++) {
        const char *path = command->paths[i], *slash = strrchr(path, '/');
        struct stat status;
        bool exists = !is_standard_stream(path) && !stat(path, &status);
        if (exists && S_ISDIR(status.st_mode))
            add_folder(&inputs, path, &output_folder);
        else
            add_input(&inputs, path, slash ? (size_t)(slash - path) : 0, exists ? &status : NULL);
    }
    return inputs;
}

void inputs_destroy(Inputs *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->items[i].path);
    free(inputs->items);
}

char *output_path(const Command *command, const Input *input) {
    const char *folder = command->output_folder, *name = input->relative;
    const char *other_suffix = command->gives_assembly ? ".spv" : ".spvasm";
    const char *suffix = command->gives_assembly ? ".spvasm" : ".spv";
    return format_string("%.*s/%.*s%s", (int)length_without(folder, "/"), folder,
                         (int)length_without(name, other_suffix), name,
                         has_suffix(name, other_suffix) ? suffix : "");
}

typedef struct Destination {
    char *path;
    const Input *input;
} Destination;

static int compare_destinations(const void *a, const void *b) {
    const Destination *first = a, *second = b;
    int order = strcmp(first->path, second->path);
    return order ? order : strcmp(first->input->path, second->input->path);
}

static int compare_identities(const void *a, const void *b) {
    const Input *first = a, *second = b;
    if (first->device != second->device)
        return first->device < second->device ? -1 : 1;
    return (first->inode > second->inode) - (first->inode < second->inode);
}

static const Input *other_input_at(const Destination *destination, const Input *by_identity,
                                   size_t count) {
    struct stat status;
    if (stat(destination->path, &status))
        return NULL;
    Input key = {.device = status.st_dev, .inode = status.st_ino};
    if (!compare_identities(&key, destination->input))
        return NULL;
    return bsearch(&key, by_identity, count, sizeof key, compare_identities);
}

bool outputs_are_distinct(const Command *command, const Inputs *inputs) {
    size_t count = inputs->count;
    Destination *destinations = must_have(calloc(count, sizeof *destinations));
    Input *by_identity = must_have(calloc(count, sizeof *by_identity));
    for (size_t i = 0; i < count; i++) {
        destinations[i] = (Destination){output_path(command, &inputs->items[i]), &inputs->items[i]};
        by_identity[i] = inputs->items[i];
    }
    qsort(destinations, count, sizeof *destinations, compare_destinations);
    qsort(by_identity, count, sizeof *by_identity, compare_identities);

    bool distinct = true;
    for (const Destination *at = destinations; at != destinations + count; at++) {
        const Input *overwritten = other_input_at(at, by_identity, count);
        bool is_shared = at != destinations && !strcmp(at[-1].path, at->path);
        if (is_shared)
            print_error(NULL, "%s and %s would both be written to %s", at[-1].input->path,
                        at->input->path, at->path);
        else if (overwritten)
            print_error(NULL, "the output of %s would overwrite the input %s", at->input->path,
                        overwritten->path);
        distinct &= !is_shared && !overwritten;
    }
    for (size_t i = 0; i < count; i++)
        free(destinations[i].path);
    free(destinations);
    free(by_identity);
    return distinct;
}
