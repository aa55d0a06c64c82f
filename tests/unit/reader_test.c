// The reader and the writer, with SPIRV-Tools' validation off.
#include "tests/unit/unit.h"

#include "ir/base/limits.h"
#include "ir/binary/reader.h"

// Encodings that the module's own form has no place for.
static const char awkward[] =
    "OpCapability Shader OpCapability Shader OpCapability Int64\n"
    "OpCapability PhysicalStorageBufferAddresses OpMemoryModel PhysicalStorageBuffer64 GLSL450\n"
    "OpEntryPoint GLCompute %main \"four\" %var %var\n"
    "%file = OpString \"\" OpSource GLSL 450 %file \"text\" OpSourceContinued \"more\"\n"
    "OpName %main \"a\" OpName %main \"b\" OpModuleProcessed \"x\"\n"
    "OpDecorate %group RelaxedPrecision %group = OpDecorationGroup\n"
    "OpGroupDecorate %group %var OpGroupMemberDecorate %group %node 1\n"
    "%void = OpTypeVoid %action = OpTypeFunction %void %long = OpTypeInt 64 1\n"
    "OpTypeForwardPointer %link PhysicalStorageBuffer %node = OpTypeStruct %link %long\n"
    "%link = OpTypePointer PhysicalStorageBuffer %node %input = OpTypePointer Input %long\n"
    "OpLine %file 1 1 OpLine %file 2 2 %big = OpConstant %long -5000000000\n"
    "%same = OpConstant %long -5000000000 %var = OpVariable %input Input OpNoLine\n"
    "%main = OpFunction %void None %action %entry = OpLabel OpLine %file 3 3\n"
    "OpSelectionMerge %end None OpSwitch %big %end 5000000000 %end\n"
    "%dead = OpLabel OpUnreachable %end = OpLabel OpNop OpReturn OpFunctionEnd";

static Context context;
static Binary binary;

static void start(void) {
    context_init(&context);
    binary = assemble_text(&context, awkward);
}

static hone_result *run(size_t word_count) {
    hone_optimizer *optimizer = optimizer_with("--skip-validation");
    hone_result *result = hone_optimizer_run(optimizer, binary.words, word_count);
    hone_optimizer_destroy(optimizer);
    return result;
}

static void expect_words(const uint32_t *expected) {
    hone_result *result = run(binary.word_count);
    ck_assert_pstr_eq(first_message(result, HONE_SEVERITY_ERROR), NULL);
    size_t count = 0;
    const uint32_t *words = hone_result_words(result, &count);
    ck_assert_uint_eq(count, binary.word_count);
    ck_assert_mem_eq(words, expected, count * sizeof *words);
    hone_result_destroy(result);
    context_destroy(&context);
}

static void expect_error(const char *cause) {
    hone_result *result = run(binary.word_count);
    ASSERT_CONTAINS(first_message(result, HONE_SEVERITY_ERROR), cause);
    hone_result_destroy(result);
    context_destroy(&context);
}

TEST(gives_back_what_it_read) {
    start();
    expect_words(binary.words);
}

TEST(takes_the_other_byte_order) {
    start();
    const uint32_t *original =
        arena_copy(&context.arena, binary.words, binary.word_count * sizeof(uint32_t));
    for (size_t i = 0; i < binary.word_count; i++)
        binary.words[i] = __builtin_bswap32(binary.words[i]);
    expect_words(original);
}

static void read_binary(void *argument) {
    (void)argument;
    read_module(&context, binary.words, binary.word_count);
}

TEST(does_not_allocate_by_the_id_bound) {
    start();
    binary.words[HEADER_BOUND] = UINT32_MAX;
    ck_assert(context_try(&context, read_binary, NULL));
    ck_assert_uint_lt(context.bytes_held, 4 << 20);
    expect_words(binary.words);
}

TEST(refuses_an_id_past_the_bound) {
    start();
    binary.words[HEADER_BOUND] = 3;
    expect_error("bound");
}

TEST(refuses_every_truncation) {
    start();
    // The capabilities and the memory model alone make a whole module.
    const size_t whole_prefix = HEADER_WORDS + 4 * 2 + 3;
    for (size_t count = 0; count < binary.word_count; count++) {
        hone_result *result = run(count);
        ck_assert_msg((hone_result_status(result) == HONE_STATUS_OK) == (count == whole_prefix),
                      "with %zu words", count);
        hone_result_destroy(result);
    }
    context_destroy(&context);
}

TEST(says_how_to_get_a_newer_opcode) {
    start();
    binary.words[HEADER_WORDS] = 2U << SpvWordCountShift | 0xFFF0;
    expect_error("tools/choose-toolchain");
}

TEST(says_how_to_get_a_newer_capability) {
    start();
    binary.words[HEADER_WORDS + 1] = 0xFFFFF0;
    expect_error("tools/choose-toolchain");
}

TEST(says_how_to_get_a_newer_version) {
    start();
    binary.words[HEADER_VERSION] = SPV_VERSION + SPIRV_VERSION(0, 1);
    expect_error("tools/choose-toolchain");
}

TEST(refuses_an_instruction_of_no_words) {
    start();
    binary.words[HEADER_WORDS] = SpvOpCapability;
    expect_error("at byte 20");
}

TEST(refuses_an_unknown_version) {
    start();
    binary.words[HEADER_VERSION] = SPIRV_VERSION(2, 0);
    expect_error("version");
}

TEST(refuses_types_nested_past_the_limit) {
    context_init(&context);
    const char *text = "OpCapability Shader OpMemoryModel Logical GLSL450 %t0 = OpTypeInt 32 0";
    for (int depth = 0; depth <= MAX_TYPE_DEPTH; depth++)
        text =
            arena_format(&context.arena, "%s %%t%d = OpTypeStruct %%t%d", text, depth + 1, depth);
    binary = assemble_text(&context, text);
    expect_error("nested deeper");
}
