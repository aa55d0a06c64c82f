#include "tools/common/files.h"

#include "tools/common/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_CHUNK_BYTES = 1 << 16, MAX_LINK_DEPTH = 40 };

static int read_all(int file, Bytes *bytes) {
    struct stat status;
    if (fstat(file, &status))
        return errno;
    if (status.st_size > MAX_FILE_BYTES)
        return EFBIG;
    size_t capacity = status.st_size ? (size_t)status.st_size + 1 : STREAM_CHUNK_BYTES;
    for (;; capacity *= 2) {
        char *data = realloc(bytes->data, capacity);
        if (!data)
            return ENOMEM;
        bytes->data = data;
        while (bytes->size < capacity) {
            ssize_t count = read(file, data + bytes->size, capacity - bytes->size);
            if (count < 0)
                return errno;
            if (count == 0) {
                data[bytes->size] = 0;
                return 0;
            }
            bytes->size += (size_t)count;
            if (bytes->size > MAX_FILE_BYTES)
                return EFBIG;
        }
    }
}

int read_file(const char *path, Bytes *bytes) {
    *bytes = (Bytes){0};
    int file = is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY);
    if (file < 0)
        return errno;
    int error = read_all(file, bytes);
    if (!is_standard_stream(path))
        close(file);
    if (error) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return error;
}

const char *read_error_text(int error) {
    return error == EFBIG ? "it is larger than the limit of 256 MiB" : strerror(error);
}

static int write_all(int file, const char *data, size_t size) {
    while (size) {
        ssize_t count = write(file, data, size);
        if (count < 0)
            return errno;
        data += count;
        size -= (size_t)count;
    }
    return 0;
}

static int write_and_close(int file, const void *data, size_t size) {
    int error = write_all(file, data, size);
    return close(file) && !error ? errno : error;
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// Renaming over a symbolic link would replace the link, so the file that it names is found first.
static char *follow_links(const char *path) {
    char *current = format_string("%s", path);
    char target[PATH_MAX];
    for (int depth = 0; depth < MAX_LINK_DEPTH; depth++) {
        ssize_t length = readlink(current, target, sizeof target);
        if (length <= 0)
            break;
        int kept = target[0] == '/' ? 0 : folder_length(current);
        char *next = format_string("%.*s%.*s", kept, current, (int)length, target);
        free(current);
        current = next;
    }
    return current;
}

char *resolved_path(const char *path) {
    char *target = follow_links(path);
    char *folder = format_string("%.*s.", folder_length(target), target);
    char *real_folder = realpath(folder, NULL);
    char *resolved =
        format_string("%s/%s", real_folder ? real_folder : folder, target + folder_length(target));
    free(real_folder);
    free(folder);
    free(target);
    return resolved;
}

bool is_same_place(const char *a, const char *b) {
    struct stat status;
    if (!a || !b || is_standard_stream(a) || is_standard_stream(b) ||
        (!stat(a, &status) && !S_ISREG(status.st_mode)))
        return false;
    char *first = resolved_path(a), *second = resolved_path(b);
    bool is_same = !strcmp(first, second);
    free(first);
    free(second);
    return is_same;
}

// mkstemp is no use here, as it ignores the umask.
static int create_temporary(const char *beside, char **name) {
    static atomic_uint serial;
    for (;; free(*name)) {
        *name = format_string("%.*s.hone-%ld-%u.tmp", folder_length(beside), beside, (long)getpid(),
                              atomic_fetch_add(&serial, 1));
        int file = open(*name, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

static int replace_file(const char *path, const struct stat *old, const void *data, size_t size) {
    char *temporary = NULL;
    int file = create_temporary(path, &temporary);
    int error = file < 0 ? errno : 0;
    if (file >= 0) {
        if (old)
            fchmod(file, old->st_mode & 0777); // some file systems have no modes
        error = write_and_close(file, data, size);
        if (!error && rename(temporary, path))
            error = errno;
        if (error)
            unlink(temporary);
    }
    free(temporary);
    return error;
}

sigset_t interrupt_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGQUIT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

int write_file(const char *path, const void *data, size_t size) {
    if (is_standard_stream(path))
        return write_all(STDOUT_FILENO, data, size);
    struct stat old;
    bool exists = !stat(path, &old);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY);
        return file < 0 ? errno : write_and_close(file, data, size);
    }

    char *target = follow_links(path);
    sigset_t held = interrupt_signals(), before;
    pthread_sigmask(SIG_BLOCK, &held, &before);
    int error = replace_file(target, exists ? &old : NULL, data, size);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(target);
    return error;
}

int make_parent_folders(const char *path) {
    char *folder = format_string("%s", path);
    int error = 0;
    for (char *slash = strchr(folder + 1, '/'); slash && !error; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (access(folder, F_OK) && mkdir(folder, 0777) && errno != EEXIST)
            error = errno;
        *slash = '/';
    }
    free(folder);
    return error;
}
