#include "tools/spirv-hone/command.h"

#include "tools/common/files.h"
#include "tools/common/spelling.h"
#include "tools/spirv-hone/report.h"

#include <stdlib.h>

enum { MAX_JOBS = 1024, NEAR_MISS_EDITS = 2 };

static void set_mode(Command *command, Mode mode) {
    if (command->mode != MODE_SINGLE && command->mode != mode)
        usage_error("only one of --out-dir, --check and --compare may be given");
    command->mode = mode;
}

static void set_output(Command *command, const char *path) {
    if (command->output)
        usage_error("-o is given twice");
    command->output = path;
}

static void set_output_folder(Command *command, const char *path) {
    if (command->output_folder)
        usage_error("--out-dir is given twice");
    set_mode(command, MODE_BATCH);
    command->output_folder = path;
}

static void set_reflection(Command *command, const char *path) {
    if (!hone_optimizer_add_flag(command->optimizer, "--reflect"))
        usage_error("%s", hone_optimizer_error(command->optimizer));
    command->reflection = path;
}

static void set_jobs(Command *command, const char *argument) {
    char *end = NULL;
    long long jobs = strtoll(argument, &end, 10);
    if (*end || jobs < 1 || jobs > MAX_JOBS)
        usage_error("-j %s: expected a whole number from 1 to %d", argument, MAX_JOBS);
    command->jobs = (unsigned)jobs;
}

static void set_format(Command *command, const char *name) {
    command->format = format_named(name);
    if (!command->format)
        usage_error("--format=%s: expected text, json, junit or github", name);
}

static void ask_check(Command *command, const char *argument) {
    (void)argument;
    set_mode(command, MODE_CHECK);
    hone_optimizer_add_flag(command->optimizer, "--check");
}

static void ask_compare(Command *command, const char *argument) {
    (void)argument;
    set_mode(command, MODE_COMPARE);
    hone_optimizer_add_flag(command->optimizer, "--compare");
}

static void ask_pipeline(Command *command, const char *argument) {
    (void)argument;
    command->is_pipeline = true;
}

static void ask_help(Command *command, const char *argument) {
    (void)argument;
    command->mode = MODE_HELP;
}

static void ask_version(Command *command, const char *argument) {
    (void)argument;
    command->mode = MODE_VERSION;
}

const CommandFlag command_flags[] = {
    {"-o", "FILE", set_output, "Write the module to FILE, which may be the input."},
    {"--out-dir", "DIR", set_output_folder,
     "Take any number of files and folders, and write each module under DIR."},
    {"--reflect", "FILE", set_reflection,
     "Write JSON that describes the output to the host program. With --out-dir and no "
     "--pipeline, FILE is a folder."},
    {"--check", NULL, ask_check,
     "Take any number of files and folders, write no module, and report which fail."},
    {"--pipeline", NULL, ask_pipeline,
     "With --out-dir or --check: the inputs are the stages of one graphics pipeline. Check that "
     "they fit together, and optimize, port and verify across them."},
    {"--format", "FORMAT", set_format,
     "The report of --check: text (the default), json, junit or github."},
    {"-j", "N", set_jobs, "Work on N files at once. The default is one for each core."},
    {"--compare", NULL, ask_compare,
     "Run two modules on the same seeded values, after any passes, and look for a difference."},
    {"-h", NULL, ask_help, "The same as --help."},
    {"--help", NULL, ask_help, "Print this help."},
    {"--version", NULL, ask_version,
     "Print the version, and those of the headers and the validator."},
    {0},
};

// Returns how many words it used: none if the first is not a flag of the program.
static int take_command_flag(Command *command, const char *const *words, int count) {
    for (const CommandFlag *flag = command_flags; flag->name; flag++) {
        size_t length = strlen(flag->name);
        if (strncmp(words[0], flag->name, length) != 0)
            continue;
        const char *rest = words[0] + length;
        bool is_attached_count = flag->apply == set_jobs && *rest >= '0' && *rest <= '9';
        if (*rest && *rest != '=' && !is_attached_count)
            continue;
        if (*rest && !flag->argument)
            usage_error("%s takes no argument", flag->name);
        bool takes_next = flag->argument && !*rest;
        const char *argument = takes_next ? (count > 1 ? words[1] : "") : rest + (*rest == '=');
        if (flag->argument && !*argument)
            usage_error("%s needs an argument: %s %s", flag->name, flag->name, flag->argument);
        flag->apply(command, argument);
        return takes_next ? 2 : 1;
    }
    return 0;
}

// The library suggests the nearest of its own flags, but does not know the program's.
static _Noreturn void refuse_flag(const Command *command, const char *word) {
    char name[SPELLING_MAX_LENGTH];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Suggestion own = suggestion_for(name), library = own;
    for (const CommandFlag *flag = command_flags; flag->name; flag++)
        suggestion_consider(&own, flag->name);
    for (size_t i = 0; hone_flag_name(i); i++)
        suggestion_consider(&library, hone_flag_name(i));
    if (own.distance < library.distance && own.distance <= NEAR_MISS_EDITS)
        usage_error("unknown flag '%s'; the nearest known one is %s", name, own.best);
    usage_error("%s", hone_optimizer_error(command->optimizer));
}

static int take_flag(Command *command, const char *const *words, int count) {
    int used = take_command_flag(command, words, count);
    if (!used)
        used = (int)hone_optimizer_add_arguments(command->optimizer, words, (size_t)count);
    if (!used)
        refuse_flag(command, words[0]);
    const char **config_file = command->config_files;
    while (*config_file)
        config_file++;
    *config_file = config_file_of(words, used);
    command->gives_assembly |= !strcmp(words[0], "-S");
    return used;
}

static void check_single(Command *command) {
    if (command->path_count > 1)
        usage_error("more than one input ('%s' and '%s') needs --out-dir or --check",
                    command->paths[0], command->paths[1]);
    if (!command->output && !command->gives_assembly)
        usage_error("no output is named: give -o FILE, or '-o -' for standard output");
    if (!command->output)
        command->output = "-";
    if (command->reflection && (!strcmp(command->reflection, command->output) ||
                                is_same_place(command->reflection, command->output)))
        usage_error("--reflect and the module would both be written to %s", command->output);
    if (!command->path_count)
        command->paths[command->path_count++] = "-";
    if (is_same_place(command->reflection, command->paths[0]))
        usage_error("--reflect would overwrite the input %s", command->paths[0]);
    for (const char **file = command->config_files; *file; file++)
        if (is_same_place(command->output, *file) || is_same_place(command->reflection, *file))
            usage_error("the file of flags %s would be overwritten", *file);
}

static void check_combination(Command *command) {
    Mode mode = command->mode;
    if (command->format && mode != MODE_CHECK)
        usage_error("--format goes with --check");
    if (command->jobs && mode != MODE_CHECK && mode != MODE_BATCH)
        usage_error("-j goes with --out-dir or --check");
    if (command->is_pipeline && mode != MODE_CHECK && mode != MODE_BATCH)
        usage_error("--pipeline goes with --out-dir or --check");
    if (command->is_pipeline && command->jobs)
        usage_error("-j does not go with --pipeline, which is one job");
    if (mode == MODE_SINGLE) {
        check_single(command);
        return;
    }
    if (command->output)
        usage_error("-o does not go with --out-dir, --check or --compare");
    if ((command->gives_assembly || command->reflection) && mode != MODE_BATCH)
        usage_error("-S and --reflect do not go with --check or --compare, which write no module");
    if (mode == MODE_COMPARE && command->path_count != 2)
        usage_error("--compare takes two modules: the original, then the changed one");
    if (!command->path_count)
        usage_error("no file or folder is named");
    for (size_t i = 0; mode == MODE_BATCH && i < command->path_count; i++)
        if (is_standard_stream(command->paths[i]))
            usage_error("standard input has no name to take under --out-dir");
}

void parse_command(Command *command, int count, const char *const *words) {
    *command = (Command){
        .optimizer = must_have(hone_optimizer_create()),
        .paths = must_have(calloc((size_t)count + 1, sizeof *command->paths)),
        .config_files = must_have(calloc((size_t)count + 1, sizeof *command->config_files)),
    };
    bool flags_have_ended = false;
    for (int i = 0; i < count;) {
        if (flags_have_ended || words[i][0] != '-' || is_standard_stream(words[i])) {
            command->paths[command->path_count++] = words[i++];
        } else if (!strcmp(words[i], "--")) {
            flags_have_ended = true;
            i++;
        } else {
            i += take_flag(command, words + i, count - i);
        }
        if (command->mode == MODE_HELP || command->mode == MODE_VERSION)
            return;
    }
    check_combination(command);
}

void command_destroy(Command *command) {
    hone_optimizer_destroy(command->optimizer);
    free(command->paths);
    free(command->config_files);
}
