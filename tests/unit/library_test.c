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
