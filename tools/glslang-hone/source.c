#include "tools/glslang-hone/source.h"

#include "tools/common/files.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_INCLUDE_DEPTH = 64, MAX_DIRECTIVES = 100000 };

static const char marker[] = "hone_include_marker_";

// One #include line in one pasted copy of a file. The first stands for the main file.
typedef struct Directive {
    size_t parent, first_child, child_count;
    size_t start, end; // in the parent's text, from `#` to the end of the name
    unsigned line, depth;
    char *name;
    bool is_quoted, is_active, was_looked_for;
    char *path;
    char *text; // NULL until it is read
    const char *fault;
} Directive;

typedef struct Loader {
    const Request *request;
    Directive *directives;
    size_t count, capacity, bytes_read;
} Loader;

static void add_directive(Loader *loader, Directive directive) {
    if (loader->count == loader->capacity) {
        loader->capacity = 2 * loader->capacity + 1;
        loader->directives =
            must_have(realloc(loader->directives, loader->capacity * sizeof directive));
    }
    loader->directives[loader->count++] = directive;
}

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static bool parse_directive(const char *text, const char *line, Directive *directive) {
    const char *hash = skip_blanks(line);
    if (*hash != '#' || strncmp(skip_blanks(hash + 1), "include", strlen("include")) != 0)
        return false;
    const char *open = skip_blanks(skip_blanks(hash + 1) + strlen("include"));
    if (*open != '"' && *open != '<')
        return false;
    directive->is_quoted = *open == '"';
    const char *close = open + 1 + strcspn(open + 1, directive->is_quoted ? "\"\n" : ">\n");
    if (!*close || *close == '\n')
        return false;
    directive->name = format_string("%.*s", (int)(close - open - 1), open + 1);
    directive->start = (size_t)(hash - text);
    directive->end = (size_t)(close + 1 - text);
    return true;
}

static void find_children(Loader *loader, size_t parent) {
    const char *text = loader->directives[parent].text;
    size_t first = loader->count;
    Directive child = {.parent = parent, .depth = loader->directives[parent].depth + 1};
    for (const char *line = text; *line; line += *line == '\n') {
        child.line++;
        if (parse_directive(text, line, &child))
            add_directive(loader, child);
        line += strcspn(line, "\n");
    }
    loader->directives[parent].first_child = first;
    loader->directives[parent].child_count = loader->count - first;
}

static const char *read_text(Loader *loader, Directive *directive) {
    Bytes bytes;
    int error = read_file(directive->path, &bytes);
    if (error)
        return read_error_text(error);
    loader->bytes_read += bytes.size;
    bool is_text = strlen(bytes.data) == bytes.size;
    if (is_text)
        directive->text =
            format_string("%s", bytes.data + (strncmp(bytes.data, "\xEF\xBB\xBF", 3) ? 0 : 3));
    free(bytes.data);
    return is_text ? NULL : "it is not UTF-8 text";
}

static char *file_in(const char *folder, size_t folder_length, const char *name) {
    if (name[0] == '/')
        folder_length = 0;
    bool needs_slash = folder_length && folder[folder_length - 1] != '/';
    char *path =
        format_string("%.*s%s%s", (int)folder_length, folder, needs_slash ? "/" : "", name);
    for (char *at = path + strlen(path) - strlen(name); *at; at++)
        if (*at == '\\')
            *at = '/';
    struct stat status;
    if (!stat(path, &status) && S_ISREG(status.st_mode))
        return path;
    free(path);
    return NULL;
}

// As glslangValidator does: beside the includer, beside those that led to it, then under each -I.
// glslc leaves out the second.
static char *search(const Loader *loader, const Directive *directive) {
    char *path = NULL;
    for (const Directive *at = directive; directive->is_quoted && at->depth && !path;) {
        at = &loader->directives[at->parent];
        const char *slash = strrchr(at->path, '/');
        path = file_in(at->path, slash ? (size_t)(slash + 1 - at->path) : 0, directive->name);
        if (loader->request->asked & ASK_LIKE_GLSLC)
            break;
    }
    Strings folders = loader->request->include_folders;
    for (size_t i = 0; i < folders.count && !path; i++)
        path = file_in(folders.items[i], strlen(folders.items[i]), directive->name);
    return path;
}

// A fault counts only if the directive is still active in the end.
static void look_for(Loader *loader, size_t index) {
    Directive *directive = &loader->directives[index];
    directive->was_looked_for = true;
    if (directive->depth > MAX_INCLUDE_DEPTH)
        directive->fault = "includes nest more than 64 deep";
    else if (loader->count > MAX_DIRECTIVES || loader->bytes_read > MAX_FILE_BYTES)
        directive->fault = "there are more than 100,000 includes, or 256 MiB of them";
    else if (!(directive->path = search(loader, directive)))
        directive->fault = "it is neither beside the includer nor under a folder given with -I";
    else
        directive->fault = read_text(loader, directive);
    if (!directive->fault)
        find_children(loader, index);
}

void write_line_directive(FILE *stream, unsigned line, const char *path) {
    fprintf(stream, "#line %u \"", line);
    for (const char *at = input_name(path); *at; at++)
        fputc((unsigned char)*at < ' ' || *at == '"' || *at == '\\' ? '?' : *at, stream);
    fputs("\"\n", stream);
}

static void write_text(FILE *stream, const Loader *loader, const Directive *file, bool is_probe) {
    size_t written = 0;
    for (size_t index = file->first_child; index < file->first_child + file->child_count; index++) {
        const Directive *child = &loader->directives[index];
        if (!is_probe && !child->is_active)
            continue;
        fwrite(file->text + written, 1, child->start - written, stream);
        written = child->end;
        if (is_probe)
            fprintf(stream, "%s%zu\n", marker, index);
        else
            write_line_directive(stream, 1, child->path);
        if (child->is_active && child->text)
            write_text(stream, loader, child, is_probe);
        fputc('\n', stream);
        if (!is_probe)
            write_line_directive(stream, child->line, file->path);
    }
    fputs(file->text + written, stream);
}

static char *paste(const Loader *loader, bool is_probe) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&text, &size));
    write_text(stream, loader, loader->directives, is_probe);
    return must_have(fclose(stream) ? NULL : text);
}

// Returns whether the set of active directives changed.
static bool probe(Loader *loader, Preprocessor *preprocess) {
    char *text = paste(loader, true), *output = preprocess(loader->request, text);
    size_t count = loader->count;
    bool *is_active = must_have(calloc(count, sizeof *is_active));
    for (const char *at = output; (at = strstr(at, marker)) != NULL;) {
        at += strlen(marker);
        size_t index = strtoul(at, NULL, 10);
        if (index < count)
            is_active[index] = true;
    }
    bool changed = false;
    for (size_t index = 1; index < count; index++) {
        changed |= loader->directives[index].is_active != is_active[index];
        loader->directives[index].is_active = is_active[index];
        if (is_active[index] && !loader->directives[index].was_looked_for)
            look_for(loader, index);
    }
    free(is_active);
    free(output);
    free(text);
    return changed;
}

static bool report_first_fault(const Loader *loader) {
    for (const Directive *at = loader->directives; at != loader->directives + loader->count; at++) {
        if (!at->is_active || !at->fault)
            continue;
        char *line = format_string("ERROR: %s:%u: '#include' : cannot include %s: %s",
                                   input_name(loader->directives[at->parent].path), at->line,
                                   at->name, at->fault);
        loader->request->print_message(loader->request, line);
        free(line);
        return true;
    }
    return false;
}

static void list_paths(Source *source, const Loader *loader) {
    source->paths = must_have(calloc(loader->count, sizeof *source->paths));
    for (const Directive *at = loader->directives; at != loader->directives + loader->count; at++) {
        bool is_new = at->is_active;
        for (size_t i = 0; is_new && i < source->path_count; i++)
            is_new = strcmp(source->paths[i], at->path) != 0;
        if (is_new)
            source->paths[source->path_count++] = format_string("%s", at->path);
    }
}

static bool load(Source *source, Loader *loader, Preprocessor *preprocess) {
    const char *path = loader->request->input;
    add_directive(loader, (Directive){.path = format_string("%s", path), .is_active = true});
    const char *fault = read_text(loader, loader->directives);
    if (!fault && !*loader->directives->text)
        fault = "it is empty";
    if (fault) {
        print_error(input_name(path), "cannot read: %s", fault);
        return false;
    }
    find_children(loader, 0);
    while (loader->count > 1 && probe(loader, preprocess))
        continue;
    if (report_first_fault(loader))
        return false;
    source->text = paste(loader, false);
    source->main_text = format_string("%s", loader->directives->text);
    list_paths(source, loader);
    return true;
}

bool load_source(Source *source, const Request *request, Preprocessor *preprocess) {
    *source = (Source){0};
    Loader loader = {.request = request};
    bool loaded = load(source, &loader, preprocess);
    for (size_t i = 0; i < loader.count; i++) {
        free(loader.directives[i].name);
        free(loader.directives[i].path);
        free(loader.directives[i].text);
    }
    free(loader.directives);
    return loaded;
}

void source_destroy(Source *source) {
    for (size_t i = 0; i < source->path_count; i++)
        free(source->paths[i]);
    free(source->paths);
    free(source->text);
    free(source->main_text);
}
