// What the command lines of glslang-hone and glslc-hone both need to fill in a Request.
#pragma once

#include "tools/glslang-hone/request.h"

// Each is NULL for a name that is not known.
const Stage *stage_named(const char *name, size_t length);
const Stage *stage_with_long_name(const char *name, size_t length);

// 0 if the text does not start with one.
size_t identifier_length(const char *text);
// Frees the line. False if it is more than one.
bool extend_preamble(Request *request, char *line);

// Whether the text is `family` and then one digit, up to `highest`.
bool is_version(const char *text, const char *family, int highest, int *minor);
int spirv_minor_of_vulkan(int vulkan_minor);
// The oldest environment that has both of the versions asked for. The caller's to free.
char *environment_flag(const Request *request);
