// Inline, so that the library can tell whether the system's SPIRV-Tools has been upgraded.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

static inline bool file_has_size(const char *path, int64_t size) {
    struct stat file;
    return !stat(path, &file) && file.st_size == size;
}
