#include "tools/glslang-hone/compile.h"

#include "tools/glslang-hone/old_glslang.h"

#include <glslang/Public/resource_limits_c.h>
#include <stdlib.h>

static glslang_input_t input_for(const Request *request, const char *text) {
    bool is_hlsl = request->asked & ASK_HLSL, is_opengl = request->asked & ASK_OPENGL;
    int messages = request->messages | GLSLANG_MSG_SPV_RULES_BIT;
    if (!is_opengl)
        messages |= GLSLANG_MSG_VULKAN_RULES_BIT;
    if (request->asked & ASK_LINES)
        messages |= GLSLANG_MSG_DEBUG_INFO_BIT;
    if (request->asked & ASK_LIKE_GLSLC)
        messages |= GLSLANG_MSG_CASCADING_ERRORS_BIT;
    if (is_hlsl)
        messages |= GLSLANG_MSG_READ_HLSL_BIT | GLSLANG_MSG_HLSL_LEGALIZATION_BIT;
    int default_version = request->asked & ASK_LIKE_GLSLC ? 110 : 100;
    return (glslang_input_t){
        .language = is_hlsl ? GLSLANG_SOURCE_HLSL : GLSLANG_SOURCE_GLSL,
        .stage = request->stage->stage,
        .client = is_opengl ? GLSLANG_CLIENT_OPENGL : GLSLANG_CLIENT_VULKAN,
        .client_version = is_opengl ? GLSLANG_TARGET_OPENGL_450
                                    : GLSLANG_TARGET_VULKAN_1_0 | request->vulkan_minor << 12,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_0 | request->spirv_minor << 8,
        .code = text,
        .default_version = request->forced_version ? request->forced_version : default_version,
        .default_profile = request->forced_version ? request->forced_profile : GLSLANG_NO_PROFILE,
        .force_default_version_and_profile = request->forced_version != 0,
        .messages = messages,
        .resource = glslang_default_resource(),
    };
}

static void print_log(const Request *request, const char *log) {
    while (log && *log) {
        char *line = format_string("%.*s", (int)strcspn(log, "\n"), log);
        log += strlen(line);
        log += *log == '\n';
        if (*line)
            request->print_message(request, line);
        free(line);
    }
}

static char *run_preprocessor(const Request *request, const char *text, bool reports_errors) {
    glslang_input_t input = input_for(request, text);
    input.messages |= GLSLANG_MSG_CASCADING_ERRORS_BIT | GLSLANG_MSG_SUPPRESS_WARNINGS_BIT;
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_shader_set_preamble(shader, request->preamble);
    char *output = NULL;
    if (glslang_shader_preprocess(shader, &input) || !reports_errors)
        output = format_string("%s", glslang_shader_get_preprocessed_code(shader));
    else
        print_log(request, glslang_shader_get_info_log(shader));
    glslang_shader_delete(shader);
    return output;
}

char *preprocess(const Request *request, const char *text) {
    return run_preprocessor(request, text, false);
}

char *preprocess_or_report(const Request *request, const char *text) {
    return run_preprocessor(request, text, true);
}

// Returns false if it holds a warning that must fail the run.
static bool report_log(const Request *request, const char *log) {
    print_log(request, log);
    bool fails = request->asked & ASK_NO_WARNINGS && log && strstr(log, "WARNING:");
    if (fails && !(request->asked & ASK_LIKE_GLSLC))
        print_error(input_name(request->input), "a warning is an error under -Werror");
    return !fails;
}

static bool set_options(const Request *request, glslang_shader_t *shader,
                        const glslang_input_t *input) {
    glslang_shader_set_options(shader, request->shader_options);
    for (int kind = 0; kind < RESOURCE_KINDS; kind++)
        glslang_shader_shift_binding(shader, (glslang_resource_type_t)kind,
                                     request->binding_bases[kind]);
    if (request->asked & ASK_COMBINED_SAMPLERS)
        shader_combine_samplers(shader);
    if (request->asked & ASK_HLSL_IO_MAPPING)
        shader_map_hlsl_registers(shader);
    if (request->asked & ASK_INVERTED_Y)
        shader_invert_y(shader);
    if (request->asked & ASK_NAN_CLAMP)
        shader_clamp_nans(shader);
    if (!(request->asked & ASK_HLSL_FUNCTIONALITY) || shader_use_hlsl_functionality(shader, input))
        return true;
    request->print_message(request, "ERROR: this glslang cannot be asked for hlsl_functionality1");
    return false;
}

static bool parse(const Request *request, glslang_shader_t *shader, glslang_input_t *input,
                  const char *preamble) {
    shader_set_text(shader, input);
    glslang_shader_set_preamble(shader, preamble);
    if (!set_options(request, shader, input))
        return false;
    if (request->entry_point || request->asked & ASK_HLSL)
        shader_set_entry_point(shader, request->entry_point ? request->entry_point : "main");
    if (request->source_entry_point)
        shader_set_source_entry_point(shader, request->source_entry_point);
    if (request->asked & ASK_DEBUG_INFO)
        shader_keep_scopes(shader);
    bool parsed = glslang_shader_parse(shader, input);
    return report_log(request, glslang_shader_get_info_log(shader)) && parsed;
}

static bool link_program(const Request *request, glslang_program_t *program, int messages) {
    bool linked = glslang_program_link(program, messages & ~GLSLANG_MSG_SUPPRESS_WARNINGS_BIT) &&
                  glslang_program_map_io(program);
    const char *log = glslang_program_get_info_log(program);
    linked &= report_log(request, log);
    // For HLSL glslang only warns of this, and then makes a shader that does nothing.
    if (!linked || request->asked & ASK_LIKE_GLSLC || !strstr(log, "Entry point not found"))
        return linked;
    print_error(input_name(request->input), "the entry point is missing; name it with -e");
    return false;
}

static uint32_t *generate(const Request *request, const Source *source, glslang_program_t *program,
                          size_t *word_count) {
    glslang_stage_t stage = request->stage->stage;
    if (request->asked & ASK_LINES) {
        glslang_program_set_source_file(program, stage, input_name(request->input));
        glslang_program_add_source_text(program, stage, source->main_text,
                                        strlen(source->main_text));
    }
    glslang_spv_options_t options = {
        .generate_debug_info = request->asked & ASK_LINES,
        .disable_optimizer = true,
        .emit_nonsemantic_shader_debug_info = request->asked & ASK_DEBUG_INFO,
        .emit_nonsemantic_shader_debug_source = request->asked & ASK_DEBUG_SOURCE,
    };
    glslang_program_SPIRV_generate_with_options(program, stage, &options);
    print_log(request, glslang_program_SPIRV_get_messages(program));
    *word_count = glslang_program_SPIRV_get_size(program);
    uint32_t *words = must_have(calloc(*word_count + 1, sizeof *words));
    glslang_program_SPIRV_get(program, words);
    return words;
}

uint32_t *compile(const Request *request, const Source *source, size_t *word_count) {
    bool names_files = !(request->asked & ASK_HLSL) && strcmp(source->text, source->main_text) != 0;
    char *preamble = format_string(
        "%s%s", request->preamble,
        names_files ? "#extension GL_GOOGLE_cpp_style_line_directive : enable\n" : "");
    glslang_input_t input = input_for(request, source->text);
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    uint32_t *words = NULL;
    if (parse(request, shader, &input, preamble)) {
        glslang_program_add_shader(program, shader);
        if (link_program(request, program, input.messages))
            words = generate(request, source, program, word_count);
    }
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    free(preamble);
    return words;
}
