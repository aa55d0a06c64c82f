// glslang-hone: GLSL or HLSL in, optimized SPIR-V out, in one process.
#include "tools/common/files.h"
#include "tools/glslang-hone/compile.h"
#include "tools/glslang-hone/outputs.h"

#include <stdlib.h>

enum { WORDS_PER_LINE = 8 };

static bool save(const Request *request, const char *path, const void *data, size_t size) {
    int error = request->output_folder ? make_parent_folders(path) : 0;
    if (!error)
        error = write_file(path, data, size);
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

// Each output of a pipeline depends on every source.
static bool save_depfile(const Request *request, const Source *sources) {
    Bytes text = {0};
    FILE *stream = must_have(open_memstream(&text.data, &text.size));
    for (size_t part = 0; part < request->part_count; part++) {
        fputs(part ? " " : "", stream);
        print_for_make(stream, request->parts[part].output);
    }
    fputc(':', stream);
    for (size_t part = 0; part < request->part_count; part++) {
        const Source *source = &sources[part];
        for (size_t i = is_standard_stream(request->parts[part].input); i < source->path_count;
             i++) {
            fputc(' ', stream);
            print_for_make(stream, source->paths[i]);
        }
    }
    fputc('\n', stream);
    return save_text(request->parts, request->depfile, stream, &text);
}

static void check_outputs(const Request *request, const Source *sources) {
    size_t count = request->part_count;
    const char **outputs = must_have(calloc(count + 2, sizeof *outputs));
    for (size_t part = 0; part < count; part++)
        outputs[part] = request->parts[part].output;
    outputs[count++] = request->depfile;
    outputs[count++] = request->reflection;
    bool clashes = false;
    for (size_t i = 0; i < count && !clashes; i++) {
        for (const Source *source = sources; source != sources + request->part_count; source++)
            clashes = clashes || overwrites(outputs[i], (const char *const *)source->paths,
                                            source->path_count);
        clashes =
            clashes ||
            overwrites(outputs[i], request->config_files.items, request->config_files.count) ||
            overwrites(outputs[i], outputs, i);
    }
    free(outputs);
    if (clashes)
        exit(EXIT_USAGE);
}

// NULL if a source does not compile.
static hone_result *compile_and_optimize(const Request *request, const Source *sources) {
    hone_input *modules = must_have(calloc(request->part_count, sizeof *modules));
    bool compiled = true;
    for (size_t part = 0; part < request->part_count; part++) {
        size_t count = 0;
        const uint32_t *words = compile(&request->parts[part], &sources[part], &count);
        modules[part] = (hone_input){words, count * sizeof *words};
        compiled &= words != NULL;
    }
    hone_result *result = NULL;
    if (compiled)
        result = must_have(
            request->asked & ASK_PIPELINE
                ? hone_optimizer_run_pipeline(request->optimizer, modules, request->part_count)
                : hone_optimizer_run_bytes(request->optimizer, modules->bytes, modules->size));
    for (size_t part = 0; part < request->part_count; part++)
        free((void *)modules[part].bytes);
    free(modules);
    return result;
}

static const hone_result *result_of_part(const Request *request, const hone_result *result,
                                         size_t part) {
    return request->asked & ASK_PIPELINE ? hone_result_module(result, part) : result;
}

static bool build(const Request *request, const Source *sources) {
    check_outputs(request, sources);
    hone_result *result = compile_and_optimize(request, sources);
    for (size_t part = 0; result && part < request->part_count; part++)
        print_result(stderr, input_name(request->parts[part].input),
                     result_of_part(request, result, part));
    const char *reflection = hone_result_text(result, HONE_TEXT_REFLECTION);
    bool built = hone_result_status(result) == HONE_STATUS_OK &&
                 (!reflection ||
                  save(request->parts, request->reflection, reflection, strlen(reflection))) &&
                 (!request->depfile || save_depfile(request, sources));
    for (size_t part = 0; built && part < request->part_count; part++) {
        size_t count = 0;
        const uint32_t *words = hone_result_words(result_of_part(request, result, part), &count);
        built = save_module(&request->parts[part], words, count);
    }
    hone_result_destroy(result);
    return built;
}

static bool load_and_build(const Request *request) {
    Source *sources = must_have(calloc(request->part_count, sizeof *sources));
    bool loaded = true;
    for (size_t part = 0; part < request->part_count; part++)
        loaded &= load_source(&sources[part], &request->parts[part], preprocess);
    bool built = loaded && build(request, sources);
    for (size_t part = 0; part < request->part_count; part++)
        source_destroy(&sources[part]);
    free(sources);
    return built;
}

static ExitStatus serve(const Request *request) {
    if (request->asked & ASK_HELP) {
        print_help();
        return EXIT_OK;
    }
    if (request->asked & ASK_VERSION) {
        print_version("glslang-hone");
        return EXIT_OK;
    }
    glslang_initialize_process();
    bool built = load_and_build(request);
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
