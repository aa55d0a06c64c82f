// A compiler built from glslang with the stand-in's archive: a compute shader in, a module out.
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdio.h>

int main(void) {
    static char text[1 << 20];
    if (!fread(text, 1, sizeof text - 1, stdin))
        return 1;
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_COMPUTE,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_1,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_3,
        .code = text,
        .default_version = 100,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource = glslang_default_resource(),
    };
    glslang_initialize_process();
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
        return 1;
    glslang_program_add_shader(program, shader);
    if (!glslang_program_link(program, input.messages))
        return 1;
    glslang_spv_options_t options = {.optimize_size = true};
    glslang_program_SPIRV_generate_with_options(program, input.stage, &options);
    fwrite(glslang_program_SPIRV_get_ptr(program), sizeof(unsigned),
           glslang_program_SPIRV_get_size(program), stdout);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    glslang_finalize_process();
    return 0;
}
