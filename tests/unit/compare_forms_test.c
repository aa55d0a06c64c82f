// Kinds of module that need more of the interpreter than a plain shader does.
#include "ir/binary/reader.h"
#include "ir/interpret/compare.h"
#include "tests/unit/unit.h"

#define TYPES                                                                                      \
    "%void = OpTypeVoid %uint = OpTypeInt 32 0 %bool = OpTypeBool %plain = OpTypeFunction %void "  \
    "%u0 = OpConstant %uint 0 %u1 = OpConstant %uint 1 %u2 = OpConstant %uint 2 "
#define MAIN "%main = OpFunction %void None %plain %start = OpLabel "
#define END " OpReturn OpFunctionEnd"

// Between the two halves of each goes %u1 or %u2.
static const struct {
    const char *before, *after, *place;
} forms[] = {
    {"OpCapability Kernel OpCapability Addresses OpMemoryModel Physical64 OpenCL "
     "OpEntryPoint Kernel %main \"main\" " TYPES "%global = OpTypePointer CrossWorkgroup %uint "
     "%signature = OpTypeFunction %void %global %uint %main = OpFunction %void None %signature "
     "%data = OpFunctionParameter %global %value = OpFunctionParameter %uint %start = OpLabel "
     "%p = OpInBoundsPtrAccessChain %global %data ",
     " OpStore %p %value" END, "address 0x"},

    {"OpCapability Shader OpCapability PhysicalStorageBufferAddresses "
     "OpExtension \"SPV_KHR_physical_storage_buffer\" OpMemoryModel PhysicalStorageBuffer64 "
     "GLSL450 "
     "OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1 "
     "OpDecorate %Push Block OpMemberDecorate %Push 0 Offset 0 " TYPES
     "%far = OpTypePointer PhysicalStorageBuffer %uint %Push = OpTypeStruct %far "
     "%to_Push = OpTypePointer PushConstant %Push %to_far = OpTypePointer PushConstant %far "
     "%push = OpVariable %to_Push PushConstant " MAIN
     "%field = OpAccessChain %to_far %push %u0 %p = OpLoad %far %field OpStore %p ",
     " Aligned 4" END, "was 1, and is now 2"},

    {"OpCapability Shader OpCapability VariablePointers OpMemoryModel Logical GLSL450 "
     "OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1 "
     "OpDecorate %array ArrayStride 4 OpDecorate %to_uint ArrayStride 4 OpDecorate %Data Block "
     "OpMemberDecorate %Data 0 Offset 0 OpDecorate %data DescriptorSet 2 "
     "OpDecorate %data Binding 3 " TYPES
     "%array = OpTypeRuntimeArray %uint %Data = OpTypeStruct %array "
     "%to_Data = OpTypePointer StorageBuffer %Data %to_uint = OpTypePointer StorageBuffer %uint "
     "%data = OpVariable %to_Data StorageBuffer " MAIN
     "%a = OpAccessChain %to_uint %data %u0 %u0 %b = OpPtrAccessChain %to_uint %a ",
     " %x = OpLoad %uint %a %c = OpIEqual %bool %x %u0 %p = OpSelect %to_uint %c %b %a "
     "OpStore %p %u2" END,
     "byte 4 of the buffer at set 2, binding 3"},

    {"OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" "
     "OpExecutionMode %main LocalSize 1 1 1 OpDecorate %image DescriptorSet 0 "
     "OpDecorate %image Binding 5 " TYPES
     "%uvec2 = OpTypeVector %uint 2 %at = OpConstantComposite %uvec2 %u1 %u2 "
     "%Image = OpTypeImage %uint 2D 0 0 0 2 R32ui %to_Image = OpTypePointer UniformConstant %Image "
     "%to_texel = OpTypePointer Image %uint %image = OpVariable %to_Image UniformConstant " MAIN
     "%p = OpImageTexelPointer %to_texel %image %at %u0 %old = OpAtomicIAdd %uint %p %u1 %u0 ",
     END, "texel (1, 2, 0) of the image at set 0, binding 5"},

    {"OpCapability RayTracingKHR OpExtension \"SPV_KHR_ray_tracing\" "
     "OpMemoryModel Logical GLSL450 OpEntryPoint RayGenerationKHR %main \"main\" " TYPES
     "%to_data = OpTypePointer CallableDataKHR %uint "
     "%data = OpVariable %to_data CallableDataKHR " MAIN "OpStore %data ",
     " OpExecuteCallableKHR %u0 %data" END, "value 2 of event 1 was 1, and is now 2"},

    {"OpCapability RayTracingKHR OpExtension \"SPV_KHR_ray_tracing\" "
     "OpMemoryModel Logical GLSL450 OpEntryPoint MissKHR %main \"main\" " TYPES
     "%to_payload = OpTypePointer IncomingRayPayloadKHR %uint "
     "%payload = OpVariable %to_payload IncomingRayPayloadKHR " MAIN "OpStore %payload ",
     END, "IncomingRayPayload"},

    {"OpCapability Tessellation OpMemoryModel Logical GLSL450 "
     "OpEntryPoint TessellationControl %main \"main\" %id %out "
     "OpExecutionMode %main OutputVertices 2 OpDecorate %id BuiltIn InvocationId "
     "OpDecorate %out Location 4 " TYPES
     "%array = OpTypeArray %uint %u2 %to_array = OpTypePointer Output %array "
     "%to_out = OpTypePointer Output %uint %to_id = OpTypePointer Input %uint "
     "%id = OpVariable %to_id Input %out = OpVariable %to_array Output " MAIN
     "%me = OpLoad %uint %id %p = OpAccessChain %to_out %out %me %x = OpIMul %uint %me ",
     " OpStore %p %x" END, "location 4, component 0 of vertex 1"},

    // The vertices differ too, but only primitives are put out.
    {"OpCapability MeshShadingEXT OpExtension \"SPV_EXT_mesh_shader\" "
     "OpMemoryModel Logical GLSL450 OpEntryPoint MeshEXT %main \"main\" %vertices %primitives "
     "OpExecutionMode %main LocalSize 1 1 1 OpDecorate %vertices Location 0 "
     "OpDecorate %primitives Location 1 OpDecorate %primitives PerPrimitiveEXT " TYPES
     "%array = OpTypeArray %uint %u2 %to_array = OpTypePointer Output %array "
     "%vertices = OpVariable %to_array Output %primitives = OpVariable %to_array Output " MAIN
     "OpSetMeshOutputsEXT %u0 %u2 %x = OpCompositeConstruct %array %u0 ",
     " OpStore %vertices %x OpStore %primitives %x" END, "location 1, component 0 of vertex 1"},
};

static Module *form_with(Context *context, int index, const char *filling) {
    return module_from_text(context, arena_format(&context->arena, "%s%s%s", forms[index].before,
                                                  filling, forms[index].after));
}

TEST_EACH(each_form_agrees_with_itself_and_shows_a_change, COUNT_OF(forms)) {
    Context context;
    context_init(&context);
    CompareOptions options = {0};
    Module *original = form_with(&context, _i, "%u1");
    Comparison result = compare_modules(original, form_with(&context, _i, "%u1"), &options);
    ck_assert_pstr_eq(result.message, NULL);
    result = compare_modules(original, form_with(&context, _i, "%u2"), &options);
    ck_assert_int_eq(result.verdict, VERDICT_DIFFERENT);
    ASSERT_CONTAINS(result.message, forms[_i].place);
    context_destroy(&context);
}

TEST(entry_points_are_matched_by_name_and_stage) {
    Context context;
    context_init(&context);
    const char *frame =
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main";
    Module *modules[2];
    for (int i = 0; i < 2; i++)
        modules[i] = module_from_text(
            &context, arena_format(&context.arena, "%s \"v%d\" %s", frame, i, TYPES MAIN END));
    Comparison result = compare_modules(modules[0], modules[1], &(CompareOptions){0});
    ck_assert_int_eq(result.verdict, VERDICT_DIFFERENT);
    ck_assert_str_eq(result.message, "Vertex entry point 'v0' is gone");
    context_destroy(&context);
}

static const char uses_the_host[] =
    "OpCapability Shader OpCapability DrawParameters OpMemoryModel Logical GLSL450 "
    "OpEntryPoint Vertex %main \"main\" %base %out %buffers %push OpDecorate %base BuiltIn "
    "BaseInstance "
    "OpDecorate %out Location 0 OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0 "
    "OpDecorate %buffers DescriptorSet 0 OpDecorate %buffers Binding 0 " TYPES
    "%Data = OpTypeStruct %uint %Buffers = OpTypeArray %Data %u2 %uvec3 = OpTypeVector %uint 3 "
    "%to_Buffers = OpTypePointer Uniform %Buffers %in_buffer = OpTypePointer Uniform %uint "
    "%to_Push = OpTypePointer PushConstant %Data %in_push = OpTypePointer PushConstant %uint "
    "%to_base = OpTypePointer Input %uint %to_out = OpTypePointer Output %uvec3 "
    "%buffers = OpVariable %to_Buffers Uniform %push = OpVariable %to_Push PushConstant "
    "%base = OpVariable %to_base Input %out = OpVariable %to_out Output " MAIN
    "%p = OpAccessChain %in_buffer %buffers %u1 %u0 %q = OpAccessChain %in_push %push %u0 "
    "%x = OpLoad %uint %p %y = OpLoad %uint %q %z = OpLoad %uint %base "
    "%all = OpCompositeConstruct %uvec3 %x %y %z OpStore %out %all" END;

static const char *const moves[] = {"--move-push-constants", "--move-draw-parameters",
                                    "--move-draw-parameters --assume=zero-base-instance",
                                    "--split-descriptor-arrays", "--switch-descriptorset=0:3"};

TEST_EACH(a_move_is_a_difference_unless_its_record_is_followed, COUNT_OF(moves)) {
    Context context;
    context_init(&context);
    hone_result *result =
        run_on_text(arena_format(&context.arena, "%s --verify", moves[_i]), uses_the_host);
    ck_assert_pstr_eq(first_message(result, HONE_SEVERITY_ERROR), NULL);
    ck_assert_pstr_eq(first_message(result, HONE_SEVERITY_WARNING), NULL);
    size_t word_count;
    const uint32_t *words = hone_result_words(result, &word_count);
    Module *original = module_from_text(&context, uses_the_host);
    Module *moved = read_module(&context, words, word_count);
    ck_assert_int_eq(compare_modules(original, moved, &(CompareOptions){0}).verdict,
                     VERDICT_DIFFERENT);
    hone_result_destroy(result);
    context_destroy(&context);
}
