// hone.h as a host program meets it.
#include "tests/unit/unit.h"

#include "passes/pipeline/runner.h"
#include "tools/libhone/flags.h"

#include <pthread.h>
#include <stdio.h>

static const char shader[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %in %out\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "OpName %main \"main\"\n"
                             "OpDecorate %in Location 0\n"
                             "OpDecorate %out Location 0\n"
                             "%void = OpTypeVoid\n"
                             "%fn = OpTypeFunction %void\n"
                             "%float = OpTypeFloat 32\n"
                             "%one = OpConstant %float 1\n"
                             "%in_float = OpTypePointer Input %float\n"
                             "%out_float = OpTypePointer Output %float\n"
                             "%in = OpVariable %in_float Input\n"
                             "%out = OpVariable %out_float Output\n"
                             "%main = OpFunction %void None %fn\n"
                             "%entry = OpLabel\n"
                             "%x = OpLoad %float %in\n"
                             "%copy = OpCopyObject %float %x\n"
                             "%sum = OpFAdd %float %copy %one\n"
                             "OpStore %out %sum\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

static bool same_words(const hone_result *a, const hone_result *b) {
    size_t a_count = 0, b_count = 0;
    const uint32_t *a_words = hone_result_words(a, &a_count);
    const uint32_t *b_words = hone_result_words(b, &b_count);
    return a_words && a_count == b_count && !memcmp(a_words, b_words, a_count * sizeof *a_words);
}

static const struct {
    const char *flag, *error;
} wrong_flags[] = {
    {"--sink-let", "nearest known one is --sink-lets"},
    {"--preserve-bind", "nearest known one is --preserve-bindings"},
    {"", "unknown flag"},
    {"--sink-lets=1", "takes no argument"},
    {"--target-env", "needs an argument: --target-env=ENV"},
    {"--target-env=vulkan1.10", "expected vulkan1.0"},
    {"--validate=all", "expected input, output, both or none"},
    {"--validator=ours", "expected auto, spirv-tools, both or native"},
    {"--max-rewrites=-1", "expected a whole number"},
    {"--max-bytes=1k", "expected a whole number"},
    {"--max-bytes=99999999999999999999", "expected a whole number"},
    {"--max-id-bound=-1", "from 0 to"},
    {"--verify-tolerance=nan", "from 0 to 1"},
    {"--specialize=x", "--specialize=x: "},
    {"--loop-fusion=4", "--loop-fusion is a flag of spirv-opt"},
};

TEST_EACH(a_wrong_flag_is_refused_and_leaves_no_trace, COUNT_OF(wrong_flags)) {
    hone_optimizer *optimizer = hone_optimizer_create();
    uint32_t switches = optimizer->settings.switches;
    ck_assert(!hone_optimizer_add_flag(optimizer, wrong_flags[_i].flag));
    const char *error = hone_optimizer_error(optimizer);
    ASSERT_CONTAINS(error, wrong_flags[_i].error);
    ck_assert_uint_eq(optimizer->settings.switches, switches);
    ck_assert_uint_eq(optimizer->settings.steps.count, 0);
    ck_assert(hone_optimizer_add_flag(optimizer, "--sink-lets"));
    ck_assert_ptr_null(hone_optimizer_error(optimizer));
    hone_optimizer_destroy(optimizer);
}

TEST(each_flag_is_listed_once_with_its_help) {
    size_t count = 0;
    for (; hone_flag_name(count); count++) {
        ck_assert_msg(*hone_flag_name(count) == '-', "%s", hone_flag_name(count));
        ck_assert_uint_gt(strlen(hone_flag_help(count)), 0);
        for (size_t other = 0; other < count; other++)
            ck_assert_str_ne(hone_flag_name(other), hone_flag_name(count));
    }
    size_t rows = 0;
    for (size_t i = 0; i < catalog_size; i++)
        rows += catalog[i].flag != NULL;
    ck_assert_uint_eq(count, rows + option_table_size);
}

TEST(null_stands_for_an_object_that_ran_out_of_memory) {
    ck_assert(!hone_optimizer_add_flag(NULL, "-O"));
    hone_result *result = hone_optimizer_run(NULL, NULL, 0);
    size_t count = 1;
    ck_assert_ptr_null(hone_result_words(result, &count));
    ck_assert_uint_eq(count, 0);
    ck_assert_int_eq(hone_result_status(result), HONE_STATUS_FAILED);
    ck_assert_str_eq(first_message(result, HONE_SEVERITY_ERROR), "out of memory");
    hone_result_destroy(result);
    hone_optimizer_destroy(NULL);
}

TEST(an_unchanged_module_comes_back_as_a_copy_in_the_hosts_byte_order) {
    hone_result *plain = run_on_text("", shader);
    size_t count = 0;
    const uint32_t *words = hone_result_words(plain, &count);
    hone_optimizer *optimizer = optimizer_with("--freeze-spec-const");
    for (int swapped = 0; swapped < 2; swapped++) {
        uint32_t input[128];
        for (size_t i = 0; i < count; i++)
            input[i] = swapped ? __builtin_bswap32(words[i]) : words[i];
        hone_result *result = hone_optimizer_run(optimizer, input, count);
        memset(input, 0, sizeof input);
        ck_assert(same_words(result, plain));
        hone_result_destroy(result);
    }
    hone_optimizer_destroy(optimizer);
    hone_result_destroy(plain);
}

TEST(max_rewrites_stops_the_run_and_names_the_last) {
    hone_result *stopped = run_on_text("--max-rewrites=1 --strip-debug --sink-lets", shader);
    hone_result *first_alone = run_on_text("--strip-debug", shader);
    ck_assert(same_words(stopped, first_alone));
    const char *note = first_message(stopped, HONE_SEVERITY_NOTE);
    ASSERT_CONTAINS(note, "rewrite 1: --strip-debug");
    hone_result_destroy(stopped);
    hone_result_destroy(first_alone);
}

// Faulty pipelines. The damage shows after the second of their passes, which gets the blame.

static Inst *the_sum(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (inst->op == SpvOpFAdd)
            return inst;
    return NULL;
}

static bool damage_between_passes(Runner *runner, SpvOp wrong_op) {
    RUN(runner, sink_lets);
    inst_set_op(the_sum(runner->module), wrong_op);
    return RUN(runner, strip_debug);
}

static bool make_invalid(Runner *runner, const void *argument) {
    (void)argument;
    return damage_between_passes(runner, SpvOpIAdd);
}

static bool change_meaning(Runner *runner, const void *argument) {
    (void)argument;
    return damage_between_passes(runner, SpvOpFSub);
}

static hone_result *run_faulty(const char *flags, bool (*pipeline)(Runner *, const void *)) {
    hone_optimizer *optimizer = optimizer_with(flags);
    PassRow row = {.flag = "--faulty", .pipeline = pipeline};
    PUSH(&optimizer->context.arena, &optimizer->settings.steps, (Step){&row, NULL});
    hone_result *result = hone_optimizer_run_bytes(optimizer, shader, strlen(shader));
    hone_optimizer_destroy(optimizer);
    return result;
}

static const char *const validators[] = {"", "--validator=spirv-tools", "--validator=both",
                                         "--validator=native"};

TEST_EACH(invalid_output_is_withheld_and_blamed_on_its_pass, COUNT_OF(validators)) {
    hone_result *result = run_faulty(validators[_i], make_invalid);
    ck_assert_ptr_null(hone_result_words(result, NULL));
    const char *error = first_message(result, HONE_SEVERITY_ERROR);
    ASSERT_CONTAINS(error, "not in the input: --strip-debug made the module invalid");
    hone_result_destroy(result);
}

TEST(verify_withholds_a_different_result_and_names_its_pass) {
    hone_result *result = run_faulty("--verify", change_meaning);
    ck_assert_ptr_null(hone_result_words(result, NULL));
    ck_assert_int_eq(hone_result_status(result), HONE_STATUS_DIFFERENT);
    const char *error = first_message(result, HONE_SEVERITY_ERROR);
    ASSERT_CONTAINS(error, "--strip-debug changed what the module computes");
    hone_result_destroy(result);
}

enum { THREADS = 4, RUNS_PER_THREAD = 25 };

typedef struct Worker {
    pthread_t thread;
    const hone_optimizer *optimizer;
    const char *text;
    const hone_result *expected;
    int agreed;
} Worker;

static void *run_many(void *argument) {
    Worker *worker = argument;
    for (int i = 0; i < RUNS_PER_THREAD; i++) {
        hone_result *result =
            hone_optimizer_run_bytes(worker->optimizer, worker->text, strlen(worker->text));
        worker->agreed += same_words(result, worker->expected);
        hone_result_destroy(result);
    }
    return NULL;
}

TEST(one_optimizer_serves_many_threads) {
    // A long name makes it large enough for each run to start a thread of its own.
    enum { NAME_BYTES = 5000 };
    char text[sizeof shader + NAME_BYTES];
    const char *name = strstr(shader, "main\"");
    snprintf(text, sizeof text, "%.*s%*s%s", (int)(name - shader), shader, NAME_BYTES, "", name);
    hone_optimizer *optimizer =
        optimizer_with("-O --hoist-output-variables --verify -S --validator=spirv-tools");
    hone_result *expected = hone_optimizer_run_bytes(optimizer, text, strlen(text));
    Worker workers[THREADS];
    for (Worker *worker = workers; worker != workers + THREADS; worker++) {
        *worker = (Worker){.optimizer = optimizer, .text = text, .expected = expected};
        ck_assert_int_eq(pthread_create(&worker->thread, NULL, run_many, worker), 0);
    }
    for (Worker *worker = workers; worker != workers + THREADS; worker++) {
        pthread_join(worker->thread, NULL);
        ck_assert_int_eq(worker->agreed, RUNS_PER_THREAD);
    }
    hone_result_destroy(expected);
    hone_optimizer_destroy(optimizer);
}

// Specializing

// Sums constants 0 to 5 in a loop that constant 6 bounds. Nothing uses constant 7.
static const char ubershader[] =
    "OpCapability Shader\nOpCapability Int8\nOpCapability Int16\nOpCapability Int64\n"
    "OpCapability Float16\nOpMemoryModel Logical GLSL450\n"
    "OpEntryPoint Fragment %main \"main\" %out\nOpExecutionMode %main OriginUpperLeft\n"
    "OpName %main \"main\"\nOpDecorate %out Location 0\nOpDecorate %flag SpecId 0\n"
    "OpDecorate %byte SpecId 1\nOpDecorate %short SpecId 2\nOpDecorate %long SpecId 3\n"
    "OpDecorate %half SpecId 4\nOpDecorate %single SpecId 5\nOpDecorate %trips SpecId 6\n"
    "OpDecorate %unused SpecId 7\n"
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%u8 = OpTypeInt 8 0\n"
    "%i16 = OpTypeInt 16 1\n%i32 = OpTypeInt 32 1\n%i64 = OpTypeInt 64 1\n%f16 = OpTypeFloat 16\n"
    "%f32 = OpTypeFloat 32\n%zero = OpConstant %i32 0\n%one = OpConstant %i32 1\n"
    "%flag = OpSpecConstantFalse %bool\n%byte = OpSpecConstant %u8 1\n"
    "%short = OpSpecConstant %i16 1\n%long = OpSpecConstant %i64 1\n"
    "%half = OpSpecConstant %f16 1\n%single = OpSpecConstant %f32 1\n"
    "%trips = OpSpecConstant %i32 1\n%unused = OpSpecConstant %i32 1\n"
    "%array = OpTypeArray %f32 %trips\n%out_f32 = OpTypePointer Output %f32\n"
    "%own_f32 = OpTypePointer Function %f32\n%out = OpVariable %out_f32 Output\n"
    "%main = OpFunction %void None %fn\n%entry = OpLabel\n"
    "%sum = OpVariable %own_f32 Function %single\n"
    "%a = OpConvertUToF %f32 %byte\n%b = OpConvertSToF %f32 %short\n"
    "%c = OpConvertSToF %f32 %long\n%d = OpFConvert %f32 %half\n%ab = OpFAdd %f32 %a %b\n"
    "%cd = OpFAdd %f32 %c %d\n%step = OpSelect %f32 %flag %ab %cd\nOpBranch %head\n"
    "%head = OpLabel\n%i = OpPhi %i32 %zero %entry %next %body\n%more = OpSLessThan %bool %i "
    "%trips\n"
    "OpLoopMerge %end %body None\nOpBranchConditional %more %body %end\n"
    "%body = OpLabel\n%old = OpLoad %f32 %sum\n%new = OpFAdd %f32 %old %step\nOpStore %sum %new\n"
    "%next = OpIAdd %i32 %i %one\nOpBranch %head\n"
    "%end = OpLabel\n%total = OpLoad %f32 %sum\nOpStore %out %total\nOpReturn\nOpFunctionEnd\n";

// Unaligned, out of order, and with an id that the module lacks.
static const unsigned char packed[] = {
    200,                                // 1
    0xFE, 0xFF,                         // 2: -2
    1,    0,    0, 0,                   // 0
    0,    0x3E,                         // 4: 1.5
    0,    0,    0, 0x40,                // 5: 2.0
    3,    0,    0, 0,                   // 6
    5,    0,    0, 0,    1, 0, 0, 0x80, // 3
};
static const hone_specialization_entry packed_entries[] = {
    {1, 0, 1}, {2, 1, 2}, {0, 3, 4}, {4, 7, 2}, {5, 9, 4}, {6, 13, 4}, {3, 17, 8}, {99, 0, 3}};
static const hone_specialization packed_values = {COUNT_OF(packed_entries), packed_entries,
                                                  sizeof packed, packed};
#define PACKED_AS_TEXT "--specialize=0:true,1:200,2:-2,3:-9223372032559808507,4:1.5,5:2,6:3"

// An optimizer, with the ubershader as words and loaded.
typedef struct Host {
    hone_optimizer *optimizer;
    hone_result *assembled;
    const uint32_t *words;
    size_t count;
    hone_module *module;
} Host;

static Host host_with(const char *flags) {
    Host host = {.optimizer = optimizer_with(flags), .assembled = run_on_text("", ubershader)};
    host.words = hone_result_words(host.assembled, &host.count);
    host.module = hone_optimizer_load(host.optimizer, host.words, host.count);
    return host;
}

static void host_destroy(const Host *host) {
    hone_module_destroy(host->module);
    hone_optimizer_destroy(host->optimizer);
    hone_result_destroy(host->assembled);
}

// Destroys the result.
static void assert_same_as_run(hone_result *result, const char *flags, const hone_result *input) {
    size_t count = 0;
    const uint32_t *words = hone_result_words(input, &count);
    hone_optimizer *optimizer = optimizer_with(flags);
    hone_result *expected = hone_optimizer_run(optimizer, words, count);
    ck_assert_msg(same_words(result, expected), "differs from a run with %s", flags);
    hone_result_destroy(expected);
    hone_optimizer_destroy(optimizer);
    hone_result_destroy(result);
}

static const struct {
    const char *flags, *ahead; // those that loading runs
} loadings[] = {
    {"", ""},
    {"-O --verify", "-O"},
    {"--freeze-spec-const --strip-debug -Os --compact-ids -O", "--strip-debug -Os"},
    {"-O --target=msl", "-O"},
    {"--graphics-robust-access -O", ""},
    {"-O --legalize-hlsl", ""},
    {"-O --max-rewrites=3", ""},
    {"-O --max-instructions=30 --freeze-spec-const -O", "-O -O"},
};

TEST_EACH(bytes_specialize_as_text_does_whether_loaded_or_not, COUNT_OF(loadings)) {
    char flags[256];
    Host host = host_with(loadings[_i].flags);
    const hone_result *loaded = hone_module_result(host.module);
    snprintf(flags, sizeof flags, "--preserve-spec-constants %s", loadings[_i].ahead);
    hone_result *ahead = run_on_text(flags, ubershader);
    ck_assert(same_words(loaded, ahead));
    ck_assert_ptr_null(first_message(loaded, HONE_SEVERITY_WARNING));

    snprintf(flags, sizeof flags, PACKED_AS_TEXT " %s", loadings[_i].flags);
    assert_same_as_run(
        hone_optimizer_specialize(host.optimizer, host.words, host.count, &packed_values), flags,
        host.assembled);
    hone_result *result = hone_module_specialize(host.module, &packed_values);
    host_destroy(&host);
    ck_assert_ptr_null(first_message(result, HONE_SEVERITY_WARNING));
    assert_same_as_run(result, flags, ahead);
    hone_result_destroy(ahead);
}

TEST(a_loaded_module_folds_to_the_value_that_its_bytes_give) {
    Host host = host_with("-O -S");
    ck_assert(hone_optimizer_add_flag(host.optimizer, "--max-bytes=1")); // too late to count
    hone_result *result = hone_module_specialize(host.module, &packed_values);
    const char *text = hone_result_text(result, HONE_TEXT_ASSEMBLY);
    ASSERT_CONTAINS(text, "OpStore %2 %float_596"); // 2 + 3 * (200 - 2)
    hone_result_destroy(result);

    result = hone_module_specialize(host.module, NULL);
    text = hone_result_text(result, HONE_TEXT_ASSEMBLY);
    ASSERT_CONTAINS(text, "SpecId 6");
    ck_assert_ptr_null(strstr(text, "SpecId 7"));
    hone_result_destroy(result);
    host_destroy(&host);
}

static const struct {
    hone_specialization_entry entries[2];
    const char *error;
} wrong_entries[] = {
    {{{0, 3, 1}, {99, 0, 1}}, "constant 0 is a boolean, so its size must be 4, not 1"},
    {{{3, 0, 4}, {99, 0, 1}},
     "constant 3 is a 64-bit signed integer, so its size must be 8, not 4"},
    {{{4, 0, 4}, {99, 0, 1}}, "constant 4 is a 16-bit float, so its size must be 2, not 4"},
    {{{7, 0, 0}, {99, 0, 1}},
     "constant 7 is a 32-bit signed integer, so its size must be 4, not 0"},
    {{{5, 22, 4}, {99, 0, 1}}, "constant 5, of size 4 at offset 22, is not within the data"},
    {{{5, 9, 4}, {99, 25, 0}}, "constant 99, of size 0 at offset 25, is not within the data"},
    {{{5, 9, SIZE_MAX}, {99, 0, 1}}, "is not within the data, whose size is 25"},
    {{{5, 9, 4}, {5, 9, 4}}, "constant 5 is given two values"},
};

TEST_EACH(an_entry_that_vulkan_forbids_is_refused, COUNT_OF(wrong_entries)) {
    Host host = host_with("-O");
    hone_specialization values = {2, wrong_entries[_i].entries, sizeof packed, packed};
    hone_result *results[] = {
        hone_module_specialize(host.module, &values),
        hone_optimizer_specialize(host.optimizer, host.words, host.count, &values)};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        ck_assert_int_eq(hone_result_status(results[i]), HONE_STATUS_FAILED);
        const char *error = first_message(results[i], HONE_SEVERITY_ERROR);
        ASSERT_CONTAINS(error, wrong_entries[_i].error);
        hone_result_destroy(results[i]);
    }
    host_destroy(&host);
}

static const struct {
    hone_specialization values;
    const char *error;
} wrong_values[] = {
    {{1, NULL, sizeof packed, packed}, "entry count of 1, but no entries"},
    {{1, packed_entries, 4, NULL}, "data size of 4, but no data"},
    {{1, &(const hone_specialization_entry){6, 0, 4}, 4, &(const int32_t){-1}},
     "constant 6 is an array's length, which cannot be '-1'"},
};

TEST_EACH(values_that_cannot_be_used_are_refused, COUNT_OF(wrong_values)) {
    Host host = host_with("");
    hone_result *result = hone_module_specialize(host.module, &wrong_values[_i].values);
    const char *error = first_message(result, HONE_SEVERITY_ERROR);
    ASSERT_CONTAINS(error, wrong_values[_i].error);
    hone_result_destroy(result);
    host_destroy(&host);
}

static const char *const checking_flags[] = {"-O", "-O --skip-validation", "--legalize-hlsl"};

TEST_EACH(a_module_that_failed_to_load_fails_each_specialization, COUNT_OF(checking_flags)) {
    Host host = host_with(checking_flags[_i]);
    hone_module *module = hone_optimizer_load(host.optimizer, host.words, host.count - 1);
    ck_assert_int_eq(hone_result_status(hone_module_result(module)), HONE_STATUS_FAILED);
    hone_result *result = hone_module_specialize(module, &packed_values);
    ck_assert_int_eq(hone_result_status(result), HONE_STATUS_FAILED);
    ck_assert_str_eq(first_message(result, HONE_SEVERITY_ERROR),
                     first_message(hone_module_result(module), HONE_SEVERITY_ERROR));
    hone_result_destroy(result);
    hone_module_destroy(module);
    host_destroy(&host);
}

TEST(loading_validates_the_module) {
    Host host = host_with("--validate=input --target-env=opencl1.2");
    const char *error = first_message(hone_module_result(host.module), HONE_SEVERITY_ERROR);
    ASSERT_CONTAINS(error, "invalid module");
    host_destroy(&host);
}

TEST(null_stands_for_a_module_that_ran_out_of_memory) {
    hone_module *module = hone_optimizer_load(NULL, NULL, 0);
    ck_assert_int_eq(hone_result_status(hone_module_result(module)), HONE_STATUS_FAILED);
    ck_assert_ptr_null(hone_module_specialize(module, &packed_values));
    ck_assert_ptr_null(hone_optimizer_specialize(NULL, NULL, 0, NULL));
    hone_module_destroy(module);
}

typedef struct Specializer {
    pthread_t thread;
    const hone_module *module;
    uint32_t trips;
    hone_result *expected;
    int agreed;
} Specializer;

static hone_result *with_trips(const Specializer *specializer) {
    hone_specialization_entry entry = {6, 0, sizeof specializer->trips};
    hone_specialization values = {1, &entry, entry.size, &specializer->trips};
    return hone_module_specialize(specializer->module, &values);
}

static void *specialize_many(void *argument) {
    Specializer *specializer = argument;
    for (int i = 0; i < RUNS_PER_THREAD; i++) {
        hone_result *result = with_trips(specializer);
        specializer->agreed += same_words(result, specializer->expected);
        hone_result_destroy(result);
    }
    return NULL;
}

TEST(one_module_serves_many_threads) {
    Host host = host_with("-O --reflect");
    Specializer all[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        all[i] = (Specializer){.module = host.module, .trips = i + 1};
        all[i].expected = with_trips(&all[i]);
        ck_assert(!i || !same_words(all[i].expected, all[i - 1].expected));
    }
    for (Specializer *each = all; each != all + THREADS; each++)
        ck_assert_int_eq(pthread_create(&each->thread, NULL, specialize_many, each), 0);
    for (Specializer *each = all; each != all + THREADS; each++) {
        pthread_join(each->thread, NULL);
        ck_assert_int_eq(each->agreed, RUNS_PER_THREAD);
        hone_result_destroy(each->expected);
    }
    host_destroy(&host);
}
