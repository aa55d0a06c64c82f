// glslc-hone: the driver of glslang-hone, with the command line of glslc.
#include "tools/common/files.h"
#include "tools/glslang-hone/compile.h"
#include "tools/glslang-hone/outputs.h"
#include "tools/glslang-hone/settings.h"
#include "tools/glslc-hone/messages.h"
#include "tools/glslc-hone/optimize.h"
#include "tools/glslc-hone/preprocessed.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// The work on one source.
typedef struct Job {
    const Command *command;
    Request request;
    Source source;
    char *module_name; // of its module, whether or not that is written
} Job;

static const char *base_name(const char *path) {
    return path + folder_part_length(path);
}

static const char *extension_of(const char *path) {
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot + 1 : "";
}

static const Stage *stage_of_name(const char *path) {
    return stage_named(extension_of(path), strlen(extension_of(path)));
}

// a/lit.frag gives lit.frag.spv, but only the first six stages keep their extension.
static char *module_name_of(const Command *command, const char *path) {
    if (command->request.output && command->product < PRODUCT_PREPROCESSED)
        return format_string("%s", command->request.output);
    const char *name = base_name(path), *dot = strrchr(name, '.');
    const Stage *stage = stage_of_name(path);
    bool stays_whole = !dot || (stage && stage->stage <= GLSLANG_STAGE_COMPUTE);
    return format_string("%.*s.%s", (int)(stays_whole ? strlen(name) : (size_t)(dot - name)), name,
                         command->product == PRODUCT_ASSEMBLY ? "spvasm" : "spv");
}

static const char *output_of(const Job *job) {
    Product product = job->command->product;
    return job->request.output               ? job->request.output
           : product == PRODUCT_PROGRAM      ? "a.spv"
           : product >= PRODUCT_PREPROCESSED ? "-"
                                             : job->module_name;
}

static bool write_rule(FILE *stream, const Job *job) {
    if (job->command->depfile_target)
        fputs(job->command->depfile_target, stream);
    else
        print_for_make(stream, job->module_name);
    fputc(':', stream);
    for (size_t at = 0; at < job->source.path_count; at++) {
        fputc(' ', stream);
        print_for_make(stream, input_name(job->source.paths[at]));
    }
    fputc('\n', stream);
    return true;
}

static bool write_product(FILE *stream, const Job *job) {
    if (job->command->product == PRODUCT_PREPROCESSED)
        return write_preprocessed(stream, &job->request, &job->source);
    if (job->command->product == PRODUCT_DEPENDENCIES) {
        char *text = preprocess_or_report(&job->request, job->source.text);
        bool is_right = text != NULL;
        free(text);
        return is_right && write_rule(stream, job);
    }
    size_t count = 0;
    uint32_t *words = compile(&job->request, &job->source, &count);
    bool written = words && optimize_and_write(stream, job->command, &job->request, words, count);
    free(words);
    return written;
}

// The file stays as it was unless `write` succeeds.
static bool save(const Job *job, const char *path, bool (*write)(FILE *stream, const Job *job)) {
    if (overwrites(path, (const char *const *)job->source.paths, job->source.path_count))
        return false;
    Bytes bytes = {0};
    FILE *stream = must_have(open_memstream(&bytes.data, &bytes.size));
    bool written = write(stream, job);
    must_have(fclose(stream) ? NULL : bytes.data);
    int error = written ? write_file(path, bytes.data, bytes.size) : 0;
    if (error)
        print_error(NULL, "cannot open output file: '%s': %s", path, strerror(error));
    free(bytes.data);
    return written && !error;
}

static bool save_depfile(const Job *job) {
    const char *named = job->request.depfile;
    char *path = named ? format_string("%s", named) : format_string("%s.d", job->module_name);
    bool saved = save(job, path, write_rule);
    free(path);
    return saved;
}

static bool refuse_without_stage(const char *path) {
    const char *extension = extension_of(path);
    if (!strcmp(extension, "glsl") || !strcmp(extension, "hlsl"))
        print_error(NULL, "'%s': .%s file encountered but no -fshader-stage specified ahead", path,
                    extension);
    else if (is_standard_stream(path))
        print_error(NULL, "'-': -fshader-stage required when input is from standard input \"-\"");
    else
        print_error(NULL, "'%s': file not recognized: File format not recognized", path);
    return false;
}

// The stage is that of the flag, else that of the pragma, else that of the name. The preprocessor
// needs one before that is known.
static bool load(Job *job, const Input *input) {
    Request *request = &job->request;
    if (!is_standard_stream(input->path) && access(input->path, R_OK)) {
        print_error(NULL, "cannot open input file: '%s': %s", input->path, strerror(errno));
        return false;
    }
    static const Stage unknown = {.stage = GLSLANG_STAGE_VERTEX};
    request->stage = input->stage ? input->stage : stage_of_name(input->path);
    request->stage = request->stage ? request->stage : &unknown;
    if (!load_source(&job->source, request, preprocess))
        return false;
    if (job->command->product >= PRODUCT_PREPROCESSED)
        return true;
    if (!input->stage && !read_stage_pragma(request, &job->source))
        return false;
    if (request->forced_version && !force_version(request, &job->source))
        return false;
    memcpy(request->binding_bases, job->command->binding_bases[request->stage->stage],
           sizeof request->binding_bases);
    return request->stage != &unknown || refuse_without_stage(input->path);
}

static bool build(const Command *command, const Input *input) {
    Job job = {command, command->request, {0}, module_name_of(command, input->path)};
    job.request.input = input->path;
    job.request.entry_point = input->entry_point;
    if (input->language == LANGUAGE_HLSL ||
        (input->language == LANGUAGE_BY_NAME && !strcmp(extension_of(input->path), "hlsl"))) {
        job.request.asked |= ASK_HLSL;
        job.request.forced_version = 0;
    }
    bool built = load(&job, input) && (!command->writes_depfiles || save_depfile(&job)) &&
                 save(&job, output_of(&job), write_product);
    source_destroy(&job.source);
    free(job.module_name);
    return built;
}

static bool build_all(const Command *command) {
    glslang_initialize_process();
    bool built = true;
    for (size_t at = 0; at < command->input_count; at++)
        built &= build(command, &command->inputs[at]);
    glslang_finalize_process();
    print_message_count();
    return built;
}

int main(int argc, char **argv) {
    program_start("glslc"); // scripts look for its name in messages
    static Command command; // wrong usage exits with it in use
    parse_command(&command, argc - 1, (const char *const *)argv + 1);
    bool succeeded = true;
    if (command.request.asked & ASK_HELP)
        print_glslc_help();
    else if (command.request.asked & ASK_VERSION)
        print_version("glslc-hone");
    else
        succeeded = build_all(&command);
    command_destroy(&command);
    return program_finish(succeeded ? EXIT_OK : EXIT_FAILED);
}
