// Describes the output module to the host program, as JSON. The format is in docs/reflection.md.
#pragma once

#include "ir/core/module.h"

typedef struct Reflection Reflection;

// Comes before the passes, to note what the format takes from the input.
Reflection *reflection_begin(Module *module);
// Comes once the output has been written. The text lasts as long as the module's context.
const char *reflection_finish(Reflection *reflection);
