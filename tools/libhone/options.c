// The flags that are not passes. Unlike a pass, each holds for the whole run wherever it stands.
#include "tools/libhone/flags.h"

#include "ir/base/limits.h"
#include "tools/libhone/spirv_tools/release.h"

#include <inttypes.h>

enum { MAX_TRIALS = 1000000 };

static uint64_t number(const FlagParser *parser, const Option *option, const char *argument,
                       uint64_t least, uint64_t most) {
    uint64_t value = 0;
    if (!is_end(parse_u64(argument, &value)) || value < least || value > most)
        flag_fail(parser, "%s=%.200s: expected a whole number from %" PRIu64 " to %" PRIu64,
                  option->flag, argument, least, most);
    return value;
}

static uint64_t limit(const FlagParser *parser, const Option *option, const char *argument) {
    return number(parser, option, argument, 0, INT64_MAX);
}

static void switch_on(FlagParser *parser, const Option *option, const char *argument) {
    (void)argument;
    parser->settings->switches |= option->bits;
}

// It is the caller that must do something with the result, so the caller must be the one to ask.
static void ask_for_text(FlagParser *parser, const Option *option, const char *argument) {
    if (parser->config_file)
        flag_fail(parser, "%s cannot be used within a file of flags", option->flag);
    switch_on(parser, option, argument);
}

static void require_tools(const FlagParser *parser, const char *flag) {
    if (!build_has_tools())
        flag_fail(parser, "%s needs SPIRV-Tools, which " TOOLS_LEFT_OUT, flag);
}

static void ask_for_assembly(FlagParser *parser, const Option *option, const char *argument) {
    require_tools(parser, option->flag);
    ask_for_text(parser, option, argument);
}

static void ask_for_listings(FlagParser *parser, const Option *option, const char *argument) {
    require_tools(parser, option->flag);
    switch_on(parser, option, argument);
}

static void switch_off(FlagParser *parser, const Option *option, const char *argument) {
    (void)argument;
    parser->settings->switches &= ~option->bits;
}

static const char too_old[] = "the SPIRV-Tools that spirv-hone was built with is too old for it";

static void relax(FlagParser *parser, const Option *option, const char *argument) {
    (void)argument;
    if (option->bits & ~tools_known_relaxations())
        flag_fail(parser, "%s: %s", option->flag, too_old);
    parser->settings->rules.relaxations |= option->bits;
}

static void choose_validation(FlagParser *parser, const Option *option, const char *argument) {
    uint32_t *switches = &parser->settings->switches;
    *switches &= ~option->bits;
    if (!strcmp(argument, "input"))
        *switches |= SWITCH_VALIDATE_INPUT;
    else if (!strcmp(argument, "output"))
        *switches |= SWITCH_VALIDATE_OUTPUT;
    else if (!strcmp(argument, "both"))
        *switches |= option->bits;
    else if (strcmp(argument, "none") != 0)
        flag_fail(parser, "--validate=%.200s: expected input, output, both or none", argument);
}

static void choose_validator(FlagParser *parser, const Option *option, const char *argument) {
    static const char *const names[] = {[VALIDATOR_AUTO] = "auto",
                                        [VALIDATOR_SPIRV_TOOLS] = "spirv-tools",
                                        [VALIDATOR_BOTH] = "both",
                                        [VALIDATOR_NATIVE] = "native"};
    ValidatorChoice choice = 0;
    while (choice < COUNT_OF(names) && strcmp(argument, names[choice]) != 0)
        choice++;
    if (choice == COUNT_OF(names))
        flag_fail(parser, "%s=%.200s: expected auto, spirv-tools, both or native", option->flag,
                  argument);
    if (choice == VALIDATOR_SPIRV_TOOLS || choice == VALIDATOR_BOTH)
        require_tools(parser,
                      arena_format(&parser->context->arena, "%s=%s", option->flag, argument));
    parser->settings->validator = choice;
}

static void set_environment(FlagParser *parser, const Option *option, const char *argument) {
    if (!environment_named(argument, &parser->settings->rules.environment))
        flag_fail(parser,
                  "%s=%.200s: expected vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6, "
                  "opengl4.0 to opengl4.5, or opencl1.2 to opencl2.2",
                  option->flag, argument);
    if (!tools_know_environment(parser->settings->rules.environment))
        flag_fail(parser, "%s=%s: %s", option->flag, argument, too_old);
}

static void set_limit(FlagParser *parser, const Option *option, const char *argument) {
    parser->settings->rules.limits[option->bits] =
        (uint32_t)number(parser, option, argument, 0, UINT32_MAX);
}

static void set_max_rewrites(FlagParser *parser, const Option *option, const char *argument) {
    parser->settings->max_rewrites = limit(parser, option, argument);
}

static void set_max_bytes(FlagParser *parser, const Option *option, const char *argument) {
    parser->settings->max_bytes = limit(parser, option, argument);
}

static void set_max_instructions(FlagParser *parser, const Option *option, const char *argument) {
    parser->settings->max_instructions = limit(parser, option, argument);
}

static void set_seed(FlagParser *parser, const Option *option, const char *argument) {
    Recipe *recipe = NEW(&parser->context->arena, Recipe);
    if (!is_end(parse_recipe(argument, recipe)))
        flag_fail(parser, "%s=%.200s: expected a whole number, or a seed as a difference names it",
                  option->flag, argument);
    parser->settings->verify_seed = recipe;
}

static SpecSettings pairs(const FlagParser *parser, const Option *option, const char *argument) {
    SpecSettings settings = {0};
    if (parse_spec_settings((FlagText){argument, &parser->context->arena}, &settings) ||
        !settings.count)
        flag_fail(parser, "%s=%.200s: expected %s", option->flag, argument, option->argument_help);
    return settings;
}

static void pin_constants(FlagParser *parser, const Option *option, const char *argument) {
    if (parser->settings->verify_constants.count)
        flag_fail(parser, "%s may be given only once", option->flag);
    parser->settings->verify_constants = pairs(parser, option, argument);
}

// An integer, or else a float.
static bool parse_pushed_word(const char *text, uint32_t *bits) {
    double value = 0;
    if (is_end(parse_u32(text + (*text == '-'), bits)))
        *bits = *text == '-' ? 0 - *bits : *bits;
    else if (strpbrk(text, ".ep") && parse_float(text, true, &value))
        *bits = (uint32_t)float_to_bits(value, 32);
    else
        return false;
    return true;
}

static void pin_push_constants(FlagParser *parser, const Option *option, const char *argument) {
    SpecSettings words = pairs(parser, option, argument);
    for (uint32_t i = 0; i < words.count; i++) {
        PushedWord word = {words.items[i].id, 0};
        if (word.offset % 4 || !parse_pushed_word(words.items[i].value, &word.bits))
            flag_fail(parser, "%s: %u:%.200s is not a multiple of 4 with a 32-bit integer or float",
                      option->flag, word.offset, words.items[i].value);
        PUSH(&parser->context->arena, &parser->settings->verify_push_constants, word);
    }
}

static void set_trials(FlagParser *parser, const Option *option, const char *argument) {
    parser->settings->verify_trials = (uint32_t)number(parser, option, argument, 1, MAX_TRIALS);
}

static void set_tolerance(FlagParser *parser, const Option *option, const char *argument) {
    double tolerance = 0;
    if (!parse_float(argument, false, &tolerance) || !(tolerance >= 0 && tolerance <= 1))
        flag_fail(parser, "%s=%.200s: expected a number from 0 to 1", option->flag, argument);
    parser->settings->verify_tolerance = tolerance;
}

static uint32_t named_bits(const FlagParser *parser, const Option *option, const char *argument,
                           const char *names) {
    uint32_t bits = names_to_bits(names, argument);
    if (!bits)
        flag_fail(parser, "%s=%.200s: the names are %s", option->flag, argument, names);
    return bits;
}

static void add_features(FlagParser *parser, const Option *option, const char *argument) {
    parser->settings->features |= named_bits(parser, option, argument, FEATURE_NAMES);
    if (parser->settings->features & FEATURE_TEXTURE_FORMATS_TIER2)
        parser->settings->features |= FEATURE_TEXTURE_FORMATS_TIER1;
}

static void add_limits(FlagParser *parser, const Option *option, const char *argument) {
    WebgpuLimits *limits = &parser->settings->webgpu_limits;
    if (!parse_webgpu_limits(argument, limits))
        flag_fail(
            parser,
            "%s=%.200s: expected a list such as maxBindGroups:8,maxComputeWorkgroupSizeX:1024, "
            "of limits that a shader can exceed",
            option->flag, argument);
    if (limits->values[WEBGPU_BIND_GROUPS] > webgpu_limits[WEBGPU_BIND_GROUPS].by_default)
        parser->settings->features |= FEATURE_MORE_BIND_GROUPS;
}

static void choose_reader(FlagParser *parser, const Option *option, const char *argument) {
    bool is_tint = !strcmp(argument, "tint");
    if (!is_tint && strcmp(argument, "naga") != 0)
        flag_fail(parser, "%s=%.200s: expected tint or naga", option->flag, argument);
    parser->settings->webgpu_reader = is_tint ? READER_TINT : READER_NAGA;
}

static void add_assumptions(FlagParser *parser, const Option *option, const char *argument) {
    parser->settings->assumptions |= named_bits(parser, option, argument, ASSUMPTION_NAMES);
}

static void read_config(FlagParser *parser, const Option *option, const char *argument) {
    (void)option;
    parse_config_file(parser, argument);
}

static void refuse(FlagParser *parser, const Option *option, const char *argument) {
    (void)argument;
    flag_fail(parser, "%s is a flag of spirv-opt that spirv-hone does not have", option->flag);
}

enum { VALIDATE_BOTH = SWITCH_VALIDATE_INPUT | SWITCH_VALIDATE_OUTPUT };

const Option option_table[] = {
    {"--target-env", "ENV", set_environment, 0, OPTIONS_OPTIMIZER,
     "Validate for an environment: vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6 (the "
     "default), opengl4.0 to opengl4.5, or opencl1.2 to opencl2.2, each also with 'embedded'.",
     NEED_NOTHING},
    {"--preserve-bindings", NULL, switch_on, SWITCH_PRESERVE_BINDINGS, OPTIONS_OPTIMIZER,
     "Keep unused descriptor bindings.", NEED_NOTHING},
    {"--preserve-interface", NULL, switch_on, SWITCH_PRESERVE_INTERFACE, OPTIONS_OPTIMIZER,
     "Keep unused variables in the interfaces of entry points.", NEED_NOTHING},
    {"--preserve-spec-constants", NULL, switch_on, SWITCH_PRESERVE_SPEC_CONSTANTS,
     OPTIONS_OPTIMIZER, "Keep unused specialization constants.", NEED_NOTHING},
    {"--obey-unroll-hints", NULL, switch_on, SWITCH_OBEY_UNROLL_HINTS, OPTIONS_OPTIMIZER,
     "Have -O unroll every loop that is marked Unroll, whatever that adds.", NEED_HINT_WEIGHER},
    {"--compact-locations", NULL, switch_on, SWITCH_COMPACT_LOCATIONS, OPTIONS_OPTIMIZER,
     "With --pipeline, renumber the locations between stages so that they leave no gaps.",
     NEED_PIPELINE},
    {"--fast-math", NULL, switch_on, SWITCH_FAST_MATH, OPTIONS_OPTIMIZER,
     "Allow rewrites that change float results, unless NoContraction, Invariant or float controls "
     "forbid them.",
     NEED_FAST_MATH_READER},
    {"--webgpu-features", "NAME,...", add_features, 0, OPTIONS_OPTIMIZER,
     "Let --target=webgpu use optional features: " FEATURE_NAMES ".", NEED_FEATURE_READER},
    {"--webgpu-limits", "NAME:VALUE,...", add_limits, 0, OPTIONS_OPTIMIZER,
     "Tell --target=webgpu of limits that the device has beyond the defaults, named as in "
     "requestDevice.",
     NEED_WEBGPU},
    {"--webgpu-reader", "READER", choose_reader, 0, OPTIONS_OPTIMIZER,
     "Have --target=webgpu write for tint or for naga, where no form suits both.", NEED_WEBGPU},
    {"--assume", "NAME,...", add_assumptions, 0, OPTIONS_OPTIMIZER,
     "Let a target rely on facts about the application: " ASSUMPTION_NAMES ".",
     NEED_ASSUMPTION_READER},
    {"-Oconfig", "FILE", read_config, 0, OPTIONS_OPTIMIZER,
     "Take flags from a file, in which # starts a comment.", NEED_NOTHING},
    {"-S", NULL, ask_for_assembly, SWITCH_ASSEMBLY, OPTIONS_OPTIMIZER,
     "Give the output as assembly.", NEED_NOTHING},
    {"--reflect", NULL, ask_for_text, SWITCH_REFLECT, OPTIONS_OPTIMIZER,
     "Describe the output to the host program, as JSON.", NEED_NOTHING},
    {"--single-thread", NULL, switch_on, SWITCH_SINGLE_THREAD, OPTIONS_OPTIMIZER,
     "Do not start a second thread for SPIRV-Tools to validate the input on.", NEED_NOTHING},

    {"--verify", NULL, switch_on, SWITCH_VERIFY, OPTIONS_CHECKING,
     "Run the input and the output on the same seeded values. If they differ, fail and name the "
     "first pass at fault.",
     NEED_NOTHING},
    {"--compare", NULL, ask_for_text, SWITCH_COMPARE, OPTIONS_CHECKING,
     "The output is to be compared, so the flags that start with --verify- have an effect.",
     NEED_NOTHING},
    {"--check", NULL, ask_for_text, SWITCH_CHECK, OPTIONS_CHECKING,
     "Only the verdict is wanted. With --validator=native it may be undecided.", NEED_NOTHING},
    {"--verify-seed", "N", set_seed, 0, OPTIONS_CHECKING,
     "The first seed of --verify or --compare.", NEED_COMPARISON},
    {"--verify-trials", "N", set_trials, 0, OPTIONS_CHECKING,
     "How many trials to run on each entry point.", NEED_COMPARISON},
    {"--verify-constants", "ID:VALUE,...", pin_constants, 0, OPTIONS_CHECKING,
     "Give specialization constants these values in every trial.", NEED_COMPARISON},
    {"--verify-push-constants", "OFFSET:VALUE,...", pin_push_constants, 0, OPTIONS_CHECKING,
     "Give the 32-bit push constants at these byte offsets these values in every trial.",
     NEED_COMPARISON},
    {"--verify-tolerance", "X", set_tolerance, 0, OPTIONS_CHECKING,
     "How far floats may differ, relative to the larger of their size and 1.", NEED_COMPARISON},
    {"--validate", "WHICH", choose_validation, VALIDATE_BOTH, OPTIONS_CHECKING,
     "What is validated: input, output, both (the default) or none.", NEED_NOTHING},
    {"--validator", "WHICH", choose_validator, 0, OPTIONS_CHECKING,
     "Who validates: native (spirv-hone), spirv-tools, both, or auto (the default), which asks "
     "SPIRV-Tools about what spirv-hone does not find valid.",
     NEED_VALIDATION},
    {"--skip-validation", NULL, switch_off, VALIDATE_BOTH, OPTIONS_CHECKING,
     "The same as --validate=none.", NEED_NOTHING},
    {"--validate-after-all", NULL, switch_on, SWITCH_VALIDATE_EACH_PASS, OPTIONS_CHECKING,
     "After each pass, check the module in memory, and validate it if it has changed.",
     NEED_NOTHING},
    {"-Werror", NULL, switch_on, SWITCH_WARNINGS_FAIL, OPTIONS_CHECKING,
     "Fail, and write nothing, if there is any warning.", NEED_NOTHING},
    {"--max-bytes", "N", set_max_bytes, 0, OPTIONS_CHECKING,
     "Fail if the resulting module has more than N bytes.", NEED_NOTHING},
    {"--max-instructions", "N", set_max_instructions, 0, OPTIONS_CHECKING,
     "Fail if the resulting module has more than N instructions.", NEED_NOTHING},

    {"--relax-block-layout", NULL, relax, RELAX_BLOCK_LAYOUT, OPTIONS_VALIDATOR,
     "Allow the layouts of VK_KHR_relaxed_block_layout.", NEED_VALIDATION},
    {"--uniform-buffer-standard-layout", NULL, relax, RELAX_UNIFORM_LAYOUT, OPTIONS_VALIDATOR,
     "Allow std430 in uniform buffers.", NEED_VALIDATION},
    {"--scalar-block-layout", NULL, relax, RELAX_SCALAR_LAYOUT, OPTIONS_VALIDATOR,
     "Allow the layouts of VK_EXT_scalar_block_layout.", NEED_VALIDATION},
    {"--workgroup-scalar-block-layout", NULL, relax, RELAX_WORKGROUP_LAYOUT, OPTIONS_VALIDATOR,
     "Allow scalar layout in Workgroup blocks.", NEED_VALIDATION},
    {"--allow-localsizeid", NULL, relax, RELAX_LOCAL_SIZE_ID, OPTIONS_VALIDATOR,
     "Allow LocalSizeId before Vulkan 1.3.", NEED_VALIDATION},
    {"--allow-offset-texture-operand", NULL, relax, RELAX_TEXEL_OFFSET, OPTIONS_VALIDATOR,
     "Allow a variable texel offset outside gathers, as VK_KHR_maintenance8 does.",
     NEED_VALIDATION},
    {"--allow-vulkan-32-bit-bitwise", NULL, relax, RELAX_BITWISE_WIDTH, OPTIONS_VALIDATOR,
     "Allow bit counts and fields of any width, as VK_KHR_maintenance9 does.", NEED_VALIDATION},
    {"--relax-struct-store", NULL, relax, RELAX_STRUCT_STORE, OPTIONS_VALIDATOR,
     "Allow storing a struct to another struct type of the same layout.", NEED_VALIDATION},
    {"--relax-logical-pointer", NULL, relax, RELAX_LOGICAL_POINTER, OPTIONS_VALIDATOR,
     "Allow pointers in variables and as results of functions.", NEED_VALIDATION},
    {"--skip-block-layout", NULL, relax, RELAX_ANY_LAYOUT, OPTIONS_VALIDATOR,
     "Do not check the layout of blocks.", NEED_VALIDATION},
    {"--before-hlsl-legalization", NULL, relax, RELAX_FOR_HLSL, OPTIONS_VALIDATOR,
     "Allow what HLSL front ends emit before --legalize-hlsl.", NEED_VALIDATION},
    {"--max-struct-members", "N", set_limit, LIMIT_STRUCT_MEMBERS, OPTIONS_VALIDATOR,
     "Allow N members in a struct; the default is 16383.", NEED_VALIDATION},
    {"--max-struct-depth", "N", set_limit, LIMIT_STRUCT_DEPTH, OPTIONS_VALIDATOR,
     "Allow N structs within each other; the default is 255.", NEED_VALIDATION},
    {"--max-local-variables", "N", set_limit, LIMIT_LOCAL_VARIABLES, OPTIONS_VALIDATOR,
     "Allow N variables in a function; the default is 524287.", NEED_VALIDATION},
    {"--max-global-variables", "N", set_limit, LIMIT_GLOBAL_VARIABLES, OPTIONS_VALIDATOR,
     "Allow N global variables; the default is 65535.", NEED_VALIDATION},
    {"--max-switch-branches", "N", set_limit, LIMIT_SWITCH_BRANCHES, OPTIONS_VALIDATOR,
     "Allow N cases in a switch; the default is 16383.", NEED_VALIDATION},
    {"--max-function-args", "N", set_limit, LIMIT_FUNCTION_ARGUMENTS, OPTIONS_VALIDATOR,
     "Allow N parameters of a function; the default is 255.", NEED_VALIDATION},
    {"--max-control-flow-nesting-depth", "N", set_limit, LIMIT_NESTING_DEPTH, OPTIONS_VALIDATOR,
     "Allow N constructs within each other; the default is 1023.", NEED_VALIDATION},
    {"--max-access-chain-indexes", "N", set_limit, LIMIT_CHAIN_INDICES, OPTIONS_VALIDATOR,
     "Allow N indices in an access chain; the default is 255.", NEED_VALIDATION},
    {"--max-id-bound", "N", set_limit, LIMIT_ID_BOUND, OPTIONS_VALIDATOR,
     "Allow an id bound of N; the default is 4194303.", NEED_NOTHING},

    {"--stats", NULL, switch_on, SWITCH_STATS, OPTIONS_INSPECTION,
     "Print bytes and instructions, before and after.", NEED_NOTHING},
    {"--time-report", NULL, switch_on, SWITCH_TIME_REPORT, OPTIONS_INSPECTION,
     "Print the time of each stage and pass.", NEED_NOTHING},
    {"--print-changed", NULL, ask_for_listings, SWITCH_PRINT_CHANGED, OPTIONS_INSPECTION,
     "Print a diff for each pass that changes the module.", NEED_PASSES},
    {"--print-all", NULL, ask_for_listings, SWITCH_PRINT_ALL, OPTIONS_INSPECTION,
     "Print the module before each pass and after the last.", NEED_NOTHING},
    {"--max-rewrites", "N", set_max_rewrites, 0, OPTIONS_INSPECTION,
     "Stop after N rewrites and name the last, to bisect a fault.", NEED_PASSES},

    {"--amd-ext-to-khr", NULL, refuse, 0, OPTIONS_REFUSED, "Not supported.", NEED_NOTHING},
    {"--convert-to-untyped", NULL, refuse, 0, OPTIONS_REFUSED, "Not supported.", NEED_NOTHING},
    {"--loop-fission", NULL, refuse, 0, OPTIONS_REFUSED, "Not supported.", NEED_NOTHING},
    {"--loop-fusion", NULL, refuse, 0, OPTIONS_REFUSED, "Not supported.", NEED_NOTHING},
    {"--loop-peeling", NULL, refuse, 0, OPTIONS_REFUSED, "Not supported.", NEED_NOTHING},
    {"--loop-peeling-threshold", NULL, refuse, 0, OPTIONS_REFUSED, "Not supported.", NEED_NOTHING},
    {"--workaround-1209", NULL, refuse, 0, OPTIONS_REFUSED, "Not supported.", NEED_NOTHING},
};

const size_t option_table_size = COUNT_OF(option_table);
