#include "tools/spirv-hone/inputs.h"

#include "tools/common/files.h"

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

static void add_input(Inputs *inputs, const char *path, size_t mirrored_from) {
    if (inputs->count == inputs->capacity) {
        inputs->capacity = 2 * inputs->capacity + 1;
        inputs->items = must_have(realloc(inputs->items, inputs->capacity * sizeof(Input)));
    }
    char *copy = must_have(strdup(path));
    const char *relative = copy + mirrored_from + strspn(copy + mirrored_from, "/");
    inputs->items[inputs->count++] = (Input){copy, relative, false};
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
        else if (kind == FTS_DNR || kind == FTS_ERR ||
                 (is_module && (kind == FTS_F || kind == FTS_NS || kind == FTS_SLNONE)))
            add_input(inputs, entry->fts_path, root_length);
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
            add_input(&inputs, path, slash ? (size_t)(slash - path) : 0);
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

char *reflection_path(const Command *command, const Input *input) {
    if (!command->reflection)
        return NULL;
    return command->is_pipeline ? format_string("%s", command->reflection)
                                : format_string("%s/%s.json", command->reflection, input->relative);
}

typedef enum Role { ROLE_READ, ROLE_MODULE, ROLE_REFLECTION } Role;

// A file that a batch reads or writes for an input.
typedef struct Access {
    char *place;
    Role role;
    Input *input;
    const char *source; // the place that the input is read from
} Access;

static int compare_accesses(const void *a, const void *b) {
    const Access *first = a, *second = b;
    int order = strcmp(first->place, second->place);
    order = order ? order : (int)first->role - (int)second->role;
    return order ? order : (first->input > second->input) - (first->input < second->input);
}

static size_t list_accesses(const Command *command, const Inputs *inputs, Access *accesses) {
    size_t count = 0;
    for (Input *input = inputs->items; input != inputs->items + inputs->count; input++) {
        char *source = resolved_path(input->path);
        accesses[count++] = (Access){source, ROLE_READ, input, source};
        bool is_reflected =
            command->reflection && (!command->is_pipeline || input == inputs->items);
        for (Role role = ROLE_MODULE; role <= (is_reflected ? ROLE_REFLECTION : ROLE_MODULE);
             role++) {
            char *path = (role == ROLE_MODULE ? output_path : reflection_path)(command, input);
            accesses[count++] = (Access){resolved_path(path), role, input, source};
            free(path);
        }
    }
    qsort(accesses, count, sizeof *accesses, compare_accesses);
    return count;
}

// Two accesses to one place, of which the second writes.
static bool can_share(const Command *command, const Access *first, const Access *second) {
    bool is_one_file = !strcmp(first->source, second->source);
    if (first->role == ROLE_READ && (!is_one_file || second->role == ROLE_REFLECTION)) {
        print_error(NULL, "the output of %s would overwrite the input %s", second->input->path,
                    first->input->path);
        return false;
    }
    if (first->role != ROLE_READ && (!is_one_file || first->role != second->role)) {
        char *path =
            (second->role == ROLE_MODULE ? output_path : reflection_path)(command, second->input);
        print_error(NULL, "%s and %s would both be written to %s", first->input->path,
                    second->input->path, path);
        free(path);
        return false;
    }
    second->input->is_repeated |= first->role == ROLE_MODULE;
    return true;
}

static void drop_repeated(Inputs *inputs) {
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].is_repeated)
            free(inputs->items[i].path);
        else
            inputs->items[kept++] = inputs->items[i];
    }
    inputs->count = kept;
}

bool settle_outputs(const Command *command, Inputs *inputs) {
    Access *accesses = must_have(calloc(inputs->count, (ROLE_REFLECTION + 1) * sizeof *accesses));
    size_t count = list_accesses(command, inputs, accesses);
    bool is_safe = true;
    for (size_t i = 1; i < count; i++)
        if (accesses[i].role != ROLE_READ && !strcmp(accesses[i - 1].place, accesses[i].place))
            is_safe &= can_share(command, &accesses[i - 1], &accesses[i]);
    for (size_t i = 0; i < count; i++)
        free(accesses[i].place);
    free(accesses);
    drop_repeated(inputs);
    return is_safe;
}
