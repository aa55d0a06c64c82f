// Collects and reports gaps, and knows which capabilities each language has.

#include "passes/target/cross_languages.h"

#define SUBGROUP_BASICS .hlsl = MODEL_6(0), IN_GL("GL_KHR_shader_subgroup")
#define SUBGROUP_EXTRAS .hlsl = MODEL_6(0), IN_GL(NONE)
#define INTERLOCK                                                                                  \
    .glsl = "GL_ARB_fragment_shader_interlock", .essl = "GL_NV_fragment_shader_interlock"

// A capability that is not here is a gap in every language.
static const GapRow capabilities[] = {
    {SpvCapabilityMatrix, {0}},
    {SpvCapabilityShader, {0}},
    {SpvCapabilityGeometry, {0}},
    {SpvCapabilityTessellation, {0}},
    {SpvCapabilityImageQuery, {0}},
    {SpvCapabilityInputAttachment, {0}},
    {SpvCapabilityVulkanMemoryModel, {0}},
    {SpvCapabilityMeshShadingEXT, {0}},
    {SpvCapabilityRayTracingKHR, {0}},
    {SpvCapabilityPhysicalStorageBufferAddresses, {0}},
    {SpvCapabilityVariablePointersStorageBuffer, {0}},
    {SpvCapabilityShaderNonUniform, {0}},
    {SpvCapabilitySampleRateShading, {.essl = ESSL_320}},
    {SpvCapabilityInterpolationFunction, {.essl = ESSL_320}},
    {SpvCapabilityDerivativeControl, {.essl = NONE}},
    {SpvCapabilityFloat64, {.msl = NONE, .hlsl = NONE, .essl = NONE}},
    {SpvCapabilityTransformFeedback, {.msl = NONE, .hlsl = NONE, .essl = NONE}},
    {SpvCapabilityGeometryStreams, {.essl = NONE}},
    {SpvCapabilityStencilExportEXT, {.hlsl = NONE, .essl = NONE}},
    {SpvCapabilitySparseResidency,
     {.msl = NONE,
      .hlsl = NONE,
      .glsl = "GL_ARB_sparse_texture2 or --assume=resident-texels",
      .essl = NONE}},
    {SpvCapabilityDemoteToHelperInvocation, {IN_GL(NONE)}},
    {SpvCapabilityRayQueryKHR, {.hlsl = MODEL_6(5), IN_GL(NONE)}},
    {SpvCapabilitySampleMaskPostDepthCoverage,
     {.hlsl = NONE, .glsl = "GL_ARB_post_depth_coverage", .essl = "GL_EXT_post_depth_coverage"}},
    {SpvCapabilityFragmentShaderPixelInterlockEXT, {INTERLOCK}},
    {SpvCapabilityFragmentShaderSampleInterlockEXT, {INTERLOCK}},
    {SpvCapabilityShaderClockKHR,
     {.msl = NONE, .hlsl = NONE, .essl = "GL_EXT_shader_realtime_clock"}},
    {SpvCapabilityAtomicFloat32AddEXT, {.msl = "MSL 3.0", .hlsl = NONE, IN_GL(NONE)}},
    {SpvCapabilitySubgroupVoteKHR, {.msl = NONE, .hlsl = NONE, .essl = NONE}},
    {SpvCapabilitySubgroupBallotKHR, {.msl = NONE, .hlsl = NONE, .essl = NONE}},
    {SpvCapabilityGroupNonUniform, {SUBGROUP_BASICS}},
    {SpvCapabilityGroupNonUniformVote, {SUBGROUP_BASICS}},
    {SpvCapabilityGroupNonUniformBallot, {SUBGROUP_BASICS}},
    {SpvCapabilityGroupNonUniformArithmetic, {SUBGROUP_EXTRAS}},
    {SpvCapabilityGroupNonUniformShuffle, {SUBGROUP_EXTRAS}},
    {SpvCapabilityGroupNonUniformShuffleRelative, {SUBGROUP_EXTRAS}},
    {SpvCapabilityGroupNonUniformQuad, {SUBGROUP_EXTRAS}},
};

const Remedies *find_remedies(const GapRow *rows, size_t count, uint32_t value) {
    for (size_t at = 0; at < count; at++)
        if (rows[at].value == value)
            return &rows[at].remedies;
    return NULL;
}

void add_gap(Gaps *gaps, const Inst *where, Remedies remedies, const char *format, ...) {
    const char *const by_target[] = {[TARGET_MSL] = remedies.msl,
                                     [TARGET_HLSL] = remedies.hlsl,
                                     [TARGET_GLSL] = remedies.glsl,
                                     [TARGET_ESSL] = remedies.essl};
    const char *remedy = by_target[gaps->target];
    if (!remedy)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *feature = arena_format_list(gaps->found.module->scratch, format, arguments);
    va_end(arguments);
    add_obstacle(&gaps->found, where, *remedy ? remedy : NULL, "%s", feature);
}

void add_gap_of_capability(Gaps *gaps, const Inst *where, const char *kind,
                           const GrammarEntry *entry) {
    if (!entry || !entry->capability_count)
        return;
    const Remedies *known = NULL;
    for (uint32_t at = 0; !known && at < entry->capability_count; at++)
        known = FIND_REMEDIES(grammar_capability(entry, at), capabilities);
    if (known)
        add_gap(gaps, where, *known, "%s%s", kind, grammar_name(entry));
    else if (*kind)
        add_gap(gaps, where, REMEDIES(IN_ALL(NONE)), "%s%s", kind, grammar_name(entry));
    else // once for a whole family of instructions
        add_gap(gaps, where, REMEDIES(IN_ALL(NONE)), "the capability %s",
                enumerant_name(OPERAND_KIND_CAPABILITY, grammar_capability(entry, 0)));
}

static void warn_of_gap(const Gaps *gaps, const Obstacle *gap) {
    static const char *const versions[] = {[TARGET_MSL] = "MSL 2.3",
                                           [TARGET_HLSL] = "HLSL 5.1",
                                           [TARGET_GLSL] = "GLSL 450",
                                           [TARGET_ESSL] = "ESSL 310"};
    Module *module = gaps->found.module;
    const char *help = gap->help ? arena_format(module->scratch, "; it needs %s", gap->help) : "";
    module_warn(module, gap->where, "SPIRV-Cross's %s lacks %s%s%s", versions[gaps->target],
                gap->feature, obstacle_place(module, gap), help);
}

void warn_of_gaps(const Gaps *gaps) {
    for (uint32_t at = 0; at < gaps->found.of_variables.count; at++)
        warn_of_gap(gaps, &gaps->found.of_variables.items[at]);
    for (uint32_t at = 0; at < gaps->found.others.count; at++)
        warn_of_gap(gaps, &gaps->found.others.items[at]);
}
