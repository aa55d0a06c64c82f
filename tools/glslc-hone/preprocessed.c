#include "tools/glslc-hone/preprocessed.h"

#include "tools/glslang-hone/compile.h"
#include "tools/glslang-hone/settings.h"
#include "tools/glslc-hone/command.h"

#include <stdlib.h>

// The first line from `text` on that starts with `head`, or NULL.
static const char *line_with(const char *text, const char *head) {
    while (text && strncmp(text, head, strlen(head)) != 0) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text;
}

// The output starts with what is left of the preamble. Its last line allows names in #line, so
// where there are includes it stays, but after #version.
bool write_preprocessed(FILE *stream, const Request *request, const Source *source) {
    char *output = preprocess_or_report(request, source->text);
    if (!output)
        return false;
    const char *extension = line_with(output, INCLUDE_EXTENSION "\n");
    const char *text = extension ? extension + strlen(INCLUDE_EXTENSION "\n") : output;
    if (source->path_count > 1) {
        const char *version = line_with(text, "#version");
        int length = version ? (int)strcspn(version, "\n") : 0;
        if (version)
            fprintf(stream, "%.*s\n", length, version);
        fputs(INCLUDE_EXTENSION "\n", stream);
        write_line_directive(stream, 1, request->input);
        if (version) {
            fwrite(text, 1, (size_t)(version - text), stream);
            text = version + length;
        }
    }
    fputs(text, stream);
    free(output);
    return true;
}

static void report(const Request *request, char *line) {
    request->print_message(request, line);
    free(line);
}

static bool has_code_before(const char *text, const char *end) {
    for (text += strspn(text, " \n"); text < end; text += strspn(text, " \n")) {
        if (*text != '#')
            return true;
        text += strcspn(text, "\n");
    }
    return false;
}

bool read_stage_pragma(Request *request, const Source *source) {
    static const char pragma[] = "#pragma shader_stage";
    if (!strstr(source->text, "shader_stage"))
        return true;
    char *output = preprocess(request, source->text);
    const char *at = line_with(output, pragma), *fault = NULL;
    if (at && has_code_before(output, at))
        fault = "the first 'shader_stage' #pragma must appear before any non-preprocessing code";
    for (const Stage *named = NULL; at && !fault; at = line_with(at, pragma)) {
        at += strlen(pragma);
        at += strspn(at, " (");
        const Stage *stage = stage_with_long_name(at, identifier_length(at));
        if (!stage)
            fault = "invalid stage for 'shader_stage' #pragma";
        else if (named && stage != named)
            fault = "conflicting stages for 'shader_stage' #pragma";
        else
            request->stage = named = stage;
    }
    if (fault)
        report(request, format_string("ERROR: '#pragma': %s", fault));
    free(output);
    return !fault;
}

// Returns what follows the word `version` in the directive, and sets `*start` to its line.
static char *find_version(char *text, char **start) {
    for (*start = text; **start; *start += **start == '\n') {
        char *at = *start + strspn(*start, " \t");
        if (*at == '#') {
            at += 1 + strspn(at + 1, " \t");
            if (!strncmp(at, "version", strlen("version")))
                return at + strlen("version");
        }
        *start += strcspn(*start, "\n");
    }
    return NULL;
}

bool force_version(const Request *request, Source *source) {
    glslang_profile_t forced = request->forced_profile;
    const char *profile = forced == GLSLANG_CORE_PROFILE ? "core"
                          : forced == GLSLANG_ES_PROFILE ? "es"
                          : forced == GLSLANG_NO_PROFILE ? ""
                                                         : "compatibility";
    int version = request->forced_version;
    char *start = NULL, *rest = find_version(source->text, &start);
    bool differs = false;
    if (rest) {
        long own_version = strtol(rest, &rest, 10);
        rest += strspn(rest, " \t");
        int length = (int)identifier_length(rest);
        differs = own_version != version || length != (int)strlen(profile) ||
                  strncmp(rest, profile, strlen(profile)) != 0;
        if (differs)
            report(request,
                   format_string("WARNING: (version, profile) forced to be (%d, %s), while in "
                                 "source code it is (%ld, %.*s)",
                                 version, *profile ? profile : "none", own_version,
                                 length ? length : (int)strlen("none"), length ? rest : "none"));
        memset(start, ' ', (size_t)(rest + length - start));
    }
    // Before 330, #line gives its own number and not that of the next line.
    char *text = format_string("#version %d %s\n#line %d\n%s", version, profile,
                               version >= 330 || forced == GLSLANG_ES_PROFILE, source->text);
    free(source->text);
    source->text = text;
    return !(differs && request->asked & ASK_NO_WARNINGS);
}
