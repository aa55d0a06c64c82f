#include "tools/spirv-hone/inputs.h"

#include "ir/base/ascii.h"
#include "tools/common/files.h"
#include "tools/common/system.h"

#include <stdlib.h>

// The length of a name without the suffix, whatever its case.
static size_t length_without(const char *name, const char *suffix) {
    size_t length = strlen(name), suffix_length = strlen(suffix);
    if (length < suffix_length)
        return length;
    for (size_t i = 0; i < suffix_length; i++)
        if (lower_case(name[length - suffix_length + i]) != suffix[i])
            return length;
    return length - suffix_length;
}

static bool has_suffix(const char *name, const char *suffix) {
    return name[length_without(name, suffix)] != 0;
}

static void add_input(Inputs *inputs, const char *path, size_t mirrored_from) {
    if (inputs->count == inputs->capacity) {
        inputs->capacity = 2 * inputs->capacity + 1;
        inputs->items = must_have(realloc(inputs->items, inputs->capacity * sizeof(Input)));
    }
    char *copy = format_string("%s", path);
    const char *relative = copy + mirrored_from;
    while (is_path_separator(*relative))
        relative++;
    inputs->items[inputs->count++] = (Input){copy, relative, false};
}

typedef struct Names {
    char **items;
    size_t count, capacity;
} Names;

static void add_name(void *argument, const char *name) {
    Names *names = argument;
    if (!strcmp(name, ".") || !strcmp(name, ".."))
        return;
    if (names->count == names->capacity) {
        names->capacity = 2 * names->capacity + 1;
        names->items = must_have(realloc(names->items, names->capacity * sizeof(char *)));
    }
    names->items[names->count++] = format_string("%s", name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// The folders that a search does not enter: those that it is in, which a link may lead back to, and
// the output folder, so that a second run does not take the first one's results.
typedef struct Barred {
    FileStatus folder;
    const struct Barred *next;
} Barred;

static bool is_barred(const Barred *barred, FileStatus folder) {
    for (; barred && folder.serial; barred = barred->next)
        if (barred->folder.volume == folder.volume && barred->folder.serial == folder.serial)
            return true;
    return false;
}

// What cannot be searched or examined is taken as an input, so that it is reported.
static void add_folder(Inputs *inputs, const char *folder, size_t mirrored_from, Barred barred) {
    Names names = {0};
    if (list_folder(folder, add_name, &names))
        add_input(inputs, folder, mirrored_from);
    if (names.count)
        qsort(names.items, names.count, sizeof(char *), compare_names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = join_path(folder, names.items[i]);
        FileStatus status;
        FileKind kind = file_status(path, &status) ? FILE_REGULAR : status.kind;
        if (kind == FILE_FOLDER && !is_barred(&barred, status))
            add_folder(inputs, path, mirrored_from, (Barred){status, &barred});
        else if (kind == FILE_REGULAR && has_suffix(path, ".spv"))
            add_input(inputs, path, mirrored_from);
        free(path);
        free(names.items[i]);
    }
    free(names.items);
}

Inputs find_inputs(const Command *command) {
    Barred output = {0};
    if (command->output_folder)
        file_status(command->output_folder, &output.folder);
    Inputs inputs = {0};
    for (size_t i = 0; i < command->path_count; i++) {
        const char *path = command->paths[i];
        FileStatus status;
        if (!is_standard_stream(path) && !file_status(path, &status) && status.kind == FILE_FOLDER)
            add_folder(&inputs, path, strlen(path), (Barred){status, &output});
        else
            add_input(&inputs, path, folder_part_length(path));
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
    char *renamed = format_string("%.*s%s", (int)length_without(name, other_suffix), name,
                                  has_suffix(name, other_suffix) ? suffix : "");
    char *path = join_path(folder, renamed);
    free(renamed);
    return path;
}

char *reflection_path(const Command *command, const Input *input) {
    if (!command->reflection)
        return NULL;
    if (command->is_pipeline)
        return format_string("%s", command->reflection);
    char *name = format_string("%s.json", input->relative);
    char *path = join_path(command->reflection, name);
    free(name);
    return path;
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
