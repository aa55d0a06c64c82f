// Loading code at run time, on Linux. It is all inline, so that the library's loader can use it,
// and must come before any other header.
#pragma once

#define _GNU_SOURCE // for dladdr

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MAX_PATH_BYTES = PATH_MAX };

typedef pthread_once_t Once;
#define ONCE_INITIALIZER PTHREAD_ONCE_INIT

static inline void run_once(Once *once, void (*work)(void)) {
    pthread_once(once, work);
}

// Looks for `folder`/`name` beside the program or the shared library that this code is in.
static inline bool find_beside_own_file(const char *folder, const char *name,
                                        char path[MAX_PATH_BYTES]) {
    static char anchor;
    Dl_info own, program;
    char own_file[MAX_PATH_BYTES];
    if (!dladdr(&anchor, &own) || !dladdr((void *)getauxval(AT_PHDR), &program) ||
        !realpath(own.dli_fbase == program.dli_fbase ? "/proc/self/exe" : own.dli_fname, own_file))
        return false;
    int length = snprintf(path, MAX_PATH_BYTES, "%s/%s/%s", dirname(own_file), folder, name);
    return length < MAX_PATH_BYTES && !access(path, F_OK);
}

typedef void AnyFunction(void);

// The shared object stays loaded. NULL on failure, and then `*problem` says why.
static inline AnyFunction *load_function(const char *path, const char *name, const char **problem) {
    void *object = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    union {
        void *address;
        AnyFunction *function;
    } symbol = {object ? dlsym(object, name) : NULL};
    *problem = symbol.address ? NULL : dlerror();
    return symbol.function;
}
