// spirv_tools.mk defines the macros that start with TOOLS_.
#include "tools/libhone/spirv_tools/release.h"

#include "ir/base/parse.h"
#include "tools/common/file_size.h"
#include "tools/libhone/hone.h"
#include "tools/libhone/spirv_tools/plugin.h"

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
    return !file_has_size(TOOLS_SYSTEM_FILE, TOOLS_SYSTEM_FILE_BYTES);
#else
    return false;
#endif
}

static uint64_t release_number(const char *version) {
    uint64_t year = 0, number = 0;
    parse_digits(parse_word(parse_digits(version + (*version == 'v'), 10, &year), "."), 10,
                 &number);
    return year * 1000 + number;
}

bool is_later_release(const char *version, const char *other) {
    return release_number(version) > release_number(other);
}

bool tools_are_newer_than_tested(void) {
    bool must_ask = !strcmp(TOOLS_RELEASE, "unknown") || tools_were_replaced();
    return is_later_release(must_ask ? hone_validator_version() : TOOLS_RELEASE,
                            TOOLS_TESTED_RELEASE);
}
