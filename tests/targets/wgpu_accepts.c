// Asks wgpu whether it accepts each module whose path is on a line of standard input, and answers
// on a line of standard output: "accepted", or "refused" and the reason. A module that aborts naga
// ends the process, so consumers.py starts another for the rest.
//
// The arguments are optional features to enable, named as in --webgpu-features.

#include "tests/targets/wgpu_device.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    WGPUFeatureName feature;
} optional_features[] = {
    {"f16", WGPUFeatureName_ShaderF16},
    {"dual-source-blending", WGPUFeatureName_DualSourceBlending},
    {"subgroups", (WGPUFeatureName)WGPUNativeFeature_Subgroup},
    {"primitive-index", (WGPUFeatureName)WGPUNativeFeature_ShaderPrimitiveIndex},
};

enum {
    MAX_WORDS = 1 << 24,
    FEATURE_COUNT = sizeof optional_features / sizeof optional_features[0]
};

static void print_verdict(WGPUPopErrorScopeStatus status, WGPUErrorType type,
                          WGPUStringView message, void *unused, void *also_unused) {
    (void)status, (void)unused, (void)also_unused;
    printf("%s", type == WGPUErrorType_NoError ? "accepted" : "refused ");
    for (size_t at = 0; message.data && at < message.length; at++)
        putchar(message.data[at] == '\n' ? ' ' : message.data[at]);
    putchar('\n');
}

static WGPUDevice open_device(char **names, int name_count) {
    WGPUFeatureName features[FEATURE_COUNT];
    size_t count = 0;
    for (int row = 0; row < FEATURE_COUNT; row++) {
        bool is_named = false;
        for (int at = 0; at < name_count; at++)
            is_named |= !strcmp(names[at], optional_features[row].name);
        if (is_named)
            features[count++] = optional_features[row].feature;
    }
    return open_wgpu_device(features, count);
}

static void judge(WGPUDevice device, const uint32_t *words, size_t count) {
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
    WGPUShaderModule shader = create_spirv_shader(device, words, count);
    wgpuDevicePopErrorScope(device, (WGPUPopErrorScopeCallbackInfo){.callback = print_verdict});
    wgpuShaderModuleRelease(shader);
}

int main(int argc, char **argv) {
    WGPUDevice device = open_device(argv + 1, argc - 1);
    if (!device) {
        (void)fputs("wgpu finds no Vulkan device with these features\n", stderr);
        return EXIT_FAILURE;
    }
    static uint32_t words[MAX_WORDS];
    char path[FILENAME_MAX];
    while (fgets(path, sizeof path, stdin)) {
        path[strcspn(path, "\n")] = '\0';
        FILE *file = fopen(path, "rb");
        if (!file) {
            perror(path);
            return EXIT_FAILURE;
        }
        judge(device, words, fread(words, sizeof *words, MAX_WORDS, file));
        (void)fclose(file);
        (void)fflush(stdout);
    }
    return EXIT_SUCCESS;
}
