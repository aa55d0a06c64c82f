// Stands for the plugin under SPIRV_TOOLS=no.
#include "tools/libhone/spirv_tools/plugin.h"
#include "tools/libhone/spirv_tools/release.h"

const Tools *hone_open_spirv_tools(const char **problem) {
    *problem = TOOLS_LEFT_OUT;
    return NULL;
}
