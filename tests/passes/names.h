// Carries a text case's %names through the optimizer, so that its expectation reads like its input
// and does not depend on which ids a pass happens to allocate.
#pragma once

#include "ir/base/vector.h"

#include <stdbool.h>

typedef VECTOR(const char *) Names; // by id; NULL for an id without one

// Replaces each %name by a number, counting from 1 in order of appearance, and drops comments. An
// id that is a number already stays as it is if `keep_numbers`.
const char *number_names(Arena *arena, const char *assembly, bool keep_numbers, Names *names);

// The reverse. New types and constants are named after their operands, and other new ids %new_N.
const char *restore_names(Arena *arena, const char *assembly, Names *names);
