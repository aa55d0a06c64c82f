// Only the wide functions are called, as the narrow ones go by the user's code page.
#include "tools/common/system.h"

#ifdef _WIN32

#include "tools/common/program.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <wchar.h>
#include <windows.h>

// Text. Each result is the caller's to free.

static wchar_t *wide_buffer(size_t length) {
    return must_have(calloc(length + 1, sizeof(wchar_t)));
}

static wchar_t *to_wide(const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = wide_buffer((size_t)length);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

static char *to_utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = must_have(calloc((size_t)size + 1, 1));
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

// Absolute, with backslashes, and without "." and "..".
static char *full_path(const char *path) {
    wchar_t *given = to_wide(path);
    DWORD length = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = wide_buffer(length);
    GetFullPathNameW(given, length, full, NULL);
    char *text = to_utf8(full);
    free(full);
    free(given);
    return text;
}

// The form that is not limited to 260 characters: \\?\C:\a or \\?\UNC\server\share\a. A device's
// name, such as \\.\NUL, has it already.
static wchar_t *system_path(const char *path) {
    char *full = full_path(path);
    bool is_share = !strncmp(full, "\\\\", 2) && !(strchr("?.", full[2]) && full[3] == '\\');
    const char *prefix = is_share ? "\\\\?\\UNC" : drive_length(full) ? "\\\\?\\" : "";
    char *unlimited = format_string("%s%s", prefix, full + is_share);
    wchar_t *wide = to_wide(unlimited);
    free(unlimited);
    free(full);
    return wide;
}

static int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME: return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DISK_FULL: return ENOSPC;
    default: return EIO;
    }
}

// The process

int start_with_utf8(int (*start)(int, char **), int argc, wchar_t **argv) {
    char **words = must_have(calloc((size_t)argc + 1, sizeof *words));
    for (int i = 0; i < argc; i++)
        words[i] = to_utf8(argv[i]);
    int status = start(argc, words);
    for (int i = 0; i < argc; i++)
        free(words[i]);
    free(words);
    return status;
}

static UINT consoles_code_page;        // it outlives the process, so it is put back
static SRWLOCK holders = SRWLOCK_INIT; // shared by those who hold interrupts

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(consoles_code_page);
}

// Runs on a thread of its own. When it has returned, the system ends the process.
static BOOL WINAPI on_interrupt(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&holders);
    SetConsoleOutputCP(consoles_code_page);
    return FALSE;
}

void begin_holding_interrupts(void) {
    AcquireSRWLockShared(&holders);
}

void end_holding_interrupts(void) {
    ReleaseSRWLockShared(&holders);
}

static bool is_console(DWORD stream) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(stream), &mode);
}

void prepare_process(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // Unbuffered, a console would get the bytes of a character one by one.
    setvbuf(stdout, NULL, _IOFBF, 1 << 14);
    if (is_console(STD_OUTPUT_HANDLE) || is_console(STD_ERROR_HANDLE)) {
        consoles_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        atexit(restore_console);
    }
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

bool errors_go_to_terminal(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(errors, &mode) &&
           SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double monotonic_seconds(void) {
    return (double)GetTickCount64() / 1e3;
}

unsigned core_count(void) {
    DWORD cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores ? cores : 1;
}

// Locks

struct Lock {
    SRWLOCK slim;
};

Lock *lock_create(void) {
    Lock *lock = must_have(malloc(sizeof *lock));
    InitializeSRWLock(&lock->slim);
    return lock;
}

void lock_acquire(Lock *lock) {
    AcquireSRWLockExclusive(&lock->slim);
}

void lock_release(Lock *lock) {
    ReleaseSRWLockExclusive(&lock->slim);
}

void lock_destroy(Lock *lock) {
    free(lock);
}

// Paths

bool is_path_separator(char c) {
    return c == '/' || c == '\\';
}

size_t drive_length(const char *path) {
    return (path[0] | ' ') >= 'a' && (path[0] | ' ') <= 'z' && path[1] == ':' ? 2 : 0;
}

// Opens a file or a folder, to ask about it alone. Returns 0 or an errno value.
static int open_to_ask(const char *path, HANDLE *file) {
    wchar_t *wide = system_path(path);
    *file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                        OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    int error = *file == INVALID_HANDLE_VALUE ? last_error() : 0;
    free(wide);
    return error;
}

// With links, junctions, substituted drives and short names resolved. NULL if there is no file.
static char *final_path(const char *path) {
    HANDLE file;
    if (open_to_ask(path, &file))
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *wide = wide_buffer(length);
    bool is_known = length && GetFinalPathNameByHandleW(file, wide, length + 1, 0);
    CloseHandle(file);
    char *final = is_known ? to_utf8(wide) : full_path(path);
    free(wide);
    return final;
}

char *follow_links(const char *path) {
    char *final = final_path(path);
    return final ? final : full_path(path);
}

char *real_folder(const char *path) {
    return final_path(path);
}

char *fold_path(char *path) {
    wchar_t *wide = system_path(path);
    int length = (int)wcslen(wide);
    LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide, length, wide, length);
    char *folded = to_utf8(wide);
    free(wide);
    free(path);
    return folded;
}

// Files

int file_status(const char *path, FileStatus *status) {
    HANDLE file;
    int error = open_to_ask(path, &file);
    if (error)
        return error;
    BY_HANDLE_FILE_INFORMATION facts;
    *status = (FileStatus){.kind = FILE_SPECIAL};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts))
        *status = (FileStatus){
            facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
            (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow, facts.dwVolumeSerialNumber,
            (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
    CloseHandle(file);
    return 0;
}

int check_writable(const char *path) {
    wchar_t *wide = system_path(path);
    DWORD attributes = GetFileAttributesW(wide);
    free(wide);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY ? EACCES
                                                                                         : 0;
}

static FILE *open_stream(const char *path, int flags) {
    wchar_t *wide = system_path(path);
    int file = _wopen(wide, flags | _O_BINARY, _S_IREAD | _S_IWRITE), error = errno;
    free(wide);
    errno = error;
    return file < 0 ? NULL : must_have(_fdopen(file, flags & _O_WRONLY ? "wb" : "rb"));
}

FILE *open_for_reading(const char *path) {
    return open_stream(path, _O_RDONLY);
}

FILE *open_for_writing(const char *path) {
    return open_stream(path, _O_WRONLY);
}

// A file has its folder's permissions.
FILE *create_like(const char *path, const char *model) {
    (void)model;
    return open_stream(path, _O_WRONLY | _O_CREAT | _O_EXCL);
}

// A file that is open cannot be replaced, and scanners and indexers open each new one for a moment.
int move_file(const char *from, const char *to) {
    enum { LONGEST_WAIT_MS = 256 };
    wchar_t *source = system_path(from), *target = system_path(to);
    int error;
    for (DWORD wait = 1;; wait *= 2) {
        error = MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING) ? 0 : last_error();
        if (error != EACCES || wait > LONGEST_WAIT_MS)
            break;
        Sleep(wait);
    }
    free(source);
    free(target);
    return error;
}

void remove_file(const char *path) {
    wchar_t *wide = system_path(path);
    DeleteFileW(wide);
    free(wide);
}

int make_folder(const char *path) {
    wchar_t *wide = system_path(path);
    int error = CreateDirectoryW(wide, NULL) ? 0 : last_error();
    free(wide);
    return error;
}

int list_folder(const char *path, void (*visit)(void *argument, const char *name), void *argument) {
    char *folder = full_path(path), *pattern = format_string("%s\\*", folder);
    wchar_t *wide = system_path(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    // Only the root of a drive can be empty, as it has no ".".
    int error =
        search != INVALID_HANDLE_VALUE || GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_error();
    free(wide);
    free(pattern);
    free(folder);
    if (search == INVALID_HANDLE_VALUE)
        return error;
    do {
        char *name = to_utf8(entry.cFileName);
        visit(argument, name);
        free(name);
    } while (FindNextFileW(search, &entry));
    error = GetLastError() == ERROR_NO_MORE_FILES ? 0 : last_error();
    FindClose(search);
    return error;
}

uint64_t unique_number(void) {
    static LONG serial;
    return (uint64_t)GetCurrentProcessId() << 32 | (DWORD)InterlockedIncrement(&serial);
}

#endif
