#include "tools/glslang-hone/request.h"

#include "tools/common/files.h"
#include "tools/glslang-hone/old_glslang.h"
#include "tools/glslang-hone/settings.h"

#include <stdlib.h>

enum { UNSET = -1 };

static void add_directive(Request *request, char *line) {
    if (!extend_preamble(request, line))
        usage_error("a macro on the command line cannot span lines");
}

static void define_macro(Request *request, const char *argument) {
    if (!identifier_length(argument))
        usage_error("-D%s: expected NAME or NAME=VALUE", argument);
    int length = (int)strcspn(argument, "=");
    const char *value = argument + length + (argument[length] != 0);
    add_directive(request, format_string("#define %.*s %s", length, argument, value));
}

static void undefine_macro(Request *request, const char *name) {
    add_directive(request, format_string("#undef %s", name));
}

static void add_include_folder(Request *request, const char *folder) {
    request->include_folders.items[request->include_folders.count++] = folder;
}

static void set_stage(Request *request, const char *name) {
    request->stage = stage_named(name, strlen(name));
    if (!request->stage)
        usage_error("-S %s: expected vert, tesc, tese, geom, frag, comp, mesh, task, rgen, rint, "
                    "rahit, rchit, rmiss or rcall",
                    name);
}

static void set_environment(Request *request, const char *name) {
    if (!strcmp(name, "vulkan1.1spv1.4")) {
        name = "vulkan1.1";
        request->spirv_minor = 4;
    }
    if (is_version(name, "vulkan1.", NEWEST_VULKAN_MINOR, &request->vulkan_minor))
        request->asked |= ASK_VULKAN;
    else if (!strcmp(name, "opengl") || !strcmp(name, "opengl4.5"))
        request->asked |= ASK_OPENGL;
    else if (!is_version(name, "spirv1.", 6, &request->spirv_minor) &&
             !is_version(name, "spv1.", 6, &request->spirv_minor))
        usage_error("--target-env %s: expected vulkan1.0 to vulkan1.%d, opengl, or spirv1.0 to "
                    "spirv1.6",
                    name, NEWEST_VULKAN_MINOR);
}

static void set_array_name(Request *request, const char *name) {
    if (name[identifier_length(name)])
        usage_error("--vn %s: expected a C identifier", name);
    request->array_name = name;
    request->asked |= ASK_HEX;
}

static void set_output(Request *request, const char *path) {
    request->output = path;
}

static void set_output_folder(Request *request, const char *path) {
    request->output_folder = path;
}

static void set_depfile(Request *request, const char *path) {
    request->depfile = path;
}

static void set_reflection(Request *request, const char *path) {
    request->reflection = path;
}

static void set_entry_point(Request *request, const char *name) {
    request->entry_point = name;
}

static void set_source_entry_point(Request *request, const char *name) {
    request->source_entry_point = name;
}

typedef struct Flag {
    const char *name, *other_name;
    const char *help;
    uint32_t asked;
    int messages, shader_options;
    const char *argument;
    void (*take)(Request *request, const char *argument);
} Flag;

static const Flag flags[] = {
    {"-o", NULL, "The output; the default is STAGE.spv.", .argument = "FILE", set_output},
    {"--out-dir", NULL, "Write a/NAME as DIR/NAME.spv.", .argument = "DIR", set_output_folder},
    {"--pipeline", NULL, "The sources are one graphics pipeline, as several always are.",
     .asked = ASK_PIPELINE},
    {"-V", "-V100", "Compile for Vulkan, which is the default.", .asked = ASK_VULKAN},
    {"-G", "-G100", "Compile for OpenGL.", .asked = ASK_OPENGL},
    {"--target-env", NULL, "vulkan1.x, opengl or spirv1.x. May be repeated.", .argument = "ENV",
     set_environment},
    {"-S", NULL, "The stage, if the file's name does not give it.", .argument = "STAGE", set_stage},
    {"--stdin", NULL, "Read the source from standard input.", .asked = ASK_STDIN},
    {"-D", NULL, "The source is HLSL, as for a name that ends in .hlsl.", .asked = ASK_HLSL},
    {"-D", "--define-macro", "Define a macro; no space may follow -D.", .argument = "NAME[=VALUE]",
     define_macro},
    {"-U", "--undef-macro", "Undefine a macro.", .argument = "NAME", undefine_macro},
    {"-I", NULL, "Search a folder for includes.", .argument = "DIR", add_include_folder},
    {"-e", "--entry-point", "The entry point's name.", .argument = "NAME", set_entry_point},
    {"--sep", "--source-entrypoint", "The function that -e renames.", .argument = "NAME",
     set_source_entry_point},
    {"-Od", NULL, "Do not run -O. HLSL is still legalized.", .asked = ASK_NO_OPTIMIZATION},
    {"-g", NULL, "Add lines and the source.", .asked = ASK_LINES},
    {"-gV", NULL, "Add non-semantic debug information.", .asked = ASK_LINES | ASK_DEBUG_INFO},
    {"-gVS", NULL, "The same, with the source.",
     .asked = ASK_LINES | ASK_DEBUG_INFO | ASK_DEBUG_SOURCE},
    {"-g0", NULL, "Strip debug information, last of all.", .asked = ASK_STRIP},
    {"-x", NULL, "Write hexadecimal words, to include in a C array.", .asked = ASK_HEX},
    {"--vn", "--variable-name", "Write a C header that defines an array.", .argument = "NAME",
     set_array_name},
    {"--depfile", NULL, "Write the output's dependencies, for make.", .argument = "FILE",
     set_depfile},
    {"--reflect", NULL, "Write JSON that describes the output.", .argument = "FILE",
     set_reflection},
    {"--amb", "--auto-map-bindings", "Give bindings to resources that lack them.",
     .shader_options = GLSLANG_SHADER_AUTO_MAP_BINDINGS},
    {"--aml", "--auto-map-locations", "Give locations to inputs and outputs that lack them.",
     .shader_options = GLSLANG_SHADER_AUTO_MAP_LOCATIONS},
    {"-R", NULL, "Relax Vulkan's rules for GLSL.",
     .shader_options = GLSLANG_SHADER_VULKAN_RULES_RELAXED},
    {"--hlsl-offsets", NULL, "Pack blocks as HLSL does.", .messages = GLSLANG_MSG_HLSL_OFFSETS_BIT},
    {"--hlsl-enable-16bit-types", NULL, "Give HLSL's half and min16 types 16 bits.",
     .messages = GLSLANG_MSG_HLSL_ENABLE_16BIT_TYPES_BIT},
    {"-w", "--suppress-warnings", "Print no warnings of the compiler.",
     .messages = GLSLANG_MSG_SUPPRESS_WARNINGS_BIT},
    {"-Werror", NULL, "Fail on any warning, of the compiler or the optimizer.",
     .asked = ASK_NO_WARNINGS},
    {"--quiet", NULL, "Print nothing on standard output, which is the default.", .asked = 0},
    {"-h", "--help", "Print this help.", .asked = ASK_HELP},
    {"-v", "--version", "Print the version.", .asked = ASK_VERSION},
    {0},
};

void print_help(void) {
    puts("glslang-hone compiles GLSL or HLSL to optimized SPIR-V.\n\n"
         "Usage:\n  glslang-hone [flags] SOURCE...\n\n"
         "It takes the flags below, and the passes and options of spirv-hone. Unless -Od, -O, -Os "
         "or\n"
         "-Oconfig is given, -O runs before any other pass.\n\nFlags:");
    for (const Flag *flag = flags; flag->name; flag++) {
        int column = printf("  %s", flag->name);
        if (flag->other_name)
            column += printf(", %s", flag->other_name);
        if (flag->argument)
            column += printf(" %s", flag->argument);
        printf("%*s%s\n", 36 - column, "", flag->help);
    }
}

// What follows the name in a word that is this flag, or NULL.
static const char *after_name(const char *word, const char *name, bool takes_argument) {
    if (!name || strncmp(word, name, strlen(name)) != 0)
        return NULL;
    const char *rest = word + strlen(name);
    if (!*rest || (takes_argument && strchr("DUI", name[1])))
        return rest;
    return takes_argument && rest[0] == '=' && rest[1] ? rest + 1 : NULL;
}

// Returns how many words it used: none if the first is not a flag of the driver.
static int take_own_flag(Request *request, const char *const *words, int count) {
    for (const Flag *flag = flags; flag->name; flag++) {
        const char *rest = after_name(words[0], flag->name, flag->argument);
        if (!rest)
            rest = after_name(words[0], flag->other_name, flag->argument);
        if (!rest)
            continue;
        if (flag->asked & ASK_LINES) // the later of -g0 and -g wins
            request->asked &= ~(uint32_t)ASK_STRIP;
        request->asked |= flag->asked;
        request->messages |= flag->messages;
        request->shader_options |= flag->shader_options;
        if (!flag->argument)
            return 1;
        if (!*rest && (count < 2 || !*words[1]))
            usage_error("%s needs an argument: %s %s", words[0], words[0], flag->argument);
        flag->take(request, *rest ? rest : words[1]);
        return *rest ? 1 : 2;
    }
    return 0;
}

static size_t add_arguments(hone_optimizer *optimizer, const char *const *words, size_t count) {
    size_t used = hone_optimizer_add_arguments(optimizer, words, count);
    if (!used)
        usage_error("%s", hone_optimizer_error(optimizer));
    return used;
}

static void add_flag(hone_optimizer *optimizer, const char *flag) {
    add_arguments(optimizer, &flag, 1);
}

// "lit.frag" and "lit.frag.hlsl" both give the stage.
static void read_file_name(Request *request) {
    const char *name = request->input, *end = name + strlen(name), *dot = strrchr(name, '.');
    if (dot && !strcmp(dot, ".hlsl"))
        request->asked |= ASK_HLSL;
    if (dot && (!strcmp(dot, ".hlsl") || !strcmp(dot, ".glsl")))
        end = dot;
    const char *suffix = end;
    while (suffix != name && suffix[-1] != '.')
        suffix--;
    if (!request->stage && suffix != name)
        request->stage = stage_named(suffix, (size_t)(end - suffix));
    if (!request->stage)
        usage_error("the name %s gives no stage; name one with -S", input_name(name));
}

static void settle_part(Request *part) {
    read_file_name(part);
    const char *name = is_standard_stream(part->input)
                           ? part->stage->name
                           : part->input + folder_part_length(part->input);
    if (part->output_folder)
        part->output = part->default_output = format_string("%s/%s.spv", part->output_folder, name);
    else if (!part->output)
        part->output = part->default_output = format_string("%s.spv", part->stage->name);
}

static void settle(Request *request, Strings inputs) {
    if (request->asked & ASK_STDIN && inputs.count)
        usage_error("--stdin does not go with a source file");
    if (request->asked & ASK_STDIN)
        inputs.items[inputs.count++] = "-";
    if (!inputs.count)
        usage_error("no source file is named");
    if (inputs.count > 1 && (request->output || request->stage || request->array_name))
        usage_error("-o, -S and --vn are for one source, and both '%s' and '%s' are named",
                    inputs.items[0], inputs.items[1]);
    if (request->output && request->output_folder)
        usage_error("-o does not go with --out-dir");
    if (request->spirv_minor == UNSET)
        request->spirv_minor = spirv_minor_of_vulkan(request->vulkan_minor);
    request->parts = must_have(calloc(inputs.count, sizeof *request->parts));
    uint32_t asked = inputs.count > 1 ? ASK_PIPELINE : 0;
    for (; request->part_count < inputs.count; request->part_count++) {
        Request *part = &request->parts[request->part_count];
        *part = *request;
        part->input = inputs.items[request->part_count];
        settle_part(part);
        asked |= part->asked;
    }
    request->asked = asked;
    if (asked & ASK_OPENGL && asked & (ASK_VULKAN | ASK_HLSL))
        usage_error("OpenGL goes with neither Vulkan nor HLSL");
}

static bool validates(Strings words) {
    bool is_on = true;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!strcmp(word, "--validate") || !strncmp(word, "--validate=", strlen("--validate=")))
            is_on =
                strcmp(strchr(word, '=') ? strchr(word, '=') + 1 : words.items[i + 1], "none") != 0;
        is_on &= strcmp(word, "--skip-validation") != 0;
    }
    return is_on;
}

static void build_optimizer(Request *request, Strings passed_on, bool has_pipeline) {
    hone_optimizer *optimizer = request->optimizer = must_have(hone_optimizer_create());
    char *environment = environment_flag(request);
    add_flag(optimizer, environment);
    free(environment);
    // A source asks for these features by using them. An old SPIRV-Tools refuses the last two.
    static const char *const features[] = {
        "--scalar-block-layout", "--workgroup-scalar-block-layout", "--allow-localsizeid",
        "--allow-offset-texture-operand", "--allow-vulkan-32-bit-bitwise"};
    for (size_t i = 0; i < sizeof features / sizeof features[0] && validates(passed_on); i++)
        hone_optimizer_add_flag(optimizer, features[i]);
    if (request->asked & ASK_NO_WARNINGS)
        add_flag(optimizer, "-Werror");
    if (request->asked & ASK_HLSL)
        add_flag(optimizer, "--legalize-hlsl");
    if (!has_pipeline && !(request->asked & ASK_NO_OPTIMIZATION))
        add_flag(optimizer, "-O");
    for (size_t i = 0; i < passed_on.count;)
        i += add_arguments(optimizer, passed_on.items + i, passed_on.count - i);
    if (request->reflection)
        add_flag(optimizer, "--reflect");
    if (request->asked & ASK_STRIP)
        add_flag(optimizer, "--strip-debug");
}

// glslang calls the main file 0, as the C interface cannot name it.
static void print_message(const Request *request, const char *line) {
    const char *rest = line, *place = strchr(line, ' ');
    if (place && place != line && place[-1] == ':' && !strncmp(place, " 0:", 3)) {
        fprintf(stderr, "%.*s ", (int)(place - line), line);
        print_visibly(stderr, input_name(request->input), false);
        rest = place + 2;
    }
    print_visibly(stderr, rest, false);
    fputc('\n', stderr);
}

void parse_request(Request *request, int count, const char *const *words) {
    *request = (Request){
        .spirv_minor = UNSET, .preamble = format_string("%s", ""), .print_message = print_message};
    request->include_folders.items = must_have(calloc((size_t)count + 1, sizeof(char *)));
    request->config_files.items = must_have(calloc((size_t)count + 1, sizeof(char *)));
    Strings passed_on = {must_have(calloc((size_t)count + 1, sizeof(char *))), 0};
    Strings inputs = {must_have(calloc((size_t)count + 1, sizeof(char *))), 0};
    // What must run first is known only at the end, so this one just tells how long a flag is.
    hone_optimizer *trial = must_have(hone_optimizer_create());
    bool has_pipeline = false;
    for (int i = 0, used = 0; i < count; i += used) {
        if (words[i][0] != '-' || is_standard_stream(words[i])) {
            inputs.items[inputs.count++] = words[i];
            used = 1;
        } else if (!strcmp(words[i], "--check")) {
            usage_error(
                "--check is a mode of spirv-hone; glslang-hone validates all that it writes");
        } else if (!(used = take_own_flag(request, words + i, count - i))) {
            used = (int)add_arguments(trial, words + i, (size_t)(count - i));
            if (config_file_of(words + i, used))
                request->config_files.items[request->config_files.count++] =
                    config_file_of(words + i, used);
            has_pipeline |= words[i][strspn(words[i], "-")] == 'O';
            for (int j = 0; j < used; j++)
                passed_on.items[passed_on.count++] = words[i + j];
        }
    }
    hone_optimizer_destroy(trial);
    if (!(request->asked & (ASK_HELP | ASK_VERSION))) {
        settle(request, inputs);
        build_optimizer(request, passed_on, has_pipeline);
    }
    free(passed_on.items);
    free(inputs.items);
}

void request_destroy(Request *request) {
    hone_optimizer_destroy(request->optimizer);
    free(request->include_folders.items);
    free(request->config_files.items);
    free(request->preamble);
    for (size_t i = 0; i < request->part_count; i++)
        free(request->parts[i].default_output);
    free(request->parts);
}
