#include "tools/glslc-hone/optimize.h"

#include "tools/glslang-hone/settings.h"
#include "tools/glslc-hone/messages.h"

#include <stdlib.h>

enum { WORDS_PER_LINE = 4 };

static const char FLAGS_VARIABLE[] = "SPIRV_HONE_FLAGS";

static bool has_passes(const Command *command, const Request *request) {
    return command->pipeline || request->asked & ASK_HLSL;
}

static bool add_users_flags(hone_optimizer *optimizer, const char *flags) {
    char *text = format_string("%s", flags), *rest = NULL;
    const char **words = must_have(calloc(strlen(text) + 1, sizeof *words));
    size_t count = 0, used = 1;
    while ((words[count] = strtok_r(count ? NULL : text, " \t\n", &rest)) != NULL)
        count++;
    for (size_t at = 0; at < count && used; at += used)
        used = hone_optimizer_add_arguments(optimizer, words + at, count - at);
    if (!used)
        print_error(NULL, "%s: %s", FLAGS_VARIABLE, hone_optimizer_error(optimizer));
    free(words);
    free(text);
    return used;
}

// Like glslc, it validates only what goes into passes, and leaves layouts to the device.
static bool add_flags(hone_optimizer *optimizer, const Command *command, const Request *request) {
    bool validates = has_passes(command, request), is_hlsl = request->asked & ASK_HLSL;
    char *environment = environment_flag(request);
    const char *const flags[] = {
        environment,
        validates ? "--validate=input" : "--validate=none",
        validates ? "--skip-block-layout" : NULL,
        command->preserves_bindings ? "--preserve-bindings" : NULL,
        request->asked & ASK_NO_WARNINGS ? "-Werror" : NULL,
        is_hlsl ? "--legalize-hlsl" : NULL,
        command->pipeline && !(request->asked & ASK_LINES) ? "--strip-debug" : NULL,
        command->pipeline,
        command->product == PRODUCT_ASSEMBLY ? "-S" : NULL,
    };
    bool added = true;
    for (size_t at = 0; at < sizeof flags / sizeof flags[0] && added; at++)
        added = !flags[at] || hone_optimizer_add_flag(optimizer, flags[at]);
    if (!added)
        print_error(NULL, "%s", hone_optimizer_error(optimizer));
    free(environment);
    return added;
}

static void write_words(FILE *stream, Format format, const uint32_t *words, size_t count) {
    if (format != FORMAT_NUMBERS && format != FORMAT_C) {
        fwrite(words, sizeof *words, count, stream);
        return;
    }
    fputs(format == FORMAT_C ? "{" : "", stream);
    for (size_t at = 0; at < count; at++)
        fprintf(stream, "%s0x%08x", !at ? "" : at % WORDS_PER_LINE ? "," : ",\n", words[at]);
    fputs(format == FORMAT_C ? "}\n" : "\n", stream);
}

static bool write_result(FILE *stream, const Command *command, const hone_result *result) {
    size_t count = 0;
    const uint32_t *words = hone_result_words(result, &count);
    if (words && command->product == PRODUCT_ASSEMBLY)
        fputs(hone_result_text(result, HONE_TEXT_ASSEMBLY), stream);
    else if (words)
        write_words(stream, command->format, words, count);
    return words != NULL;
}

bool optimize_and_write(FILE *stream, const Command *command, const Request *request,
                        const uint32_t *words, size_t count) {
    const char *users_flags = getenv(FLAGS_VARIABLE);
    if (!has_passes(command, request) && !users_flags && command->product != PRODUCT_ASSEMBLY) {
        write_words(stream, command->format, words, count);
        return true;
    }
    hone_optimizer *optimizer = must_have(hone_optimizer_create());
    bool written = add_flags(optimizer, command, request) &&
                   (!users_flags || add_users_flags(optimizer, users_flags));
    if (written) {
        hone_result *result = must_have(hone_optimizer_run(optimizer, words, count));
        print_optimizer_messages(request, result);
        written = write_result(stream, command, result);
        hone_result_destroy(result);
    }
    hone_optimizer_destroy(optimizer);
    return written;
}
