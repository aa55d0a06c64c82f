// Calls that glslang's C interface lacks in some versions, made to work in all.
#pragma once

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/build_info.h>

enum { NEWEST_VULKAN_MINOR = GLSLANG_VERSION_MAJOR * 100 + GLSLANG_VERSION_MINOR >= 1501 ? 4 : 3 };

void shader_set_entry_point(glslang_shader_t *shader, const char *name);
void shader_set_source_entry_point(glslang_shader_t *shader, const char *name);

// Has the shader parse `input->code` as it is. The only other way is through the preprocessor's
// output, which garbles pragmas such as `STDGL invariant(all)`.
void shader_set_text(glslang_shader_t *shader, glslang_input_t *input);

// Has the parser keep each lexical block, for debug information. No version has this call.
void shader_keep_scopes(glslang_shader_t *shader);

// Nor has every version these.
void shader_combine_samplers(glslang_shader_t *shader);
void shader_map_hlsl_registers(glslang_shader_t *shader);
void shader_invert_y(glslang_shader_t *shader);
void shader_clamp_nans(glslang_shader_t *shader);
// Allows SPV_GOOGLE_hlsl_functionality1. `input` is what the shader was created with.
bool shader_use_hlsl_functionality(glslang_shader_t *shader, const glslang_input_t *input);
