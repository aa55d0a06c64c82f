// The files that a batch works on.
#pragma once

#include "tools/spirv-hone/command.h"

typedef struct Input {
    char *path;
    const char *relative; // the part of `path` that is mirrored under --out-dir
    bool is_repeated;     // an earlier one is the same file, and has the same output
} Input;

typedef struct Inputs {
    Input *items;
    size_t count, capacity;
} Inputs;

// The files that are named, and each *.spv under the folders, in a fixed order. A path that cannot
// be read is listed too, so that it fails as a file does.
Inputs find_inputs(const Command *command);
void inputs_destroy(Inputs *inputs);

// Both are the caller's to free. The second is NULL without --reflect.
char *output_path(const Command *command, const Input *input);
char *reflection_path(const Command *command, const Input *input);

// Reports each output that is another input, or another input's output. True if there is none. A
// file that links lead to twice, with one output, is left in the list once.
bool settle_outputs(const Command *command, Inputs *inputs);
