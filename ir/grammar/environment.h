// What --target-env names: the API that a module is for.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

typedef enum Api { API_ANY, API_VULKAN, API_OPENGL, API_OPENCL } Api;

typedef struct Environment {
    const char *name;
    Api api;
    uint32_t api_minor; // of Vulkan 1.x
    uint32_t version;   // the newest SPIR-V that it takes
} Environment;

#define DEFAULT_ENVIRONMENT ((Environment){"spv1.6", API_ANY, 0, SPIRV_VERSION(1, 6)})

// Leaves `environment` alone if there is none of that name.
bool environment_named(const char *name, Environment *environment);
