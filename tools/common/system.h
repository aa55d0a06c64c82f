// What the programs need of the system. system_posix.c and system_windows.c each define all of it,
// and are empty elsewhere. Text and paths are UTF-8 on Windows too. An `int` result is 0 or an
// errno value.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The process

// Defines the entry point, which calls `int start(int argc, char **argv)`.
#ifdef _WIN32
int start_with_utf8(int (*start)(int, char **), int argc, wchar_t **argv);
int wmain(int argc, wchar_t **argv);
#define PROGRAM_ENTRY(start)                                                                       \
    int wmain(int argc, wchar_t **argv) {                                                          \
        return start_with_utf8(start, argc, argv);                                                 \
    }
#else
#define PROGRAM_ENTRY(start)                                                                       \
    int main(int argc, char **argv) {                                                              \
        return start(argc, argv);                                                                  \
    }
#endif

// Makes the standard streams carry bytes as they are, and a full quota a failed write.
void prepare_process(void);
// Whether standard error is a terminal that obeys escape sequences.
bool errors_go_to_terminal(void);
double monotonic_seconds(void);
unsigned core_count(void);

// When a user or a build tool ends the process, it lasts until no thread holds interrupts. A thread
// that comes to hold them meanwhile goes no further. These do not nest; those of files.h do.
void begin_holding_interrupts(void);
void end_holding_interrupts(void);

// Locks

typedef struct Lock Lock;
Lock *lock_create(void);
void lock_acquire(Lock *lock);
void lock_release(Lock *lock);
void lock_destroy(Lock *lock);

// Paths

bool is_path_separator(char c);
// The length of a leading "C:".
size_t drive_length(const char *path);

// The file that a link names, or else the path itself. The caller's to free.
char *follow_links(const char *path);
// The one absolute name of a folder, or NULL if there is no such folder. The caller's to free.
char *real_folder(const char *path);
// Makes paths equal that the system takes for the same. Takes the path over.
char *fold_path(char *path);

// Files

typedef enum FileKind { FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } FileKind;

typedef struct FileStatus {
    FileKind kind;
    uint64_t size;
    uint64_t volume, serial; // which file it is; `serial` is 0 if that is not known
} FileStatus;

// Follows links.
int file_status(const char *path, FileStatus *status);
int check_writable(const char *path);

// Each gives a binary stream, or NULL with errno set.
FILE *open_for_reading(const char *path);
FILE *open_for_writing(const char *path);
// Fails if the file exists. It gets the permissions of `model`, if that does.
FILE *create_like(const char *path, const char *model);

// Replaces any file at `to`, in one step.
int move_file(const char *from, const char *to);
void remove_file(const char *path);
int make_folder(const char *path);
// Visits each name, "." and ".." too, in any order.
int list_folder(const char *path, void (*visit)(void *argument, const char *name), void *argument);

// Differs with each call, and between processes that run at once.
uint64_t unique_number(void);
