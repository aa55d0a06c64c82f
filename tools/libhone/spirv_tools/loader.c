// Loads the plugin when a run first needs it, and keeps it for as long as the process lasts.
#define _GNU_SOURCE // for dladdr
#include "tools/libhone/spirv_tools/plugin.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static pthread_once_t loading = PTHREAD_ONCE_INIT;
static OpenTools *open_plugin;
static char failure[PATH_MAX];

// Finds the program or the shared library that this code is in.
static bool find_own_file(char path[PATH_MAX]) {
    Dl_info own, program;
    if (!dladdr(&loading, &own) || !dladdr((void *)getauxval(AT_PHDR), &program))
        return false;
    return realpath(own.dli_fbase == program.dli_fbase ? "/proc/self/exe" : own.dli_fname, path);
}

// A run path would do the same, but would make every start search it for the C library.
static bool find_plugin(char path[PATH_MAX]) {
    static const char *const places[] = {"hone", "../lib/hone"};
    char own_file[PATH_MAX];
    if (!find_own_file(own_file))
        return false;
    const char *folder = dirname(own_file);
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (snprintf(path, PATH_MAX, "%s/%s/%s", folder, places[i], TOOLS_PLUGIN) < PATH_MAX &&
            !access(path, F_OK))
            return true;
    return false;
}

// A client of libhone.a may be anywhere, and finds the plugin through the run path of hone.pc.
static void load(void) {
    char path[PATH_MAX];
    void *plugin = dlopen(find_plugin(path) ? path : TOOLS_PLUGIN, RTLD_LAZY | RTLD_LOCAL);
    open_plugin = plugin ? (OpenTools *)dlsym(plugin, "hone_open_spirv_tools") : NULL;
    if (!open_plugin)
        snprintf(failure, sizeof failure, "cannot be loaded (%s); install spirv-hone again",
                 dlerror());
}

const Tools *hone_open_spirv_tools(const char **problem) {
    pthread_once(&loading, load);
    *problem = failure;
    return open_plugin ? open_plugin(problem) : NULL;
}
