// glslang-hone: GLSL or HLSL in, optimized SPIR-V out, in one process.
#include "tools/common/files.h"
#include "tools/glslang-hone/compile.h"
#include "tools/glslang-hone/old_glslang.h"

#include <stdlib.h>

enum { WORDS_PER_LINE = 8 };

static bool save(const Request *request, const char *path, const void *data, size_t size) {
    int error = write_file(path, data, size);
    if (error)
        print_error(input_name(request->input), "cannot write %s: %s", path, strerror(error));
    return !error;
}

static bool save_text(const Request *request, const char *path, FILE *stream, Bytes *text) {
    must_have(fclose(stream) ? NULL : text->data);
    bool saved = save(request, path, text->data, text->size);
    free(text->data);
    return saved;
}

static bool save_module(const Request *request, const uint32_t *words, size_t count) {
    if (!(request->asked & ASK_HEX))
        return save(request, request->output, words, count * sizeof *words);
    Bytes text = {0};
    FILE *stream = must_have(open_memstream(&text.data, &text.size));
    if (request->array_name)
        fprintf(stream, "#pragma once\nconst uint32_t %s[] = {\n", request->array_name);
    for (size_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count;
        fprintf(stream, "%s0x%08x%s%s", i % WORDS_PER_LINE ? "" : "\t", words[i],
                is_last ? "" : ",", is_last || (i + 1) % WORDS_PER_LINE == 0 ? "\n" : "");
    }
    if (request->array_name)
        fputs("};\n", stream);
    return save_text(request, request->output, stream, &text);
}

static void print_for_make(FILE *stream, const char *path) {
    for (; *path; path++) {
        if (strchr(" \t#:$", *path))
            fputc(*path == '$' ? '$' : '\\', stream);
        fputc(*path, stream);
    }
}

static bool save_depfile(const Request *request, const Source *source) {
    Bytes text = {0};
    FILE *stream = must_have(open_memstream(&text.data, &text.size));
    print_for_make(stream, request->output);
    fputc(':', stream);
    for (size_t i = is_standard_stream(request->input); i < source->path_count; i++) {
        fputc(' ', stream);
        print_for_make(stream, source->paths[i]);
    }
    fputc('\n', stream);
    return save_text(request, request->depfile, stream, &text);
}

static bool overwrites(const char *output, const char *const *inputs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_same_place(output, inputs[i])) {
            print_error(NULL, "writing %s would overwrite %s", output, inputs[i]);
            return true;
        }
    }
    return false;
}

static void check_outputs(const Request *request, const Source *source) {
    const char *const outputs[] = {request->output, request->depfile, request->reflection};
    for (size_t i = 0; i < sizeof outputs / sizeof outputs[0]; i++)
        if (overwrites(outputs[i], (const char *const *)source->paths, source->path_count) ||
            overwrites(outputs[i], request->config_files.items, request->config_files.count) ||
            overwrites(outputs[i], outputs, i))
            exit(EXIT_USAGE);
}

static bool build(const Request *request, const Source *source) {
    check_outputs(request, source);
    size_t count = 0;
    uint32_t *compiled = compile(request, source, &count);
    if (!compiled)
        return false;
    hone_result *result = hone_optimizer_run(request->optimizer, compiled, count);
    free(compiled);
    print_result(stderr, input_name(request->input), result);
    const uint32_t *words = hone_result_words(result, &count);
    const char *reflection = hone_result_text(result, HONE_TEXT_REFLECTION);
    bool built =
        words &&
        (!reflection || save(request, request->reflection, reflection, strlen(reflection))) &&
        (!request->depfile || save_depfile(request, source)) && save_module(request, words, count);
    hone_result_destroy(result);
    return built;
}

static ExitStatus serve(const Request *request) {
    if (request->asked & ASK_HELP) {
        print_help();
        return EXIT_OK;
    }
    if (request->asked & ASK_VERSION) {
        printf("glslang-hone %s, with glslang %d.%d.%d\n", hone_version(), GLSLANG_VERSION_MAJOR,
               GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
        print_build();
        return EXIT_OK;
    }
    glslang_initialize_process();
    Source source;
    bool built = load_source(&source, request, preprocess) && build(request, &source);
    source_destroy(&source);
    glslang_finalize_process();
    return built ? EXIT_OK : EXIT_FAILED;
}

int main(int argc, char **argv) {
    program_start("glslang-hone");
    Request request;
    parse_request(&request, argc - 1, (const char *const *)argv + 1);
    ExitStatus status = serve(&request);
    request_destroy(&request);
    return program_finish(status);
}
