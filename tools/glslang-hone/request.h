// What a command line asks of the driver, and how glslang-hone's is read.
#pragma once

#include "tools/common/program.h"

#include <glslang/Include/glslang_c_interface.h>

typedef struct Strings {
    const char **items;
    size_t count;
} Strings;

typedef struct Stage {
    const char *name, *long_name;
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
    ASK_LIKE_GLSLC = 1 << 14, // in where includes are found, and in what is an error
    ASK_COMBINED_SAMPLERS = 1 << 15,
    ASK_HLSL_IO_MAPPING = 1 << 16,
    ASK_HLSL_FUNCTIONALITY = 1 << 17,
    ASK_INVERTED_Y = 1 << 18,
    ASK_NAN_CLAMP = 1 << 19,
};

enum { RESOURCE_KINDS = GLSLANG_RESOURCE_TYPE_UAV + 1 };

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
    int forced_version;            // or 0
    glslang_profile_t forced_profile;
    uint32_t binding_bases[RESOURCE_KINDS];
    // Prints one line of glslang's log.
    void (*print_message)(const struct Request *request, const char *line);
    hone_optimizer *optimizer;
    char *default_output;
    struct Request *parts;
    size_t part_count;
} Request;

// Exits on wrong usage.
void parse_request(Request *request, int count, const char *const *words);
void request_destroy(Request *request);
void print_help(void);
