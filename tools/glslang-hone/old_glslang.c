// The Makefile defines each HAVE_ macro if the installed header declares the function.
#include "tools/glslang-hone/old_glslang.h"

#include "tools/common/program.h"

#include <stdlib.h>

// In every version without these calls, a glslang_shader_t starts with a pointer to its TShader,
// and that class's methods are exported.
void tshader_set_entry_point(void *tshader,
                             const char *name) __asm__("_ZN7glslang7TShader13setEntryPointEPKc");
void tshader_set_source_entry_point(void *tshader, const char *name) __asm__(
    "_ZN7glslang7TShader19setSourceEntryPointEPKc");

void shader_set_entry_point(glslang_shader_t *shader, const char *name) {
#ifdef HAVE_glslang_shader_set_entry_point
    glslang_shader_set_entry_point(shader, name);
#else
    tshader_set_entry_point(*(void **)shader, name);
#endif
}

void shader_set_source_entry_point(glslang_shader_t *shader, const char *name) {
#ifdef HAVE_glslang_shader_set_source_entry_point
    glslang_shader_set_source_entry_point(shader, name);
#else
    tshader_set_source_entry_point(*(void **)shader, name);
#endif
}

void tshader_set_debug_info(void *tshader,
                            bool is_on) __asm__("_ZN7glslang7TShader12setDebugInfoEb");

void shader_keep_scopes(glslang_shader_t *shader) {
    tshader_set_debug_info(*(void **)shader, true);
}

void shader_set_text(glslang_shader_t *shader, glslang_input_t *input) {
#ifdef HAVE_glslang_shader_set_preprocessed_code
    glslang_shader_set_preprocessed_code(shader, input->code);
#else
    // Preprocessing a filler of the same length makes a buffer that the text can be copied into.
    const char *text = input->code;
    size_t length = strlen(text);
    const char *head = input->language == GLSLANG_SOURCE_GLSL ? "#version 450\n" : "";
    char *filler = format_string("%s%*s", head, (int)length, "");
    memset(filler + strlen(head), ';', length);
    input->code = filler;
    glslang_shader_preprocess(shader, input);
    input->code = text;
    free(filler);
    char *buffer = (char *)glslang_shader_get_preprocessed_code(shader);
    memcpy(must_have(strlen(buffer) >= length ? buffer : NULL), text, length + 1);
#endif
}

void tshader_set_sampler_transform(void *tshader, int mode) __asm__(
    "_ZN7glslang7TShader30setTextureSamplerTransformModeE30EShTextureSamplerTransformMode");
void tshader_set_hlsl_io_mapping(void *tshader,
                                 bool is_on) __asm__("_ZN7glslang7TShader16setHlslIoMappingEb");
void tshader_set_invert_y(void *tshader, bool is_on) __asm__("_ZN7glslang7TShader10setInvertYEb");
void tshader_set_nan_clamp(void *tshader,
                           bool is_on) __asm__("_ZN7glslang7TShader17setNanMinMaxClampEb");

void shader_combine_samplers(glslang_shader_t *shader) {
    tshader_set_sampler_transform(*(void **)shader,
                                  GLSLANG_TEX_SAMP_TRANS_UPGRADE_TEXTURE_REMOVE_SAMPLER);
}

void shader_map_hlsl_registers(glslang_shader_t *shader) {
    tshader_set_hlsl_io_mapping(*(void **)shader, true);
}

void shader_invert_y(glslang_shader_t *shader) {
    tshader_set_invert_y(*(void **)shader, true);
}

void shader_clamp_nans(glslang_shader_t *shader) {
    tshader_set_nan_clamp(*(void **)shader, true);
}

// Its setter is inline. The flag is the field of the TShader that follows the client and the
// target.
bool shader_use_hlsl_functionality(glslang_shader_t *shader, const glslang_input_t *input) {
    enum { MAX_OFFSET = 256 };
    const int before[] = {input->client, input->client_version, input->target_language,
                          input->target_language_version};
    char *tshader = *(char **)shader;
    for (size_t offset = 0; offset < MAX_OFFSET; offset += sizeof(int)) {
        if (!memcmp(tshader + offset, before, sizeof before)) {
            *(bool *)(tshader + offset + sizeof before) = true;
            return true;
        }
    }
    return false;
}
