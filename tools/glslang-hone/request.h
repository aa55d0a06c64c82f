// What glslang-hone's command line asks for.
#pragma once

#include "tools/common/program.h"

#include <glslang/Include/glslang_c_interface.h>

typedef struct Strings {
    const char **items;
    size_t count;
} Strings;

typedef struct Stage {
    const char *name;
    glslang_stage_t stage;
} Stage;

enum {
    ASK_HLSL = 1 << 0,
    ASK_OPENGL = 1 << 1,
    ASK_VULKAN = 1 << 2,
    ASK_STDIN = 1 << 3,
    ASK_HEX = 1 << 4,
    ASK_LINES = 1 << 5,
    ASK_DEBUG_INFO = 1 << 6,
    ASK_DEBUG_SOURCE = 1 << 7,
    ASK_STRIP = 1 << 8,
    ASK_NO_OPTIMIZATION = 1 << 9,
    ASK_HELP = 1 << 10,
    ASK_VERSION = 1 << 11,
    ASK_NO_WARNINGS = 1 << 12,
    ASK_PIPELINE = 1 << 13,
};

// The whole command line, or its part for one source: a copy with the input, output and stage.
typedef struct Request {
    uint32_t asked; // ASK_* bits
    const char *input, *output, *output_folder, *depfile, *reflection, *array_name;
    const char *entry_point, *source_entry_point;
    const Stage *stage;
    Strings include_folders, config_files;
    char *preamble;
    int vulkan_minor, spirv_minor; // of versions 1.x
    int messages, shader_options;  // glslang's bits
    hone_optimizer *optimizer;
    char *default_output;
    struct Request *parts;
    size_t part_count;
} Request;

// Exits on wrong usage.
void parse_request(Request *request, int count, const char *const *words);
void request_destroy(Request *request);
void print_help(void);
