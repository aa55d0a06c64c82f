// Whole files in and out. "-" is a standard stream. Each function returns 0 or an errno value.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// `data` is the caller's to free, and has a zero byte after its end.
typedef struct Bytes {
    char *data;
    size_t size;
} Bytes;

enum { MAX_FILE_BYTES = 256 << 20 };

int read_file(const char *path, Bytes *bytes);

// The file gets all of the data or stays as it was, even if the process is interrupted.
int write_file(const char *path, const void *data, size_t size);

// Between these an interrupt waits, so that files that belong together are all written. They nest.
void hold_interrupts(void);
void release_interrupts(void);

// The length of all but a path's last name.
size_t folder_part_length(const char *path);
// With the kind of separator that the folder has. The caller's to free.
char *join_path(const char *folder, const char *name);

// Where writing to a path would put the data: absolute and with links followed, as far as the
// folders exist, and on Windows in capitals. The caller's to free.
char *resolved_path(const char *path);
// Whether writing to one would replace the other. Either may be NULL.
bool is_same_place(const char *a, const char *b);

// Makes the folders that lead to a file.
int make_parent_folders(const char *path);

// strerror, with the limit stated for a file that read_file finds too large.
const char *read_error_text(int error);
