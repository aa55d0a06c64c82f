// Loads the plugin when a run first needs it, and keeps it for as long as the process lasts.
#include "tools/common/shared_object.h"

#include "tools/libhone/spirv_tools/plugin.h"

static Once loading = ONCE_INITIALIZER;
static OpenTools *open_plugin;
static char failure[MAX_PATH_BYTES];

// A run path would find the plugin too, but would make every start search it for the C library.
// Only a client of libhone.a, which may be anywhere, goes by the run path of hone.pc.
static void load(void) {
    char path[MAX_PATH_BYTES];
    bool is_near = find_beside_own_file("hone", TOOLS_PLUGIN, path) ||
                   find_beside_own_file("../lib/hone", TOOLS_PLUGIN, path);
    const char *problem = NULL;
    open_plugin = (OpenTools *)load_function(is_near ? path : TOOLS_PLUGIN, "hone_open_spirv_tools",
                                             &problem);
    if (!open_plugin)
        snprintf(failure, sizeof failure, "cannot be loaded (%s); install spirv-hone again",
                 problem);
}

const Tools *hone_open_spirv_tools(const char **problem) {
    run_once(&loading, load);
    *problem = failure;
    return open_plugin ? open_plugin(problem) : NULL;
}
