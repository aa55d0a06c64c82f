// Compiles a shader with glslang and hands the words to libhone. Prints both sizes.
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <hone.h>
#include <stdio.h>

static const char source[] = "#version 450\n"
                             "layout(location = 0) out vec4 color;\n"
                             "float twice(float x) { return x + x; }\n"
                             "void main() { color = vec4(twice(0.25)); }\n";

// With shaderc, the words are shaderc_result_get_bytes, and their count is
// shaderc_result_get_length / 4.
static bool optimize(const uint32_t *words, size_t word_count) {
    hone_optimizer *optimizer = hone_optimizer_create();
    hone_optimizer_add_flag(optimizer, "-O");
    hone_result *result = hone_optimizer_run(optimizer, words, word_count);

    for (const hone_diagnostic *d = hone_result_diagnostics(result); d; d = hone_diagnostic_next(d))
        fprintf(stderr, "%s\n", hone_diagnostic_message(d));
    size_t optimized_count;
    bool succeeded = hone_result_words(result, &optimized_count) != NULL;
    if (succeeded)
        printf("%zu words became %zu\n", word_count, optimized_count);

    hone_result_destroy(result);
    hone_optimizer_destroy(optimizer);
    return succeeded;
}

int main(void) {
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_FRAGMENT,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_0,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_0,
        .code = source,
        .default_version = 100,
        .default_profile = GLSLANG_NO_PROFILE,
        .resource = glslang_default_resource(),
    };
    glslang_initialize_process();
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    bool succeeded =
        glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input);
    if (succeeded) {
        glslang_program_add_shader(program, shader);
        succeeded = glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT);
    }
    if (succeeded) {
        glslang_program_SPIRV_generate(program, input.stage);
        succeeded = optimize(glslang_program_SPIRV_get_ptr(program),
                             glslang_program_SPIRV_get_size(program));
    }
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    glslang_finalize_process();
    return succeeded ? 0 : 1;
}
