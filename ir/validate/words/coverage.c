#include "ir/validate/words/coverage.h"

#include "ir/base/parse.h"

bool extension_is_covered(const char *name) {
    static const char names[][sizeof "AMD_shader_early_and_late_fragment_tests"] = {
        "KHR_storage_buffer_storage_class",
        "KHR_non_semantic_info",
        "KHR_vulkan_memory_model",
        "KHR_16bit_storage",
        "KHR_8bit_storage",
        "KHR_bfloat16",
        "KHR_bit_instructions",
        "KHR_compute_shader_derivatives",
        "KHR_cooperative_matrix",
        "KHR_device_group",
        "KHR_expect_assume",
        "KHR_float_controls",
        "KHR_float_controls2",
        "KHR_fma",
        "KHR_fragment_shader_barycentric",
        "KHR_fragment_shading_rate",
        "KHR_integer_dot_product",
        "KHR_maximal_reconvergence",
        "KHR_multiview",
        "KHR_no_integer_wrap_decoration",
        "KHR_physical_storage_buffer",
        "KHR_post_depth_coverage",
        "KHR_quad_control",
        "KHR_ray_cull_mask",
        "KHR_ray_query",
        "KHR_ray_tracing",
        "KHR_ray_tracing_position_fetch",
        "KHR_relaxed_extended_instruction",
        "KHR_shader_atomic_counter_ops",
        "KHR_shader_ballot",
        "KHR_shader_clock",
        "KHR_shader_draw_parameters",
        "KHR_subgroup_rotate",
        "KHR_subgroup_uniform_control_flow",
        "KHR_subgroup_vote",
        "KHR_terminate_invocation",
        "KHR_variable_pointers",
        "KHR_workgroup_memory_explicit_layout",
        "EXT_demote_to_helper_invocation",
        "EXT_descriptor_indexing",
        "EXT_float8",
        "EXT_fragment_fully_covered",
        "EXT_fragment_invocation_density",
        "EXT_fragment_shader_interlock",
        "EXT_mesh_shader",
        "EXT_physical_storage_buffer",
        "EXT_replicated_composites",
        "EXT_shader_atomic_float16_add",
        "EXT_shader_atomic_float_add",
        "EXT_shader_atomic_float_min_max",
        "EXT_shader_image_int64",
        "EXT_shader_stencil_export",
        "EXT_shader_subgroup_partitioned",
        "EXT_shader_viewport_index_layer",
        "GOOGLE_decorate_string",
        "GOOGLE_hlsl_functionality1",
        "GOOGLE_user_type",
        "AMD_gpu_shader_half_float",
        "AMD_gpu_shader_int16",
        "AMD_shader_early_and_late_fragment_tests",
        "AMD_shader_image_load_store_lod",
        "AMD_texture_gather_bias_lod",
        "ARM_core_builtins",
        "NV_compute_shader_derivatives",
        "NV_cooperative_matrix2",
        "NV_fragment_shader_barycentric",
        "NV_geometry_shader_passthrough",
        "NV_mesh_shader",
        "NV_ray_tracing",
        "NV_ray_tracing_motion_blur",
        "NV_sample_mask_override_coverage",
        "NV_shader_sm_builtins",
        "NV_shader_subgroup_partitioned",
        "NV_shading_rate",
        "NV_stereo_view_rendering",
        "NV_tensor_addressing",
        "NV_viewport_array2",
        "NVX_multiview_per_view_attributes"};
    if (strncmp(name, "SPV_", 4) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name + 4, names[i]))
            return true;
    return false;
}

static bool capability_is_covered(uint32_t capability) {
    switch (capability) {
    case SpvCapabilityCoreBuiltinsARM:
    case SpvCapabilityFloat8EXT:
    case SpvCapabilityFloat8CooperativeMatrixEXT:
    case SpvCapabilityFragmentShadingRateKHR:
    case SpvCapabilitySubgroupBallotKHR:
    case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR:
    case SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR:
    case SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR:
    case SpvCapabilitySubgroupVoteKHR:
    case SpvCapabilityAtomicStorageOps:
    case SpvCapabilitySampleMaskPostDepthCoverage:
    case SpvCapabilityRayQueryKHR:
    case SpvCapabilityRayTraversalPrimitiveCullingKHR:
    case SpvCapabilityRayTracingKHR:
    case SpvCapabilityImageGatherBiasLodAMD:
    case SpvCapabilityStencilExportEXT:
    case SpvCapabilityImageReadWriteLodAMD:
    case SpvCapabilityInt64ImageEXT:
    case SpvCapabilityShaderClockKHR:
    case SpvCapabilityQuadControlKHR:
    case SpvCapabilityBFloat16TypeKHR:
    case SpvCapabilityBFloat16DotProductKHR:
    case SpvCapabilityBFloat16CooperativeMatrixKHR:
    case SpvCapabilitySampleMaskOverrideCoverageNV:
    case SpvCapabilityGeometryShaderPassthroughNV:
    case SpvCapabilityShaderViewportIndexLayerEXT:
    case SpvCapabilityShaderViewportMaskNV:
    case SpvCapabilityShaderStereoViewNV:
    case SpvCapabilityPerViewAttributesNV:
    case SpvCapabilityFragmentFullyCoveredEXT:
    case SpvCapabilityMeshShadingNV:
    case SpvCapabilityMeshShadingEXT:
    case SpvCapabilityFragmentBarycentricKHR:
    case SpvCapabilityComputeDerivativeGroupQuadsNV:
    case SpvCapabilityComputeDerivativeGroupLinearNV:
    case SpvCapabilityFragmentDensityEXT:
    case SpvCapabilityGroupNonUniformPartitionedNV:
    case SpvCapabilityRayTracingPositionFetchKHR:
    case SpvCapabilityRayQueryPositionFetchKHR:
    case SpvCapabilityRayTracingNV:
    case SpvCapabilityRayTracingMotionBlurNV:
    case SpvCapabilityFragmentShaderSampleInterlockEXT:
    case SpvCapabilityFragmentShaderShadingRateInterlockEXT:
    case SpvCapabilityFragmentShaderPixelInterlockEXT:
    case SpvCapabilityShaderSMBuiltinsNV:
    case SpvCapabilityAtomicFloat16MinMaxEXT:
    case SpvCapabilityAtomicFloat32MinMaxEXT:
    case SpvCapabilityAtomicFloat64MinMaxEXT:
    case SpvCapabilityAtomicFloat16AddEXT:
    case SpvCapabilityAtomicFloat32AddEXT:
    case SpvCapabilityAtomicFloat64AddEXT:
    case SpvCapabilityExpectAssumeKHR:
    case SpvCapabilityRayCullMaskKHR:
    case SpvCapabilityCooperativeMatrixKHR:
    case SpvCapabilityCooperativeMatrixReductionsNV:
    case SpvCapabilityCooperativeMatrixConversionsNV:
    case SpvCapabilityCooperativeMatrixPerElementOperationsNV:
    case SpvCapabilityCooperativeMatrixTensorAddressingNV:
    case SpvCapabilityCooperativeMatrixBlockLoadsNV:
    case SpvCapabilityTensorAddressingNV:
    case SpvCapabilityReplicatedCompositesEXT:
    case SpvCapabilityBitInstructions:
    case SpvCapabilityGroupNonUniformRotateKHR:
    case SpvCapabilityFloatControls2:
    case SpvCapabilityFMAKHR: return true;
    default: return false;
    }
}

static bool built_in_is_covered(uint32_t built_in) {
    switch (built_in) {
    case SpvBuiltInCoreIDARM:
    case SpvBuiltInCoreCountARM:
    case SpvBuiltInCoreMaxIDARM:
    case SpvBuiltInWarpIDARM:
    case SpvBuiltInWarpMaxIDARM:
    case SpvBuiltInPrimitiveShadingRateKHR:
    case SpvBuiltInShadingRateKHR:
    case SpvBuiltInFragStencilRefEXT:
    case SpvBuiltInViewportMaskNV:
    case SpvBuiltInSecondaryPositionNV:
    case SpvBuiltInSecondaryViewportMaskNV:
    case SpvBuiltInPositionPerViewNV:
    case SpvBuiltInViewportMaskPerViewNV:
    case SpvBuiltInFullyCoveredEXT:
    case SpvBuiltInTaskCountNV:
    case SpvBuiltInPrimitiveCountNV:
    case SpvBuiltInPrimitiveIndicesNV:
    case SpvBuiltInClipDistancePerViewNV:
    case SpvBuiltInCullDistancePerViewNV:
    case SpvBuiltInLayerPerViewNV:
    case SpvBuiltInMeshViewCountNV:
    case SpvBuiltInMeshViewIndicesNV:
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR:
    case SpvBuiltInFragSizeEXT:
    case SpvBuiltInFragInvocationCountEXT:
    case SpvBuiltInPrimitivePointIndicesEXT:
    case SpvBuiltInPrimitiveLineIndicesEXT:
    case SpvBuiltInPrimitiveTriangleIndicesEXT:
    case SpvBuiltInCullPrimitiveEXT:
    case SpvBuiltInLaunchIdKHR:
    case SpvBuiltInLaunchSizeKHR:
    case SpvBuiltInWorldRayOriginKHR:
    case SpvBuiltInWorldRayDirectionKHR:
    case SpvBuiltInObjectRayOriginKHR:
    case SpvBuiltInObjectRayDirectionKHR:
    case SpvBuiltInRayTminKHR:
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInInstanceCustomIndexKHR:
    case SpvBuiltInObjectToWorldKHR:
    case SpvBuiltInWorldToObjectKHR:
    case SpvBuiltInHitTNV:
    case SpvBuiltInHitKindKHR:
    case SpvBuiltInCurrentRayTimeNV:
    case SpvBuiltInHitTriangleVertexPositionsKHR:
    case SpvBuiltInIncomingRayFlagsKHR:
    case SpvBuiltInRayGeometryIndexKHR:
    case SpvBuiltInWarpsPerSMNV:
    case SpvBuiltInSMCountNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInCullMaskKHR: return true;
    default: return false;
    }
}

Stages stages_of_mode(uint32_t mode) {
    switch (mode) {
    case SpvExecutionModeInvocations:
    case SpvExecutionModeInputPoints:
    case SpvExecutionModeInputLines:
    case SpvExecutionModeInputLinesAdjacency:
    case SpvExecutionModeInputTrianglesAdjacency:
    case SpvExecutionModeOutputLineStrip:
    case SpvExecutionModeOutputTriangleStrip: return GEOMETRY;
    case SpvExecutionModeOutputPoints: return GEOMETRY | MESHES;
    case SpvExecutionModeSpacingEqual:
    case SpvExecutionModeSpacingFractionalEven:
    case SpvExecutionModeSpacingFractionalOdd:
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw:
    case SpvExecutionModePointMode:
    case SpvExecutionModeQuads:
    case SpvExecutionModeIsolines: return TESSELLATION;
    case SpvExecutionModeTriangles: return GEOMETRY | TESSELLATION;
    case SpvExecutionModeOutputVertices: return GEOMETRY | TESSELLATION | MESHES;
    case SpvExecutionModeOutputLinesEXT:
    case SpvExecutionModeOutputTrianglesEXT:
    case SpvExecutionModeOutputPrimitivesEXT: return MESHES;
    case SpvExecutionModeQuadDerivativesKHR: return FRAGMENT | COMPUTE;
    case SpvExecutionModePixelCenterInteger:
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeOriginLowerLeft:
    case SpvExecutionModeEarlyFragmentTests:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT:
    case SpvExecutionModePostDepthCoverage:
    case SpvExecutionModeEarlyAndLateFragmentTestsAMD:
    case SpvExecutionModeStencilRefUnchangedFrontAMD:
    case SpvExecutionModeStencilRefGreaterFrontAMD:
    case SpvExecutionModeStencilRefLessFrontAMD:
    case SpvExecutionModeStencilRefUnchangedBackAMD:
    case SpvExecutionModeStencilRefGreaterBackAMD:
    case SpvExecutionModeStencilRefLessBackAMD:
    case SpvExecutionModeRequireFullQuadsKHR: return FRAGMENT;
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeLocalSizeHintId:
    case SpvExecutionModeVecTypeHint:
    case SpvExecutionModeContractionOff: return KERNEL;
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId: return KERNEL | WITH_WORKGROUPS;
    case SpvExecutionModeXfb:
    case SpvExecutionModeInitializer:
    case SpvExecutionModeFinalizer:
    case SpvExecutionModeSubgroupSize:
    case SpvExecutionModeSubgroupsPerWorkgroup:
    case SpvExecutionModeSubgroupsPerWorkgroupId:
    case SpvExecutionModeSubgroupUniformControlFlowKHR:
    case SpvExecutionModeDenormPreserve:
    case SpvExecutionModeDenormFlushToZero:
    case SpvExecutionModeSignedZeroInfNanPreserve:
    case SpvExecutionModeRoundingModeRTE:
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeDerivativeGroupQuadsNV:
    case SpvExecutionModeDerivativeGroupLinearNV:
    case SpvExecutionModeMaximallyReconvergesKHR:
    case SpvExecutionModeFPFastMathDefault: return ALL_STAGES;
    default: return 0;
    }
}

static bool storage_class_is_covered(uint32_t storage) {
    switch (storage) {
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassTaskPayloadWorkgroupEXT: return true;
    default: return false;
    }
}

bool enumerant_is_covered(OperandKind kind, const GrammarEntry *entry) {
    uint32_t value = entry->value;
    bool is_core = entry->version <= SPIRV_VERSION(1, 6);
    switch ((uint32_t)kind) {
    case OPERAND_KIND_DECORATION: return decoration_bit(value);
    case OPERAND_KIND_EXECUTION_MODEL: return stage_of(value);
    case OPERAND_KIND_EXECUTION_MODE: return stages_of_mode(value);
    case OPERAND_KIND_CAPABILITY: return is_core || capability_is_covered(value);
    case OPERAND_KIND_BUILT_IN: return is_core || built_in_is_covered(value);
    case OPERAND_KIND_STORAGE_CLASS: return is_core || storage_class_is_covered(value);
    case OPERAND_KIND_GROUP_OPERATION: return value <= SpvGroupOperationPartitionedExclusiveScanNV;
    case OPERAND_KIND_FP_FAST_MATH_MODE: return value <= ALLOW_TRANSFORM;
    case OPERAND_KIND_FP_ENCODING:
        return value == SpvFPEncodingBFloat16KHR || value == SpvFPEncodingFloat8E4M3EXT ||
               value == SpvFPEncodingFloat8E5M2EXT;
    case OPERAND_KIND_COOPERATIVE_MATRIX_OPERANDS:
        return value <= SpvCooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    case OPERAND_KIND_TENSOR_ADDRESSING_OPERANDS:
        return value <= SpvTensorAddressingOperandsDecodeFuncMask;
    default: return is_core;
    }
}

static bool ends_in_version(const char *name, const char *prefix, uint32_t *version) {
    const char *digits = name + strlen(prefix);
    return !strncmp(name, prefix, strlen(prefix)) && *digits != '0' &&
           is_end(parse_u32(digits, version));
}

InstructionSet instruction_set_named(const char *name, uint32_t *version) {
    static const char with_rules[][sizeof "NonSemantic.ClspvReflection."] = {
        "NonSemantic.Shader.", "NonSemantic.ClspvReflection.", "NonSemantic.VkspReflection.",
        "NonSemantic.Graph.", "NonSemantic.DebugPrintf"};
    enum { FIRST_SHADER_DEBUG = 100, LAST_SHADER_DEBUG = 102, LAST_CLSPV = 7 };
    ExtSet set = ext_set_named(name);
    if (set == EXT_SET_GLSL || set == EXT_SET_OPENCL_DEBUG)
        return set == EXT_SET_GLSL ? SET_GLSL : SET_OPENCL_DEBUG;
    if (ends_in_version(name, "NonSemantic.Shader.DebugInfo.", version))
        return *version >= FIRST_SHADER_DEBUG && *version <= LAST_SHADER_DEBUG ? SET_SHADER_DEBUG
                                                                               : SET_UNKNOWN;
    if (ends_in_version(name, "NonSemantic.ClspvReflection.", version))
        return *version <= LAST_CLSPV ? SET_CLSPV : SET_UNKNOWN;
    if (!strcmp(name, "NonSemantic.DebugPrintf"))
        return SET_PRINTF;
    for (size_t i = 0; i < COUNT_OF(with_rules); i++)
        if (!strncmp(name, with_rules[i], strlen(with_rules[i])))
            return SET_UNKNOWN;
    return set == EXT_SET_NON_SEMANTIC ? SET_NON_SEMANTIC : SET_UNKNOWN;
}
