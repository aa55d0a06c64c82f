#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // for POSIX's functions
#endif
#include "tools/common/system.h"

#ifndef _WIN32

#include "tools/common/program.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// The process

// Both are in one word, so that whoever changes either sees the other: below ONE_HOLDER the signal
// that waits, and above it how many threads hold it back.
static atomic_int interrupts;
enum { ONE_HOLDER = 1 << 8 };

static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void on_interrupt(int number) {
    int state = atomic_load(&interrupts);
    while (state % ONE_HOLDER == 0 &&
           !atomic_compare_exchange_weak(&interrupts, &state, state + number)) {
    }
    if (state < ONE_HOLDER)
        die_of(number);
}

static void catch_interrupts(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction catching = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!sigaction(numbers[i], NULL, &before) && before.sa_handler == SIG_DFL)
            sigaction(numbers[i], &catching, NULL);
}

void begin_holding_interrupts(void) {
    static pthread_once_t catching = PTHREAD_ONCE_INIT;
    pthread_once(&catching, catch_interrupts);
    if (atomic_fetch_add(&interrupts, ONE_HOLDER) % ONE_HOLDER == 0)
        return;
    end_holding_interrupts();
    for (;;)
        pause();
}

void end_holding_interrupts(void) {
    int state = atomic_fetch_sub(&interrupts, ONE_HOLDER) - ONE_HOLDER;
    if (state && state < ONE_HOLDER)
        die_of(state);
}

void prepare_process(void) {
    signal(SIGXFSZ, SIG_IGN);
}

bool errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

unsigned core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (unsigned)cores : 1;
}

// Locks

struct Lock {
    pthread_mutex_t mutex;
};

Lock *lock_create(void) {
    Lock *lock = must_have(malloc(sizeof *lock));
    pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

void lock_acquire(Lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

void lock_release(Lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

void lock_destroy(Lock *lock) {
    pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

// Paths

bool is_path_separator(char c) {
    return c == '/';
}

size_t drive_length(const char *path) {
    (void)path;
    return 0;
}

char *follow_links(const char *path) {
    enum { MAX_LINK_DEPTH = 40 };
    char *current = format_string("%s", path);
    char target[PATH_MAX];
    for (int depth = 0; depth < MAX_LINK_DEPTH; depth++) {
        ssize_t length = readlink(current, target, sizeof target);
        if (length <= 0)
            break;
        const char *slash = strrchr(current, '/');
        int kept = target[0] == '/' || !slash ? 0 : (int)(slash + 1 - current);
        char *next = format_string("%.*s%.*s", kept, current, (int)length, target);
        free(current);
        current = next;
    }
    return current;
}

char *real_folder(const char *path) {
    return realpath(path, NULL);
}

char *fold_path(char *path) {
    return path;
}

// Files

int file_status(const char *path, FileStatus *status) {
    struct stat file;
    if (stat(path, &file))
        return errno;
    FileKind kind = S_ISREG(file.st_mode)   ? FILE_REGULAR
                    : S_ISDIR(file.st_mode) ? FILE_FOLDER
                                            : FILE_SPECIAL;
    *status = (FileStatus){kind, (uint64_t)file.st_size, file.st_dev, file.st_ino};
    return 0;
}

int check_writable(const char *path) {
    return access(path, W_OK) ? errno : 0;
}

FILE *open_for_reading(const char *path) {
    return fopen(path, "rb");
}

FILE *open_for_writing(const char *path) {
    return fopen(path, "wb");
}

FILE *create_like(const char *path, const char *model) {
    FILE *file = fopen(path, "wbx");
    struct stat old;
    if (file && !stat(model, &old))
        fchmod(fileno(file), old.st_mode & 0777); // some file systems have no modes
    return file;
}

int move_file(const char *from, const char *to) {
    return rename(from, to) ? errno : 0;
}

void remove_file(const char *path) {
    unlink(path);
}

int make_folder(const char *path) {
    return mkdir(path, 0777) ? errno : 0;
}

int list_folder(const char *path, void (*visit)(void *argument, const char *name), void *argument) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (struct dirent *entry; errno = 0, (entry = readdir(folder)) != NULL;)
        visit(argument, entry->d_name);
    int error = errno;
    closedir(folder);
    return error;
}

uint64_t unique_number(void) {
    static atomic_uint serial;
    return (uint64_t)getpid() << 32 | atomic_fetch_add(&serial, 1);
}

#endif
