// What the command line asks for.
#pragma once

#include "tools/common/program.h"

typedef enum Mode {
    MODE_SINGLE,
    MODE_BATCH,
    MODE_CHECK,
    MODE_COMPARE,
    MODE_HELP,
    MODE_VERSION
} Mode;

typedef struct Format Format;

typedef struct Command {
    Mode mode;
    hone_optimizer *optimizer;
    const char **paths;
    size_t path_count;
    const char **config_files; // ends with NULL
    const char *output, *output_folder;
    const char *reflection; // a file; for a batch that is no pipeline, a folder
    const Format *format;   // NULL unless it was given
    unsigned jobs;          // 0 unless it was given
    bool gives_assembly, is_pipeline;
} Command;

// A flag of the program, not of the library.
typedef struct CommandFlag {
    const char *name;
    const char *argument; // what stands for it in the help; NULL if it takes none
    void (*apply)(Command *command, const char *argument);
    const char *help;
} CommandFlag;

extern const CommandFlag command_flags[]; // ends with a NULL name

// Exits on wrong usage.
void parse_command(Command *command, int count, const char *const *words);
void command_destroy(Command *command);

void print_help(void);
ExitStatus run_batch(const Command *command);
