#include "tools/glslc-hone/command.h"

#include "tools/glslang-hone/old_glslang.h"
#include "tools/glslang-hone/settings.h"
#include "tools/glslc-hone/messages.h"

#include <stdlib.h>

#define REFUSE(...) (print_error(NULL, __VA_ARGS__), exit(EXIT_FAILED))

// The words that are left, and the flag that is being read.
typedef struct Parser {
    Command *command;
    const char *const *next, *const *end;
    const char *word, *argument;
} Parser;

typedef enum Spelling {
    ALONE,
    JOINED,         // the argument is the rest of the word
    JOINED_OR_NEXT, // or else the next word, and a `=` before it is dropped
    FOLLOWED,       // the flag reads words of its own
} Spelling;

typedef struct Flag {
    const char *name, *help;
    Spelling spelling;
    const char *argument;
    void (*take)(Parser *parser);
    void (*set)(Parser *parser, int value); // in place of `take`
    int value;
} Flag;

static _Noreturn void refuse_value(const Parser *parser) {
    REFUSE("invalid value '%s' in '%s'", parser->argument, parser->word);
}

// The place of the argument among `names`, which ends with NULL; -1 if it is none of them.
static int choice_of(const char *argument, const char *const *names) {
    for (int at = 0; names[at]; at++)
        if (!strcmp(argument, names[at]))
            return at;
    return -1;
}

// Of the long names, flags take only those of the first six stages.
static const Stage *stage_of_flag(const char *name) {
    const Stage *stage = stage_with_long_name(name, strlen(name));
    return stage && stage->stage <= GLSLANG_STAGE_COMPUTE ? stage : stage_named(name, strlen(name));
}

static void ask(Parser *parser, int bits) {
    parser->command->request.asked |= (uint32_t)bits;
}

static void add_messages(Parser *parser, int bits) {
    parser->command->request.messages |= bits;
}

static void add_shader_options(Parser *parser, int bits) {
    parser->command->request.shader_options |= bits;
}

static void set_product(Parser *parser, int product) {
    if (parser->command->product < (Product)product)
        parser->command->product = (Product)product;
}

typedef enum Text { TEXT_OUTPUT, TEXT_DEPFILE, TEXT_TARGET, TEXT_ENTRY_POINT, TEXT_FOLDER } Text;

static void set_text(Parser *parser, int which) {
    Command *command = parser->command;
    Strings *folders = &command->request.include_folders;
    const char *text = *parser->argument ? parser->argument : NULL;
    switch ((Text)which) {
    case TEXT_OUTPUT: command->request.output = text; break;
    case TEXT_DEPFILE: command->request.depfile = text; break;
    case TEXT_TARGET: command->depfile_target = text; break;
    case TEXT_ENTRY_POINT: command->next_input.entry_point = text; break;
    case TEXT_FOLDER: folders->items[folders->count++] = parser->argument; break;
    }
}

static void set_pipeline(Parser *parser) {
    if (choice_of(parser->argument, (const char *[]){"", "s", "0", NULL}) < 0)
        refuse_value(parser);
    parser->command->pipeline = *parser->argument == '0' ? NULL : parser->word;
}

static void set_stage(Parser *parser) {
    parser->command->next_input.stage = stage_of_flag(parser->argument);
    if (!parser->command->next_input.stage)
        REFUSE("stage not recognized: '%s'", parser->argument);
}

static void set_language(Parser *parser) {
    int choice = choice_of(parser->argument, (const char *[]){"glsl", "hlsl", NULL});
    if (choice < 0)
        REFUSE("language not recognized: '%s'", parser->argument);
    parser->command->next_input.language = (Language)(LANGUAGE_GLSL + choice);
}

static void set_format(Parser *parser) {
    int choice = choice_of(parser->argument, (const char *[]){"bin", "num", "c", NULL});
    if (choice < 0)
        refuse_value(parser);
    parser->command->format = (Format)(FORMAT_BINARY + choice);
}

// A later definition replaces an earlier one.
static void define_macro(Parser *parser) {
    Request *request = &parser->command->request;
    const char *text = parser->argument;
    int length = (int)strcspn(text, "=");
    if (!*text)
        REFUSE("argument to '-D' is missing");
    if (!strncmp(text, "GL_", strlen("GL_")))
        REFUSE("names beginning with 'GL_' cannot be defined: %s", parser->word);
    char *head = format_string("#define %.*s ", length, text);
    if (strstr(head, "__"))
        print_finding(
            stderr, "glslc",
            (Finding){.severity = HONE_SEVERITY_WARNING,
                      .message = "names containing consecutive underscores are reserved"});
    if (strstr(request->preamble, head))
        extend_preamble(request, format_string("#undef %.*s", (int)identifier_length(text), text));
    bool is_one_line =
        extend_preamble(request, format_string("%s%s", head, text + length + (text[length] != 0)));
    free(head);
    if (!is_one_line)
        REFUSE("a macro on the command line cannot span lines");
}

static void set_standard(Parser *parser) {
    static const int versions[] = {100, 110, 120, 130, 140, 150, 300, 310, 320,
                                   330, 400, 410, 420, 430, 440, 450, 460};
    static const glslang_profile_t profiles[] = {GLSLANG_NO_PROFILE, GLSLANG_CORE_PROFILE,
                                                 GLSLANG_COMPATIBILITY_PROFILE, GLSLANG_ES_PROFILE};
    Request *request = &parser->command->request;
    char *rest = NULL;
    long version = strtol(parser->argument, &rest, 10);
    int profile = choice_of(rest, (const char *[]){"", "core", "compatibility", "es", NULL});
    request->forced_version = 0;
    for (size_t at = 0; at < sizeof versions / sizeof versions[0]; at++)
        if (versions[at] == version)
            request->forced_version = versions[at];
    if (!request->forced_version || profile < 0 || rest != parser->argument + strlen("450"))
        refuse_value(parser);
    request->forced_profile = profiles[profile];
}

static void set_environment(Parser *parser) {
    Request *request = &parser->command->request;
    const char *name = parser->argument;
    request->asked &= ~(uint32_t)ASK_OPENGL;
    request->vulkan_minor = 0;
    if (!strcmp(name, "opengl") || !strcmp(name, "opengl4.5"))
        request->asked |= ASK_OPENGL;
    else if (strcmp(name, "vulkan") != 0 &&
             !is_version(name, "vulkan1.", NEWEST_VULKAN_MINOR, &request->vulkan_minor))
        refuse_value(parser);
}

static void set_spirv(Parser *parser) {
    parser->command->names_spirv = true;
    if (!is_version(parser->argument, "spv1.", 6, &parser->command->request.spirv_minor))
        refuse_value(parser);
}

static void write_depfiles(Parser *parser) {
    parser->command->writes_depfiles = true;
}

static void preserve_bindings(Parser *parser) {
    parser->command->preserves_bindings = true;
}

// A stage may come before the number.
static void set_binding_base(Parser *parser, int kind) {
    const Stage *stage = parser->next != parser->end ? stage_of_flag(*parser->next) : NULL;
    parser->next += stage != NULL;
    if (parser->next == parser->end)
        REFUSE("Option %s requires at least one argument", parser->word);
    const char *text = *parser->next++;
    char *rest = NULL;
    unsigned long long base = strtoull(text, &rest, 0);
    if (*text < '0' || *text > '9' || *rest || base > UINT32_MAX)
        REFUSE("invalid offset value %s for %s", text, parser->word);
    for (int each = 0; each < GLSLANG_STAGE_COUNT; each++)
        if (!stage || (int)stage->stage == each)
            parser->command->binding_bases[each][kind] = (uint32_t)base;
}

#define BINDING_BASE(name, kind, what)                                                             \
    {                                                                                              \
        "-f" name "-binding-base", "The lowest binding of " what ".", FOLLOWED, "[STAGE] N",       \
            .set = set_binding_base, GLSLANG_RESOURCE_TYPE_##kind                                  \
    }

static const Flag flags[] = {
    {"-o", "The output, or - for standard output. The default is a.spv.", JOINED_OR_NEXT, "FILE",
     .set = set_text, TEXT_OUTPUT},
    {"-c", "Compile each source to a module named after it.", .set = set_product, PRODUCT_MODULE},
    {"-S", "The same, as assembly.", .set = set_product, PRODUCT_ASSEMBLY},
    {"-E", "Only preprocess, to standard output.", .set = set_product, PRODUCT_PREPROCESSED},
    {"-mfmt=", "bin, num for hexadecimal words, or c for those in braces.", JOINED, "FORMAT",
     .take = set_format},
    {"-M", "Only print the dependencies, for make.", .set = set_product, PRODUCT_DEPENDENCIES},
    {"-MM", "The same as -M.", .set = set_product, PRODUCT_DEPENDENCIES},
    {"-MD", "Also write the dependencies, to the output's name with .d added.",
     .take = write_depfiles},
    {"-MF", "Where -MD writes.", JOINED_OR_NEXT, "FILE", .set = set_text, TEXT_DEPFILE},
    {"-MT", "The target of the rule.", JOINED_OR_NEXT, "TARGET", .set = set_text, TEXT_TARGET},
    {"-O", "Optimize; -Os for size, and -O0, the default, not at all.", JOINED, NULL,
     .take = set_pipeline},
    {"-g", "Add lines and the source, and keep names under -O.", .set = ask, ASK_LINES},
    {"-D", "Define a macro.", JOINED, "NAME[=VALUE]", .take = define_macro},
    {"-I", "Search a folder for includes.", JOINED_OR_NEXT, "DIR", .set = set_text, TEXT_FOLDER},
    {"-std=", "Force a version and a profile of GLSL, such as 450core.", JOINED, "VERSION",
     .take = set_standard},
    {"--target-env=", "vulkan1.x or opengl.", JOINED, "ENV", .take = set_environment},
    {"--target-spv=", "spv1.0 to spv1.6.", JOINED, "VERSION", .take = set_spirv},
    {"-fshader-stage=", "The stage of the sources that follow.", JOINED, "STAGE",
     .take = set_stage},
    {"-x", "The language of the sources that follow: glsl or hlsl.", JOINED_OR_NEXT, "LANGUAGE",
     .take = set_language},
    {"-fentry-point=", "The entry point of the HLSL sources that follow.", JOINED, "NAME",
     .set = set_text, TEXT_ENTRY_POINT},
    {"-fauto-bind-uniforms", "Give bindings to resources that lack them.",
     .set = add_shader_options, GLSLANG_SHADER_AUTO_MAP_BINDINGS},
    {"-fauto-map-locations", "Give locations to inputs and outputs that lack them.",
     .set = add_shader_options, GLSLANG_SHADER_AUTO_MAP_LOCATIONS},
    {"-fauto-combined-image-sampler", "Remove samplers, and make each texture a combined one.",
     .set = ask, ASK_COMBINED_SAMPLERS},
    BINDING_BASE("image", IMAGE, "images"),
    BINDING_BASE("texture", TEXTURE, "textures"),
    BINDING_BASE("sampler", SAMPLER, "samplers"),
    BINDING_BASE("ubo", UBO, "uniform buffers"),
    BINDING_BASE("cbuffer", UBO, "constant buffers, which are the same"),
    BINDING_BASE("ssbo", SSBO, "storage buffers"),
    BINDING_BASE("uav", UAV, "unordered access views"),
    {"-fhlsl-iomap", "Take bindings from HLSL's registers.", .set = ask, ASK_HLSL_IO_MAPPING},
    {"-fhlsl-offsets", "Pack the blocks of GLSL as HLSL does.", .set = add_messages,
     GLSLANG_MSG_HLSL_OFFSETS_BIT},
    {"-fhlsl-16bit-types", "Give HLSL's half and min16 types 16 bits.", .set = add_messages,
     GLSLANG_MSG_HLSL_ENABLE_16BIT_TYPES_BIT},
    {"-fhlsl-functionality1", "Record semantics and counter buffers.", .set = ask,
     ASK_HLSL_FUNCTIONALITY},
    {"-fhlsl_functionality1", "The same.", .set = ask, ASK_HLSL_FUNCTIONALITY},
    {"-finvert-y", "Negate the y of an HLSL vertex shader's position.", .set = ask, ASK_INVERTED_Y},
    {"-fnan-clamp", "Have min, max and clamp prefer what is not NaN.", .set = ask, ASK_NAN_CLAMP},
    {"-fpreserve-bindings", "Keep unused resources under -O.", .take = preserve_bindings},
    {"-w", "Print no warnings.", .set = add_messages, GLSLANG_MSG_SUPPRESS_WARNINGS_BIT},
    {"-Werror", "Treat warnings as errors.", .set = ask, ASK_NO_WARNINGS},
    {"-h", "The same as --help.", .set = ask, ASK_HELP},
    {"--help", "Print this help.", .set = ask, ASK_HELP},
    {"--version", "Print the version.", .set = ask, ASK_VERSION},
    {0},
};

void print_glslc_help(void) {
    puts("glslc-hone compiles GLSL or HLSL to SPIR-V, with the command line of glslc.\n\n"
         "Usage:\n  glslc-hone [flags] SOURCE...\n\n"
         "A source of - is standard input. SPIRV_HONE_FLAGS may hold passes and options of "
         "spirv-hone.\n\nFlags:");
    for (const Flag *flag = flags; flag->name; flag++) {
        bool is_spaced =
            flag->argument && flag->name[strlen(flag->name) - 1] != '=' && flag->spelling != JOINED;
        int column = printf("  %s%s%s", flag->name, is_spaced ? " " : "",
                            flag->argument ? flag->argument : "");
        printf("%*s%s\n", 38 - column, "", flag->help);
    }
}

static const Flag *flag_of(const char *word) {
    for (const Flag *flag = flags; flag->name; flag++) {
        bool may_go_on = flag->spelling == JOINED || flag->spelling == JOINED_OR_NEXT;
        if (!strncmp(word, flag->name, strlen(flag->name) + !may_go_on))
            return flag;
    }
    REFUSE("%s: '%s'", word[1] == '-' ? "unsupported option" : "unknown argument", word);
}

static void take_flag(Parser *parser) {
    const Flag *flag = flag_of(parser->word);
    parser->argument = parser->word + strlen(flag->name);
    if (flag->spelling == JOINED_OR_NEXT && *parser->argument)
        parser->argument += *parser->argument == '=';
    else if (flag->spelling == JOINED_OR_NEXT && parser->next != parser->end)
        parser->argument = *parser->next++;
    else if (flag->spelling == JOINED_OR_NEXT)
        REFUSE("argument to '%s' is missing (expected 1 value)", flag->name);
    if (flag->take)
        flag->take(parser);
    else
        flag->set(parser, flag->value);
}

static void add_input(Command *command, const char *path) {
    for (size_t at = 0; at < command->input_count && is_standard_stream(path); at++)
        if (is_standard_stream(command->inputs[at].path))
            REFUSE("specifying standard input \"-\" as input more than once is not allowed.");
    command->next_input.path = path;
    command->inputs[command->input_count++] = command->next_input;
}

static void check_combination(const Command *command) {
    const Request *request = &command->request;
    bool has_several = command->input_count > 1, prints = command->product >= PRODUCT_PREPROCESSED;
    bool shapes_rule = request->depfile || command->depfile_target;
    if (!command->input_count)
        REFUSE("no input files");
    if (has_several && command->product == PRODUCT_PROGRAM)
        REFUSE(
            "linking multiple files is not supported yet. Use -c to compile files individually.");
    if (has_several && request->output && !(prints && is_standard_stream(request->output)))
        REFUSE("cannot specify -o when generating multiple output files");
    if (command->writes_depfiles && command->product == PRODUCT_DEPENDENCIES)
        REFUSE("both -M (or -MM) and -MD are specified. Only one should be used at one time.");
    if (shapes_rule && !command->writes_depfiles && command->product != PRODUCT_DEPENDENCIES)
        REFUSE("to generate dependencies you must specify either -M (-MM) or -MD");
    if (shapes_rule && has_several)
        REFUSE("to specify dependency info file name or dependency info target, only one input "
               "file is allowed.");
    if (command->format != FORMAT_UNSAID && command->product >= PRODUCT_ASSEMBLY)
        REFUSE("cannot emit output in a format of -mfmt together with -S, -E or -M");
}

void parse_command(Command *command, int count, const char *const *words) {
    *command = (Command){.inputs = must_have(calloc((size_t)count + 1, sizeof(Input)))};
    Request *request = &command->request;
    *request =
        (Request){.asked = ASK_LIKE_GLSLC,
                  .preamble = format_string("%s", ""),
                  .include_folders = {must_have(calloc((size_t)count + 1, sizeof(char *))), 0},
                  .print_message = print_glslang_message};
    Parser parser = {.command = command, .next = words, .end = words + count};
    while (parser.next != parser.end) {
        parser.word = *parser.next++;
        if (parser.word[0] != '-' || is_standard_stream(parser.word))
            add_input(command, parser.word);
        else
            take_flag(&parser);
        if (request->asked & (ASK_HELP | ASK_VERSION))
            return;
    }
    check_combination(command);
    if (!command->names_spirv)
        request->spirv_minor = spirv_minor_of_vulkan(request->vulkan_minor);
    if (request->messages & GLSLANG_MSG_SUPPRESS_WARNINGS_BIT)
        request->asked &= ~(uint32_t)ASK_NO_WARNINGS;
    extend_preamble(request, format_string("%s", INCLUDE_EXTENSION));
}

void command_destroy(Command *command) {
    free(command->inputs);
    free(command->request.include_folders.items);
    free(command->request.preamble);
}
