#include "ir/grammar/environment.h"

#include <string.h>

bool environment_named(const char *name, Environment *environment) {
    static const struct {
        char name[sizeof "opencl1.2embedded"];
        uint8_t api, api_minor, spirv_minor;
    } known[] = {
        {"vulkan1.0", API_VULKAN, 0, 0},
        {"vulkan1.1", API_VULKAN, 1, 3},
        {"vulkan1.2", API_VULKAN, 2, 5},
        {"vulkan1.3", API_VULKAN, 3, 6},
        {"vulkan1.4", API_VULKAN, 4, 6},
        {"vulkan1.1spv1.4", API_VULKAN, 1, 4},
        {"spv1.0", API_ANY, 0, 0},
        {"spv1.1", API_ANY, 0, 1},
        {"spv1.2", API_ANY, 0, 2},
        {"spv1.3", API_ANY, 0, 3},
        {"spv1.4", API_ANY, 0, 4},
        {"spv1.5", API_ANY, 0, 5},
        {"spv1.6", API_ANY, 0, 6},
        {"opencl1.2", API_OPENCL, 0, 0},
        {"opencl1.2embedded", API_OPENCL, 0, 0},
        {"opencl2.0", API_OPENCL, 0, 0},
        {"opencl2.0embedded", API_OPENCL, 0, 0},
        {"opencl2.1", API_OPENCL, 0, 0},
        {"opencl2.1embedded", API_OPENCL, 0, 0},
        {"opencl2.2", API_OPENCL, 0, 2},
        {"opencl2.2embedded", API_OPENCL, 0, 2},
        {"opengl4.0", API_OPENGL, 0, 0},
        {"opengl4.1", API_OPENGL, 0, 0},
        {"opengl4.2", API_OPENGL, 0, 0},
        {"opengl4.3", API_OPENGL, 0, 0},
        {"opengl4.5", API_OPENGL, 0, 0},
    };
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
        if (!strcmp(name, known[i].name)) {
            *environment = (Environment){known[i].name, known[i].api, known[i].api_minor,
                                         SPIRV_VERSION(1, known[i].spirv_minor)};
            return true;
        }
    }
    return false;
}
