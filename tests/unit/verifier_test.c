// What the verifier refuses, and the odd things that it must not. SPIRV-Tools' validation is off.
#include "tests/unit/unit.h"

#include "ir/base/limits.h"

typedef struct Sample {
    const char *cause; // part of the error; NULL if the module must be accepted
    const char *body;  // of main, after its first label and before its return
    const char *globals, *head, *functions;
} Sample;

static const char *or_nothing(const char *text) {
    return text ? text : "";
}

static void check_sample(Sample sample) {
    Context context;
    context_init(&context);
    const char *text = arena_format(
        &context.arena,
        "OpCapability Shader\n%%glsl = OpExtInstImport \"GLSL.std.450\"\n"
        "%%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n"
        "%%notes = OpExtInstImport \"NonSemantic.Notes\"\n"
        "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %%main \"main\"\n%s\n%s\n%s\n"
        "%%main = OpFunction %%void None %%action\n%%entry = "
        "OpLabel\n%s\nOpReturn\nOpFunctionEnd\n%s",
        or_nothing(sample.head),
        "%void = OpTypeVoid %action = OpTypeFunction %void %bool = OpTypeBool\n"
        "%int = OpTypeInt 32 1 %uint = OpTypeInt 32 0 %long = OpTypeInt 64 1\n"
        "%float = OpTypeFloat 32 %vec2 = OpTypeVector %float 2 %vec3 = OpTypeVector %float 3\n"
        "%mat = OpTypeMatrix %vec2 3 %pair = OpTypeStruct %int %float\n"
        "%to_int = OpTypePointer Private %int %to_pair = OpTypePointer Private %pair\n"
        "%local = OpTypePointer Function %int %taker = OpTypeFunction %void %int\n"
        "%yes = OpConstantTrue %bool %i = OpConstant %int 1 %u = OpConstant %uint 2\n"
        "%l = OpConstant %long 1 %f = OpConstant %float 1 %v2 = OpConstantNull %vec2\n"
        "%v3 = OpConstantNull %vec3 %m = OpConstantNull %mat %p = OpConstantNull %pair\n"
        "%int_var = OpVariable %to_int Private %pair_var = OpVariable %to_pair Private",
        or_nothing(sample.globals), or_nothing(sample.body), or_nothing(sample.functions));
    hone_result *result = run_on_text("--skip-validation", text);
    if (sample.cause)
        ASSERT_CONTAINS(first_message(result, HONE_SEVERITY_ERROR), sample.cause);
    else
        ck_assert_pstr_eq(first_message(result, HONE_SEVERITY_ERROR), NULL);
    hone_result_destroy(result);
    context_destroy(&context);
}

#define TAKER(body)                                                                                \
    "%callee = OpFunction %void None %taker %x = OpFunctionParameter %int %start = OpLabel " body  \
    " OpReturn OpFunctionEnd"
#define IF_THEN(body)                                                                              \
    "OpSelectionMerge %end None OpBranchConditional %yes %then %end %then = OpLabel " body         \
    " OpBranch %end %end = OpLabel "
#define LOOP(body, continuing)                                                                     \
    "OpBranch %loop %loop = OpLabel OpLoopMerge %exit %next None "                                 \
    "OpBranchConditional %yes %body %exit %body = OpLabel " body " %next = OpLabel " continuing    \
    " %exit = OpLabel"

static const Sample samples[] = {
    // Types and constants
    {"width is not 1 to 64", .globals = "%t = OpTypeInt 0 0"},
    {"2, 3, 4, 8 or 16", .globals = "%t = OpTypeVector %float 5"},
    {"components are not scalars", .globals = "%t = OpTypeVector %vec2 2"},
    {"columns are not vectors", .globals = "%t = OpTypeMatrix %float 2"},
    {"not an integer constant", .globals = "%t = OpTypeArray %int %f"},
    {"length is less than 1", .globals = "%n = OpConstant %int -1 %t = OpTypeArray %int %n"},
    {"not a type of data", .globals = "%t = OpTypeStruct %int %void"},
    {"one operand for each element", .globals = "%c = OpConstantComposite %vec3 %f %f"},
    {"element's type", .globals = "%c = OpConstantComposite %pair %f %f"},
    {"before it is defined", .globals = "%c = OpSpecConstantOp %int IAdd %c %i"},
    {"must be an integer", .globals = "%c = OpSpecConstantOp %int IAdd %i %f"},
    {"must be inside a function", .globals = "%c = OpIAdd %int %i %i"},
    {"does not have the type that it stores", .globals = "%g = OpVariable %to_int Private %f"},
    {"storage class is not that of its type", .globals = "%g = OpVariable %to_int Workgroup"},
    {NULL, .globals = "%d = OpUndef %float %c = OpConstantComposite %vec2 %f %d"},

    // Operands
    {"is not a value", .body = "%r = OpIAdd %int %i %int"},
    {"is not a value", .body = "%r = OpCopyObject %int %main"},
    {"is not a value", .body = "%n = OpExtInst %int %notes 1 %r = OpIAdd %int %n %i"},
    {"result is void", .body = "%r = OpUndef %void"},
    {"before it is defined", .body = "%r = OpIAdd %int %r %i"},
    {"another function", .body = "%r = OpIAdd %int %i %i",
     .functions = TAKER("%s = OpIAdd %int %r %x")},
    {"not computed on every path",
     .body = IF_THEN("%r = OpIAdd %int %i %i") "%s = OpIAdd %int %r %r"},

    // Operations
    {"its result must be a float", .body = "%r = OpFAdd %int %i %i"},
    {"as wide as the result", .body = "%r = OpIAdd %int %i %l"},
    {"as wide as the first", .body = "%r = OpIEqual %bool %i %l"},
    {"as many components", .body = "%r = OpConvertFToS %int %v2"},
    {"number of bits", .body = "%r = OpBitcast %long %i"},
    {"rows and columns", .body = "%r = OpMatrixTimesVector %vec2 %m %v2"},
    {"both choices", .body = "%r = OpSelect %int %yes %i %u"},
    {"index is out of range", .body = "%r = OpCompositeExtract %float %v2 2"},
    {"not a composite", .body = "%r = OpCompositeExtract %float %v2 0 0"},
    {"another type than the element's", .body = "%r = OpCompositeInsert %pair %i %p 1"},
    {"as many components", .body = "%r = OpCompositeConstruct %vec3 %v2 %v2"},
    {"component is out of range", .body = "%r = OpVectorShuffle %vec2 %v2 %v3 0 5"},
    {"logically match", .body = "%r = OpCopyLogical %pair %m"},
    {"sizes that it works on", .body = "%r = OpExtInst %vec2 %glsl Cross %v2 %v2"},
    {"result's type", .body = "%r = OpExtInst %vec2 %glsl FMin %v2 %f"},
    {"must be a sampled image", .body = "%r = OpImageSampleImplicitLod %vec3 %i %v2"},
    {NULL, .body = "%r = OpIAdd %uint %i %u %s = OpShiftLeftLogical %int %i %l"},
    {NULL, .body = "%r = OpMatrixTimesVector %vec2 %m %v3 %s = OpVectorTimesMatrix %vec3 %v2 %m"},

    // Memory
    {"must point to the result's type", .body = "%r = OpLoad %float %int_var"},
    {"must be a pointer", .body = "OpStore %i %i"},
    {"type that the pointer points to", .body = "OpStore %int_var %f"},
    {"number of a member", .body = "%r = OpAccessChain %to_int %pair_var %u"},
    {"another type than its result points to", .body = "%r = OpAccessChain %to_int %pair_var %i"},
    {"result's type", .body = "%r = OpAtomicIAdd %int %int_var %u %u %l"},
    {"variables must come first", .body = "%r = OpIAdd %int %i %i %w = OpVariable %local Function"},
    {NULL, .globals = "%twin = OpTypeStruct %int %float %t = OpConstantNull %twin",
     .body = "OpStore %pair_var %t"},

    // Functions and entry points
    {"one argument for each", .body = "%r = OpFunctionCall %void %callee", .functions = TAKER("")},
    {"parameter's type", .body = "%r = OpFunctionCall %void %callee %f", .functions = TAKER("")},
    {"is not a function", .body = "%r = OpFunctionCall %void %i"},
    {"returns another type", .body = "OpReturnValue %i %after = OpLabel"},
    {"recursive", .functions = TAKER("%r = OpFunctionCall %void %callee %x")},
    {"calls an entry point", .functions = TAKER("%r = OpFunctionCall %void %main")},
    {"fewer parameters", .functions = "%g = OpFunction %void None %taker OpFunctionEnd"},
    {"not a global variable", .head = "OpEntryPoint Vertex %main \"other\" %i"},
    {"not an entry point", .head = "OpExecutionMode %i LocalSize 1 1 1"},
    {"--hoist-entry-point-io",
     .head = "OpEntryPoint Vertex %callee \"other\" OpDecorate %x Location 0",
     .functions = TAKER("")},

    // Annotations and debug information
    {"member that it lacks", .head = "OpMemberDecorate %pair 2 Offset 0"},
    {"not a struct", .head = "OpMemberName %vec2 0 \"x\""},
    {"SpecId", .head = "OpDecorate %i SpecId 0"},
    {"three integers", .head = "OpDecorate %v3 BuiltIn WorkgroupSize"},
    {"member that it lacks", .head = "%g = OpDecorationGroup OpGroupMemberDecorate %g %pair 7"},
    {"SpecId", .head = "OpDecorate %g SpecId 0 %g = OpDecorationGroup OpGroupDecorate %g %i"},
    {NULL, .head = "%g = OpDecorationGroup OpGroupDecorate %g"},
    {"neither a variable nor a constant", .head = "OpDecorate %pair BuiltIn WorkgroupSize"},
    {"file is not a string", .body = "OpLine %i 1 1"},
    {"source and a line", .body = "%d = OpExtInst %void %debug DebugLine %i %u %u %u %u"},
    {"not a debug instruction", .body = "%d = OpExtInst %void %debug DebugValue %i %i %i"},

    // Control flow
    {"one value for each predecessor", .body = IF_THEN("") "%r = OpPhi %int %i %then"},
    {"there twice", .body = IF_THEN("") "%r = OpPhi %int %i %then %i %then"},
    {"through its predecessor",
     .body = IF_THEN("%s = OpIAdd %int %i %i") "%r = OpPhi %int %s %then %s %entry"},
    {"phis must come first",
     .body = IF_THEN("") "%s = OpUndef %int %r = OpPhi %int %i %then %i %entry"},
    {"function's first block", .body = "OpBranch %entry %after = OpLabel"},
    {"before the block that dominates",
     .body = "OpBranch %a %b = OpLabel OpReturn %a = OpLabel OpBranch %b %after = OpLabel"},
    {"no OpSelectionMerge",
     .body = "OpBranchConditional %yes %a %b %a = OpLabel OpReturn %b = OpLabel"},
    {"no loop header", .body = "OpBranch %a %a = OpLabel OpBranch %a %after = OpLabel"},
    {"another header's too",
     .body = IF_THEN("OpSelectionMerge %end None OpBranchConditional %yes %a %end %a = OpLabel")},
    {"from elsewhere than the end", .body = LOOP("OpBranch %loop", "OpBranch %loop")},
    {"must end in its back edge", .body = LOOP("OpBranch %next", "OpReturn")},
    {"before the back edge", .body = LOOP("OpBranch %next", "OpBranchConditional %yes %exit %latch "
                                                            "%latch = OpLabel OpBranch %loop")},
    {"enters or leaves a construct",
     .body = IF_THEN("OpSelectionMerge %inner None OpBranchConditional %yes %end %inner "
                     "%inner = OpLabel")},
    {NULL,
     .body = LOOP(IF_THEN("OpBranchConditional %yes %exit %stay %stay = OpLabel") "OpBranch %next",
                  "OpBranchConditional %yes %loop %exit")},
    {NULL, .body = LOOP("OpReturn", "OpBranch %loop")},
};

TEST_EACH(judges_each_sample, COUNT_OF(samples)) {
    check_sample(samples[_i]);
}

TEST(names_the_place) {
    check_sample((Sample){"OpFAdd 'sum' in block 'start' of function 'main': its operand 'one'",
                          .head = "OpName %sum \"sum\" OpName %entry \"start\" "
                                  "OpName %main \"main\" OpName %i \"one\"",
                          .body = "%sum = OpFAdd %float %f %i"});
}

TEST_EACH(constructs_nest_up_to_the_limit, 2) {
    Context context;
    context_init(&context);
    const char *body = "";
    for (int depth = 0; depth < MAX_CONSTRUCT_DEPTH + _i; depth++)
        body = arena_format(&context.arena,
                            "OpSelectionMerge %%m%d None OpBranchConditional %%yes %%t%d %%m%d\n"
                            "%%t%d = OpLabel\n%sOpBranch %%m%d %%m%d = OpLabel\n",
                            depth, depth, depth, depth, body, depth, depth);
    check_sample((Sample){_i ? "nested more than 1023 deep" : NULL, .body = body});
    context_destroy(&context);
}

// Member by member, comparing these two would take 2^200 steps.
TEST(types_that_share_parts_are_compared_quickly) {
    Context context;
    context_init(&context);
    const char *types = "%a0 = OpTypeStruct %int %b0 = OpTypeStruct %int";
    for (int i = 1; i <= 200; i++)
        types = arena_format(&context.arena,
                             "%s %%a%d = OpTypeStruct %%a%d %%a%d %%b%d = OpTypeStruct %%b%d %%b%d",
                             types, i, i - 1, i - 1, i, i - 1, i - 1);
    check_sample(
        (Sample){.globals = types, .body = "%a = OpUndef %a200 %b = OpCopyLogical %b200 %a"});
    context_destroy(&context);
}
