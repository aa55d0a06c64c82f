#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // for clock_gettime and madvise
#endif
#include "ir/base/platform.h"

#include <errno.h>
#include <fenv.h>
#include <string.h>

#ifdef _WIN32
#include <stdlib.h>
#include <windows.h>
#else
#include <sys/mman.h>
#include <time.h>
#endif

// MinGW's fesetenv does not see to all of SSE's control register.
#if defined(__MINGW32__) && defined(__SSE2__)
#include <xmmintrin.h>
#define GET_SSE_CONTROL() _mm_getcsr()
#define SET_SSE_CONTROL(value) _mm_setcsr(value)
#else
#define GET_SSE_CONTROL() 0
#define SET_SSE_CONTROL(value) ((void)(value))
#endif

enum { DEFAULT_SSE_CONTROL = 0x1F80 };

typedef struct SavedModes {
    fenv_t standard;
    unsigned sse_control;
} SavedModes;

_Static_assert(sizeof(SavedModes) <= sizeof(FloatEnvironment), "there is room for the modes");

FloatEnvironment enter_default_float_environment(void) {
    SavedModes modes = {.sse_control = GET_SSE_CONTROL()};
    fegetenv(&modes.standard);
    fesetenv(FE_DFL_ENV);
    SET_SSE_CONTROL(DEFAULT_SSE_CONTROL);
    FloatEnvironment saved = {{0}};
    memcpy(&saved, &modes, sizeof modes);
    return saved;
}

void restore_float_environment(const FloatEnvironment *saved) {
    SavedModes modes;
    memcpy(&modes, saved, sizeof modes);
    fesetenv(&modes.standard);
    SET_SSE_CONTROL(modes.sse_control);
}

void set_rounding(Rounding rounding) {
#if defined(FE_TOWARDZERO) && defined(FE_UPWARD) && defined(FE_DOWNWARD)
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    fesetround(modes[rounding]);
#else
    (void)rounding;
#endif
}

void advise_huge_pages(void *start, size_t size) {
#if defined(MADV_HUGEPAGE) && defined(__linux__)
    madvise(start, size, MADV_HUGEPAGE);
#else
    (void)start;
    (void)size;
#endif
}

#ifdef _WIN32

uint64_t monotonic_nanoseconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (uint64_t)((double)ticks.QuadPart / (double)per_second.QuadPart * 1e9);
}

static FILE *open_to_read(const char *path) {
    int length = MultiByteToWideChar(CP_UTF8, 0, path, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)length + 1, sizeof *wide);
    if (!wide)
        return NULL;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    FILE *file = _wfopen(wide, L"rb");
    free(wide);
    return file;
}

#else

uint64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static FILE *open_to_read(const char *path) {
    return fopen(path, "rb");
}

#endif

int read_start_of_file(const char *path, char *buffer, size_t *size) {
    FILE *file = open_to_read(path);
    if (!file)
        return errno;
    *size = fread(buffer, 1, *size, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    return error;
}
