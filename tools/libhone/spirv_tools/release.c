// spirv_tools.mk defines the macros that start with TOOLS_.
#include "tools/libhone/spirv_tools/release.h"

#include "tools/libhone/hone.h"
#include "tools/libhone/spirv_tools/plugin.h"

#include <stdlib.h>
#include <sys/stat.h>

// Raise it once the differential tests pass against a later one.
static const char tested_release[] = "2026.4";

bool build_has_tools(void) {
    return strcmp(TOOLS_RELEASE, "none") != 0;
}

const char *hone_validator_version(void) {
    const char *problem = NULL;
    const Tools *tools = hone_open_spirv_tools(&problem);
    return tools ? tools->version() : TOOLS_RELEASE;
}

bool tools_know_environment(Environment environment) {
#ifdef TOOLS_LACK_SPV_ENV_VULKAN_1_4
    return environment.api != API_VULKAN || environment.api_minor < 4;
#else
    (void)environment;
    return true;
#endif
}

uint32_t tools_known_relaxations(void) {
    uint32_t known = RELAX_ALL;
#ifdef TOOLS_LACK_AllowOffsetTextureOperand
    known &= ~(uint32_t)RELAX_TEXEL_OFFSET;
#endif
#ifdef TOOLS_LACK_AllowVulkan32BitBitwise
    known &= ~(uint32_t)RELAX_BITWISE_WIDTH;
#endif
    return known;
}

// Only a shared library of the system can be upgraded behind the build's back.
static bool tools_were_replaced(void) {
#ifdef TOOLS_SYSTEM_FILE
    struct stat file;
    return stat(TOOLS_SYSTEM_FILE, &file) || file.st_size != TOOLS_SYSTEM_FILE_BYTES;
#else
    return false;
#endif
}

static unsigned long release_number(const char *version) {
    char *rest = NULL;
    unsigned long year = strtoul(version + (*version == 'v'), &rest, 10);
    return year * 1000 + (*rest == '.' ? strtoul(rest + 1, NULL, 10) : 0);
}

bool is_later_release(const char *version, const char *other) {
    return release_number(version) > release_number(other);
}

bool tools_are_newer_than_tested(void) {
    return is_later_release(tools_were_replaced() ? hone_validator_version() : TOOLS_RELEASE,
                            tested_release);
}
