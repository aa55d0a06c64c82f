#include "tools/glslang-hone/settings.h"

#include <ctype.h>
#include <stdlib.h>

static const Stage stages[] = {
    {"vert", "vertex", GLSLANG_STAGE_VERTEX},
    {"tesc", "tesscontrol", GLSLANG_STAGE_TESSCONTROL},
    {"tese", "tesseval", GLSLANG_STAGE_TESSEVALUATION},
    {"geom", "geometry", GLSLANG_STAGE_GEOMETRY},
    {"frag", "fragment", GLSLANG_STAGE_FRAGMENT},
    {"comp", "compute", GLSLANG_STAGE_COMPUTE},
    {"mesh", "mesh", GLSLANG_STAGE_MESH},
    {"task", "task", GLSLANG_STAGE_TASK},
    {"rgen", "raygen", GLSLANG_STAGE_RAYGEN},
    {"rint", "intersect", GLSLANG_STAGE_INTERSECT},
    {"rahit", "anyhit", GLSLANG_STAGE_ANYHIT},
    {"rchit", "closest", GLSLANG_STAGE_CLOSESTHIT},
    {"rmiss", "miss", GLSLANG_STAGE_MISS},
    {"rcall", "callable", GLSLANG_STAGE_CALLABLE},
    {0},
};

static bool is_word(const char *word, const char *text, size_t length) {
    return strlen(word) == length && !strncmp(word, text, length);
}

const Stage *stage_named(const char *name, size_t length) {
    for (const Stage *stage = stages; stage->name; stage++)
        if (is_word(stage->name, name, length))
            return stage;
    return NULL;
}

const Stage *stage_with_long_name(const char *name, size_t length) {
    for (const Stage *stage = stages; stage->name; stage++)
        if (is_word(stage->long_name, name, length))
            return stage;
    return NULL;
}

size_t identifier_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

bool extend_preamble(Request *request, char *line) {
    bool is_one_line = !strpbrk(line, "\r\n");
    char *preamble = format_string("%s%s\n", request->preamble, line);
    free(request->preamble);
    free(line);
    request->preamble = preamble;
    return is_one_line;
}

bool is_version(const char *text, const char *family, int highest, int *minor) {
    size_t length = strlen(family);
    if (strncmp(text, family, length) != 0 || text[length] < '0' || text[length] > '0' + highest ||
        text[length + 1])
        return false;
    *minor = text[length] - '0';
    return true;
}

int spirv_minor_of_vulkan(int vulkan_minor) {
    static const int minors[] = {0, 3, 5, 6, 6};
    return minors[vulkan_minor];
}

char *environment_flag(const Request *request) {
    static const int vulkan_minor_of_spirv[] = {0, 1, 1, 1, 1, 2, 3};
    int spirv = request->spirv_minor, vulkan = vulkan_minor_of_spirv[spirv];
    if (request->asked & ASK_OPENGL)
        return format_string(spirv ? "--target-env=spv1.%d" : "--target-env=opengl4.5", spirv);
    if (vulkan < request->vulkan_minor)
        vulkan = request->vulkan_minor;
    return format_string("--target-env=vulkan1.%d%s", vulkan,
                         vulkan == 1 && spirv == 4 ? "spv1.4" : "");
}
