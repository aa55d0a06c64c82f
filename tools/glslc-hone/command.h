// What a command line of glslc asks for.
#pragma once

#include "tools/glslang-hone/request.h"

// It ends the preamble.
#define INCLUDE_EXTENSION "#extension GL_GOOGLE_include_directive : enable"

// Where several are asked for, the last in this list wins.
typedef enum Product {
    PRODUCT_PROGRAM, // a.spv
    PRODUCT_MODULE,
    PRODUCT_ASSEMBLY,
    PRODUCT_PREPROCESSED,
    PRODUCT_DEPENDENCIES,
} Product;

typedef enum Format { FORMAT_UNSAID, FORMAT_BINARY, FORMAT_NUMBERS, FORMAT_C } Format;
typedef enum Language { LANGUAGE_BY_NAME, LANGUAGE_GLSL, LANGUAGE_HLSL } Language;

// A source, with the flags that count only for the sources after them.
typedef struct Input {
    const char *path, *entry_point;
    const Stage *stage; // NULL unless -fshader-stage gave it
    Language language;
} Input;

typedef struct Command {
    Request request; // all that is the same for each source
    Input *inputs, next_input;
    size_t input_count;
    Product product;
    Format format;
    const char *pipeline; // -O, -Os or NULL
    const char *depfile_target;
    bool writes_depfiles, preserves_bindings, names_spirv;
    uint32_t binding_bases[GLSLANG_STAGE_COUNT][RESOURCE_KINDS];
} Command;

// Exits on wrong usage, with status 1 as glslc does.
void parse_command(Command *command, int count, const char *const *words);
void command_destroy(Command *command);
void print_glslc_help(void);
