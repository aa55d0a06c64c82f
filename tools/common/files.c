#include "tools/common/files.h"

#include "tools/common/program.h"
#include "tools/common/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { STREAM_CHUNK_BYTES = 1 << 16 };

// Paths

size_t folder_part_length(const char *path) {
    size_t length = strlen(path);
    while (length > drive_length(path) && !is_path_separator(path[length - 1]))
        length--;
    return length;
}

char *join_path(const char *folder, const char *name) {
    size_t part = folder_part_length(folder);
    if (!folder[part])
        return format_string("%s%s", folder, name);
    return format_string("%s%c%s", folder, part > drive_length(folder) ? folder[part - 1] : '/',
                         name);
}

char *resolved_path(const char *path) {
    char *target = follow_links(path);
    size_t part = folder_part_length(target);
    char *folder = format_string("%.*s.", (int)part, target), *real = real_folder(folder);
    char *resolved = fold_path(join_path(real ? real : folder, target + part));
    free(real);
    free(folder);
    free(target);
    return resolved;
}

bool is_same_place(const char *a, const char *b) {
    FileStatus status;
    if (!a || !b || is_standard_stream(a) || is_standard_stream(b) ||
        (!file_status(a, &status) && status.kind != FILE_REGULAR))
        return false;
    char *first = resolved_path(a), *second = resolved_path(b);
    bool is_same = !strcmp(first, second);
    free(first);
    free(second);
    return is_same;
}

int make_parent_folders(const char *path) {
    size_t length = folder_part_length(path);
    while (length > drive_length(path) && is_path_separator(path[length - 1]))
        length--;
    if (length == drive_length(path))
        return 0;
    char *folder = format_string("%.*s", (int)length, path);
    FileStatus status;
    int error = 0;
    if (file_status(folder, &status)) {
        error = make_parent_folders(folder);
        error = error ? error : make_folder(folder);
    }
    free(folder);
    return error == EEXIST ? 0 : error;
}

// Reading

static int read_all(FILE *file, size_t capacity, Bytes *bytes) {
    for (;; capacity = capacity > MAX_FILE_BYTES / 2 ? MAX_FILE_BYTES + 1 : 2 * capacity) {
        char *data = realloc(bytes->data, capacity);
        if (!data)
            return ENOMEM;
        bytes->data = data;
        bytes->size += fread(data + bytes->size, 1, capacity - bytes->size, file);
        if (ferror(file))
            return errno;
        if (bytes->size > MAX_FILE_BYTES)
            return EFBIG;
        if (bytes->size < capacity) {
            data[bytes->size] = 0;
            return 0;
        }
    }
}

static int read_named_file(const char *path, Bytes *bytes) {
    FileStatus status;
    int error = file_status(path, &status);
    if (error)
        return error;
    if (status.kind == FILE_FOLDER)
        return EISDIR;
    if (status.size > MAX_FILE_BYTES)
        return EFBIG;
    FILE *file = open_for_reading(path);
    if (!file)
        return errno;
    setvbuf(file, NULL, _IONBF, 0);
    error = read_all(file, status.size ? (size_t)status.size + 1 : STREAM_CHUNK_BYTES, bytes);
    fclose(file);
    return error;
}

int read_file(const char *path, Bytes *bytes) {
    *bytes = (Bytes){0};
    int error = is_standard_stream(path) ? read_all(stdin, STREAM_CHUNK_BYTES, bytes)
                                         : read_named_file(path, bytes);
    if (error) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return error;
}

const char *read_error_text(int error) {
    return error == EFBIG ? "it is larger than the limit of 256 MiB" : strerror(error);
}

// Writing

static _Thread_local unsigned holding_depth;

void hold_interrupts(void) {
    if (!holding_depth++)
        begin_holding_interrupts();
}

void release_interrupts(void) {
    if (!--holding_depth)
        end_holding_interrupts();
}

static int write_all(FILE *file, const void *data, size_t size) {
    int error = (size && fwrite(data, 1, size, file) != size) || fflush(file) ? errno : 0;
    if (error)
        clearerr(file); // it is the caller's to report, and not program_finish's too
    return error;
}

static int write_and_close(FILE *file, const void *data, size_t size) {
    if (!file)
        return errno;
    setvbuf(file, NULL, _IONBF, 0);
    int error = write_all(file, data, size);
    return fclose(file) && !error ? errno : error;
}

// mkstemp is no use here, as it ignores the umask.
static FILE *create_temporary(const char *beside, char **name) {
    for (;; free(*name)) {
        *name = format_string("%.*s.hone-%" PRIx64 ".tmp", (int)folder_part_length(beside), beside,
                              unique_number());
        FILE *file = create_like(*name, beside);
        if (file || errno != EEXIST)
            return file;
    }
}

static int replace_file(const char *path, const void *data, size_t size) {
    char *temporary = NULL;
    FILE *file = create_temporary(path, &temporary);
    bool exists = file != NULL;
    int error = write_and_close(file, data, size);
    if (!error)
        error = move_file(temporary, path);
    if (error && exists)
        remove_file(temporary);
    free(temporary);
    return error;
}

int write_file(const char *path, const void *data, size_t size) {
    if (is_standard_stream(path))
        return write_all(stdout, data, size);
    FileStatus old;
    int error = file_status(path, &old);
    bool exists = !error;
    if (exists)
        error = old.kind == FILE_FOLDER ? EISDIR : check_writable(path);
    if (error && error != ENOENT)
        return error;
    if (exists && old.kind == FILE_SPECIAL)
        return write_and_close(open_for_writing(path), data, size);

    // Renaming over a symbolic link would replace the link.
    char *target = follow_links(path);
    hold_interrupts();
    error = replace_file(target, data, size);
    release_interrupts();
    free(target);
    return error;
}
