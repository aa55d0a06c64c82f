// The files that a batch works on.
#pragma once

#include "tools/spirv-hone/command.h"

#include <sys/types.h>

typedef struct Input {
    char *path;
    const char *relative; // the part of `path` that is mirrored under --out-dir
    dev_t device;
    ino_t inode;
} Input;

typedef struct Inputs {
    Input *items;
    size_t count, capacity;
} Inputs;

// The files that are named, and each *.spv under the folders, in a fixed order. A path that cannot
// be read is listed too, so that it fails as a file does.
Inputs find_inputs(const Command *command);
void inputs_destroy(Inputs *inputs);

// The caller's to free.
char *output_path(const Command *command, const Input *input);

// Reports each output that is another input, or another input's output. True if there is none.
bool outputs_are_distinct(const Command *command, const Inputs *inputs);
