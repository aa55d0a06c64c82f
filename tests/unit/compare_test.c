// Pairs of shaders that must agree, differ or get no verdict. Each is a body put into a frame.
#include "ir/interpret/compare.h"
#include "ir/interpret/run.h"
#include "tests/unit/unit.h"

typedef enum Stage { FRAGMENT, COMPUTE, GEOMETRY } Stage;

static const char *const stage_headers[] = {
    [FRAGMENT] = "OpEntryPoint Fragment %main \"main\" %in %flat %out %pair %first %second\n"
                 "OpExecutionMode %main OriginUpperLeft\n",
    [COMPUTE] = "OpEntryPoint GLCompute %main \"main\" %index\n"
                "OpExecutionMode %main LocalSize 4 1 1\n",
    [GEOMETRY] = "OpEntryPoint Geometry %main \"main\" %out\n"
                 "OpExecutionMode %main InputPoints OpExecutionMode %main OutputPoints\n"
                 "OpExecutionMode %main OutputVertices 2\n",
};

// %words and %record lie over the same bytes. %pair covers the same components as %first and
// %second.
static const char decorations[] =
    "OpDecorate %in Location 0 OpDecorate %out Location 0 OpDecorate %pair Location 1\n"
    "OpDecorate %first Location 1 OpDecorate %second Location 1 OpDecorate %second Component 1\n"
    "OpDecorate %flat Location 0 OpDecorate %flat Flat\n"
    "OpDecorate %index BuiltIn LocalInvocationIndex OpDecorate %open SpecId 7\n"
    "OpDecorate %array ArrayStride 4 OpDecorate %Words Block OpMemberDecorate %Words 0 Offset 0\n"
    "OpDecorate %Record Block OpMemberDecorate %Record 0 Offset 0\n"
    "OpMemberDecorate %Record 1 Offset 16 OpMemberDecorate %Record 1 RowMajor\n"
    "OpMemberDecorate %Record 1 MatrixStride 8\n"
    "OpDecorate %words DescriptorSet 0 OpDecorate %words Binding 1\n"
    "OpDecorate %record DescriptorSet 0 OpDecorate %record Binding 1\n"
    "OpDecorate %texture DescriptorSet 0 OpDecorate %texture Binding 2\n";

static const char globals[] =
    "%void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool\n"
    "%uint = OpTypeInt 32 0 %float = OpTypeFloat 32 %uvec2 = OpTypeVector %uint 2\n"
    "%vec2 = OpTypeVector %float 2 %vec4 = OpTypeVector %float 4 %mat2 = OpTypeMatrix %vec2 2\n"
    "%u0 = OpConstant %uint 0 %u1 = OpConstant %uint 1 %u2 = OpConstant %uint 2\n"
    "%u3 = OpConstant %uint 3 %u6 = OpConstant %uint 6 %rare = OpConstant %uint 123456\n"
    "%semantics = OpConstant %uint 264 %step = OpConstantComposite %uvec2 %u1 %u2\n"
    "%f0 = OpConstant %float 0 %f1 = OpConstant %float 1 %f3 = OpConstant %float 3\n"
    "%minus = OpConstant %float -1 %third = OpConstant %float 0.33333334\n"
    "%true = OpConstantTrue %bool %undef = OpUndef %float %open = OpSpecConstant %uint 3\n"
    "%array = OpTypeRuntimeArray %uint %Words = OpTypeStruct %array\n"
    "%Record = OpTypeStruct %float %mat2\n"
    "%Image = OpTypeImage %float 2D 0 0 0 1 Unknown %Texture = OpTypeSampledImage %Image\n"
    "%in_float = OpTypePointer Input %float %in_vec2 = OpTypePointer Input %vec2\n"
    "%in_uint = OpTypePointer Input %uint %out_float = OpTypePointer Output %float\n"
    "%to_Words = OpTypePointer StorageBuffer %Words %to_uint = OpTypePointer StorageBuffer %uint\n"
    "%to_Record = OpTypePointer StorageBuffer %Record\n"
    "%to_float = OpTypePointer StorageBuffer %float %in_group = OpTypePointer Workgroup %uint\n"
    "%to_Texture = OpTypePointer UniformConstant %Texture\n"
    "%in = OpVariable %in_float Input %pair = OpVariable %in_vec2 Input\n"
    "%first = OpVariable %in_float Input %second = OpVariable %in_float Input\n"
    "%flat = OpVariable %in_float Input\n"
    "%index = OpVariable %in_uint Input %out = OpVariable %out_float Output\n"
    "%words = OpVariable %to_Words StorageBuffer %record = OpVariable %to_Record StorageBuffer\n"
    "%shared = OpVariable %in_group Workgroup %texture = OpVariable %to_Texture UniformConstant\n";

static Module *shader(Context *context, Stage stage, const char *body) {
    return module_from_text(
        context,
        arena_format(&context->arena,
                     "OpCapability Geometry OpCapability GroupNonUniformArithmetic\n"
                     "OpCapability ImageGatherExtended %%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                     "OpMemoryModel Logical GLSL450\n%s%s%s"
                     "%%main = OpFunction %%void None %%signature %%start = OpLabel\n"
                     "%s\nOpReturn OpFunctionEnd\n",
                     stage_headers[stage], decorations, globals, body));
}

#define X "%x = OpLoad %float %in "
#define OUT(value) "%r = " value " OpStore %out %r "
#define WORD(index) "%p = OpAccessChain %to_uint %words %u0 " index " "
#define OWN_WORD "%me = OpLoad %uint %index " WORD("%me")
#define IF(condition, then)                                                                        \
    "%c = " condition " OpSelectionMerge %end None OpBranchConditional %c %then %end "             \
    "%then = OpLabel " then " %end = OpLabel "
#define SAMPLED "%t = OpLoad %Texture %texture %at = OpLoad %vec2 %pair "
#define RED "%r = OpCompositeExtract %float %texel 0 OpStore %out %r"
#define FOREVER                                                                                    \
    "OpBranch %head %head = OpLabel OpLoopMerge %exit %head None "                                 \
    "OpBranchConditional %true %head %exit %exit = OpLabel "
#define SLOPE "%slope = OpDPdx %float %x "
#define POSITIVE "OpFOrdGreaterThan %bool %x %f0"
#define BARRIER "OpControlBarrier %u2 %u2 %semantics "
#define LAST_SHARES IF("OpIEqual %bool %me %u3", "OpStore %shared %me OpBranch %end")
#define SHARED "%w = OpLoad %uint %shared OpStore %p %w"
#define VOLATILE_LOAD(name) "%" name " = OpLoad %uint %p Volatile "
#define SUM "%sum = OpGroupNonUniformIAdd %uint %u3 Reduce %u1 "

typedef struct Pair {
    Stage stage;
    const char *original, *changed;
    const char *message; // part of it
} Pair;

static const Pair agreeing[] = {
    {FRAGMENT, X OUT("OpFMul %float %x %f1"), X "OpStore %out %x", NULL},
    // One NaN is as good as another.
    {FRAGMENT, "%n = OpFDiv %float %f0 %f0 OpStore %out %n",
     "%n = OpFDiv %float %f0 %f0 " OUT("OpFNegate %float %n"), NULL},
    // Anything may stand for what was undefined or never written.
    {FRAGMENT, X OUT("OpExtInst %float %glsl Sqrt %x"),
     X "%low = OpFOrdLessThan %bool %x %f0 %root = OpExtInst %float %glsl Sqrt %x " OUT(
         "OpSelect %float %low %f3 %root"),
     NULL},
    {FRAGMENT, "", "OpStore %out %f0", NULL},
    {FRAGMENT, "%v = OpLoad %vec2 %pair " OUT("OpCompositeExtract %float %v 1"),
     OUT("OpLoad %float %second"), NULL},
    // Row 1 of column 0 is 24 bytes in.
    {FRAGMENT, "%p = OpAccessChain %to_float %record %u1 %u0 %u1 " OUT("OpLoad %float %p"),
     WORD("%u6") "%w = OpLoad %uint %p " OUT("OpBitcast %float %w"), NULL},
    {FRAGMENT, WORD("%u1") "%w = OpLoad %uint %p OpStore %p %w", "", NULL},
    {FRAGMENT, X "OpStore %out %f1 " IF(POSITIVE, "OpKill"),
     X IF(POSITIVE, "OpKill") "OpStore %out %f1", NULL},
    {FRAGMENT, SAMPLED "%texel = OpImageSampleImplicitLod %vec4 %t %at " RED,
     SAMPLED "%dx = OpDPdx %vec2 %at %dy = OpDPdy %vec2 %at "
             "%texel = OpImageSampleExplicitLod %vec4 %t %at Grad %dx %dy " RED,
     NULL},
    {FRAGMENT,
     SAMPLED "%i = OpImage %Image %t %texel = OpImageFetch %vec4 %i %step Offset %step " RED,
     SAMPLED "%i = OpImage %Image %t %sum = OpIAdd %uvec2 %step %step "
             "%texel = OpImageFetch %vec4 %i %sum Lod %u0 " RED,
     NULL},
    // A derivative may leave divergent control flow, or stay there.
    {FRAGMENT, X IF(POSITIVE, SLOPE "OpStore %out %slope OpBranch %end"),
     X SLOPE IF(POSITIVE, "OpStore %out %slope OpBranch %end"), NULL},
    {FRAGMENT, X IF(POSITIVE, SLOPE "OpStore %out %slope OpBranch %end"),
     X IF(POSITIVE, SLOPE "OpStore %out %slope OpBranch %end"), NULL},
    {COMPUTE, WORD("%u0") "%a = OpAtomicISub %uint %p %u1 %u0 %u3",
     WORD("%u0") "%n = OpSNegate %uint %u3 %a = OpAtomicIAdd %uint %p %u1 %u0 %n", NULL},
    {COMPUTE, OWN_WORD "OpStore %p %me", OWN_WORD BARRIER "OpStore %p %me", NULL},
    {COMPUTE, OWN_WORD SUM "OpStore %p %sum", OWN_WORD "%n = OpIAdd %uint %u1 %u3 OpStore %p %n",
     NULL},
};

static const Pair differing[] = {
    {FRAGMENT, X OUT("OpFDiv %float %x %f3"), X OUT("OpFMul %float %x %third"),
     "output location 0, component 0 was"},
    {FRAGMENT, X OUT("OpFMul %float %x %f0"), "OpStore %out %f0", "was -0, and is now 0"},
    {FRAGMENT, "OpStore %out %f0", "OpStore %out %undef", "was 0, and is now undefined"},
    {FRAGMENT, OUT("OpLoad %float %first"), OUT("OpLoad %float %second"), "location 0"},
    {FRAGMENT, WORD("%u2") "OpStore %p %u1", WORD("%u3") "OpStore %p %u1",
     "byte 8 of the buffer at set 0, binding 1 was 1, and is now not written"},
    // Only a constant taken from the shader gets into this branch.
    {FRAGMENT, WORD("%u0") "%w = OpLoad %uint %p " IF("OpIEqual %bool %w %rare", "OpKill"), "",
     "end was OpKill, and is now OpReturn"},
    {FRAGMENT, WORD("%u0") "OpStore %p %open", WORD("%u0") "OpStore %p %u3", "is now 3"},
    {FRAGMENT, SAMPLED "%texel = OpImageSampleImplicitLod %vec4 %t %at " RED,
     SAMPLED "%texel = OpImageSampleExplicitLod %vec4 %t %at Lod %f0 " RED, "location 0"},
    {FRAGMENT, X SLOPE IF(POSITIVE, "OpStore %out %slope OpBranch %end"),
     X IF(POSITIVE, SLOPE "OpStore %out %slope OpBranch %end"), "lost its neighbours"},
    {FRAGMENT, OUT("OpLoad %float %in"), OUT("OpLoad %float %flat"), "location 0"},
    {FRAGMENT, "", FOREVER, "now it runs for too long"},
    {COMPUTE, OWN_WORD LAST_SHARES BARRIER SHARED, OWN_WORD "OpStore %p %me",
     "was 3, and is now 0"},
    // Without the barrier, the load races with the store.
    {COMPUTE, OWN_WORD LAST_SHARES BARRIER SHARED, OWN_WORD LAST_SHARES SHARED, "is now undefined"},
    {COMPUTE, WORD("%u0") VOLATILE_LOAD("a") VOLATILE_LOAD("b"), WORD("%u0") VOLATILE_LOAD("a"),
     "olatile"},
    {FRAGMENT, WORD("%u0") VOLATILE_LOAD("a") "OpStore %p %u1 Volatile",
     WORD("%u0") "OpStore %p %u1 Volatile " VOLATILE_LOAD("a"), "olatile"},
    {COMPUTE, OWN_WORD SUM IF("OpULessThan %bool %me %u2", "OpStore %p %sum OpBranch %end"),
     OWN_WORD IF("OpULessThan %bool %me %u2", SUM "OpStore %p %sum OpBranch %end"),
     "was 4, and is now 2"},
    {GEOMETRY, "OpStore %out %f1 OpEmitVertex OpStore %out %f3 OpEmitVertex",
     "OpStore %out %f3 OpEmitVertex OpEmitVertex", "at event 1 was 1, and is now 3"},
    {GEOMETRY, "OpEmitVertex", "OpEmitVertex OpEndPrimitive", "the number of events"},
};

static const Pair undecided[] = {
    {FRAGMENT, FOREVER, "", "runs for too long"},
    {FRAGMENT, OUT("OpExtInst %float %glsl Sqrt %minus"), "OpStore %out %f3", "0 of 1 stores"},
    {FRAGMENT, IF("OpFOrdLessThan %bool %undef %f1", "OpKill"), "", "branches on an undefined"},
    {FRAGMENT, "%n = OpSNegate %uint %u1 " WORD("%n") "OpStore %p %u1", "", "out of bounds"},
};

static void check_pair(Pair pair, CompareOptions options, Verdict expected) {
    Context context;
    context_init(&context);
    Module *original = shader(&context, pair.stage, pair.original);
    Module *changed = shader(&context, pair.stage, pair.changed);
    Comparison result = compare_modules(original, changed, &options);
    ck_assert_msg(result.verdict == expected, "verdict %d: %s", result.verdict,
                  result.message ? result.message : "no message");
    if (pair.message)
        ASSERT_CONTAINS(result.message, pair.message);
    if (expected == VERDICT_DIFFERENT) {
        options.seed = result.seed;
        options.trials = 1;
        ck_assert_str_eq(compare_modules(original, changed, &options).message, result.message);
    }
    context_destroy(&context);
}

TEST_EACH(pairs_that_agree, COUNT_OF(agreeing)) {
    check_pair(agreeing[_i], (CompareOptions){0}, VERDICT_SAME);
}

TEST_EACH(pairs_that_differ_do_so_again_with_the_seed, COUNT_OF(differing)) {
    check_pair(differing[_i], (CompareOptions){0}, VERDICT_DIFFERENT);
}

TEST_EACH(pairs_without_a_verdict, COUNT_OF(undecided)) {
    check_pair(undecided[_i], (CompareOptions){.trials = 1}, VERDICT_INCONCLUSIVE);
}

TEST(a_tolerance_allows_rounding_and_no_more) {
    CompareOptions options = {.tolerance = FAST_MATH_TOLERANCE};
    check_pair(
        (Pair){FRAGMENT, X OUT("OpFDiv %float %x %f3"), X OUT("OpFMul %float %x %third"), NULL},
        options, VERDICT_SAME);
    check_pair((Pair){FRAGMENT, X OUT("OpFDiv %float %x %f3"), X OUT("OpFMul %float %x %f3"), NULL},
               options, VERDICT_DIFFERENT);
}

TEST(a_pinned_constant_is_not_varied) {
    Pair pair = {FRAGMENT, WORD("%u0") "OpStore %p %open", WORD("%u0") "OpStore %p %u6", NULL};
    check_pair(pair, (CompareOptions){.pinned = &(PinnedConstant){7, 6}, .pinned_count = 1},
               VERDICT_SAME);
}

TEST(a_compute_shader_runs_on_given_buffers) {
    Context context;
    context_init(&context);
    Module *module =
        shader(&context, COMPUTE,
               OWN_WORD "%w = OpLoad %uint %p %n = OpIMul %uint %w %open OpStore %p %n");
    uint32_t words[] = {1, 2, 3, 4, 5};
    HostBuffer buffer = {.binding = 1, .data = words, .size = sizeof words};
    Dispatch dispatch = {.buffers = &buffer, .buffer_count = 1, .workgroups = {2}};
    ck_assert_pstr_eq(run_compute(module, &dispatch), NULL);
    ck_assert_mem_eq(words, ((uint32_t[]){9, 18, 27, 36, 5}), sizeof words);

    buffer.size = 3 * sizeof(uint32_t);
    const char *problem = run_compute(module, &dispatch);
    ASSERT_CONTAINS(problem, "out of bounds");
    context_destroy(&context);
}

#define GUARD(n, index, value)                                                                     \
    "%p" n " = OpAccessChain %to_uint %words %u0 " index " %w" n " = OpLoad %uint %p" n " %c" n    \
    " = OpIEqual %bool %w" n " " value " OpSelectionMerge %pass" n " None "                        \
    "OpBranchConditional %c" n " %pass" n " %fail" n " %fail" n " = OpLabel OpReturn "             \
    "%pass" n " = OpLabel "
#define GUARD_0 GUARD("0", "%u0", "%u3")
#define GUARD_1 GUARD("1", "%u1", "%u0")
#define GUARD_2 GUARD("2", "%u2", "%u2")
#define GUARD_3 GUARD("3", "%u3", "%u1")
#define GUARD_4 GUARD("4", "%u6", "%u3")
#define GUARDS GUARD_0 GUARD_1 GUARD_2 GUARD_3 GUARD_4

TEST(the_search_gets_past_guards_that_stop_the_plain_trials) {
    Pair pair = {FRAGMENT, GUARDS "OpStore %out %f1", GUARDS "OpStore %out %f3", NULL};
    check_pair(pair, (CompareOptions){.trials = 70}, VERDICT_INCONCLUSIVE);
    check_pair(pair, (CompareOptions){0}, VERDICT_DIFFERENT);
}
