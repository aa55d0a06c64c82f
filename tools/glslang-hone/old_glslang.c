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
