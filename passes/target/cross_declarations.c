// The gaps among stages, execution modes, types, inputs and outputs.

#include "ir/analysis/pointers.h"
#include "ir/analysis/stages.h"
#include "passes/target/cross_languages.h"

// Stages

static const GapRow stages[] = {
    {SpvExecutionModelVertex, {0}},
    {SpvExecutionModelFragment, {0}},
    {SpvExecutionModelGLCompute, {0}},
    {SpvExecutionModelTessellationControl, {.hlsl = NONE}},
    {SpvExecutionModelTessellationEvaluation, {.hlsl = NONE}},
    {SpvExecutionModelGeometry, {.hlsl = NEWER_CROSS}},
    {SpvExecutionModelMeshEXT, {.msl = "MSL 3.0", .hlsl = MODEL_6(5), IN_GL(NONE)}},
};

// What Direct3D and desktop OpenGL guarantee.
enum { MAX_INVOCATIONS = 1024, MAX_WORKGROUP_DEPTH = 64 };

static bool has_specialized_size(const Inst *entry) {
    const Inst *mode = entry_point_mode(entry, SpvExecutionModeLocalSizeId);
    for (uint32_t at = MODE_FIRST_PARAMETER; mode && at < mode->operand_count; at++)
        if (is_spec_constant(operand(mode, at)))
            return true;
    return false;
}

static void check_workgroup_size(Gaps *gaps, const Inst *entry) {
    ConstantEvaluator constants = {.values = inst_map_create(gaps->found.module)};
    if (has_specialized_size(entry))
        add_gap(gaps, NULL,
                REMEDIES(.hlsl = "--freeze-sizing-constants", IN_GL("--freeze-sizing-constants")),
                "a specialized LocalSizeId");
    uint32_t size[3];
    if (!workgroup_size(&constants, entry, size))
        return;
    if ((double)size[0] * size[1] * size[2] > MAX_INVOCATIONS)
        add_gap(gaps, NULL, REMEDIES(IN_ALL(NONE)), "workgroups of over %u invocations",
                MAX_INVOCATIONS);
    else if (size[2] > MAX_WORKGROUP_DEPTH)
        add_gap(gaps, NULL, REMEDIES(.hlsl = NONE), "workgroups over %u deep", MAX_WORKGROUP_DEPTH);
}

static void check_stages(Gaps *gaps) {
    Module *module = gaps->found.module;
    FOR_EACH_ENTRY_POINT (entry, module) {
        SpvExecutionModel model = entry_point_model(entry);
        const Remedies *known = FIND_REMEDIES(model, stages);
        add_gap(gaps, NULL, known ? *known : REMEDIES(IN_ALL(NONE)), "the stage %s",
                enumerant_name(OPERAND_KIND_EXECUTION_MODEL, model));
        if (model == SpvExecutionModelGLCompute)
            check_workgroup_size(gaps, entry);
    }
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES])
        add_gap_of_capability(
            gaps, NULL, "the execution mode ",
            grammar_enumerant(OPERAND_KIND_EXECUTION_MODE, literal(mode, MODE_KIND)));
}

// SPIRV-Cross stops at these as soon as they are declared.
static const GapRow fatal_capabilities[] = {
    {SpvCapabilityVariablePointers, {.hlsl = NONE, IN_GL(NONE)}},
    {SpvCapabilityVariablePointersStorageBuffer, {.hlsl = NONE, IN_GL(NONE)}},
    {SpvCapabilityPhysicalStorageBufferAddresses, {.hlsl = NONE, IN_GL(NONE)}},
    {SpvCapabilityRuntimeDescriptorArray, {IN_GL(NONE)}},
    {SpvCapabilityShaderNonUniform, {IN_GL("GL_NV_gpu_shader5")}},
    {SpvCapabilityMultiView, {IN_GL("GL_OVR_multiview2")}},
    {SpvCapabilityRayQueryKHR, {IN_GL(NONE)}},
    {SpvCapabilityWorkgroupMemoryExplicitLayoutKHR, {IN_ALL(NONE)}},
};

static void check_capabilities(Gaps *gaps) {
    FOR_EACH_INST (declared, &gaps->found.module->sections[SECTION_CAPABILITIES]) {
        const Remedies *known = FIND_REMEDIES(literal(declared, 0), fatal_capabilities);
        if (known)
            add_gap(gaps, NULL, *known, "the capability %s",
                    enumerant_name(OPERAND_KIND_CAPABILITY, literal(declared, 0)));
    }
}

// Types

static void check_number_type(Gaps *gaps, const Inst *where, const Inst *type) {
    bool is_int = type_is_int(type);
    uint32_t width = type_width(type);
    Remedies remedies = {0};
    if (type_contains(type, CONTAINS_ODD_NUMBER))
        remedies = REMEDIES(IN_ALL(NONE));
    else if (width == 8)
        remedies = REMEDIES(.hlsl = NONE, IN_GL("GL_EXT_shader_explicit_arithmetic_types_int8"));
    else if (width == 16) // HLSL's min16 types do not wrap or round as these do.
        remedies = REMEDIES(.hlsl = MODEL_6(2) " with 16-bit types enabled",
                            IN_GL(is_int ? "GL_EXT_shader_explicit_arithmetic_types_int16"
                                         : "GL_EXT_shader_explicit_arithmetic_types_float16"));
    else if (width == 64 && is_int)
        remedies = REMEDIES(.hlsl = MODEL_6(0), .essl = "GL_NV_gpu_shader5");
    else if (width == 64)
        remedies = REMEDIES(.msl = NONE, .essl = NONE);
    add_gap(gaps, where, remedies, "%u-bit %s%s", width, is_int ? "integers" : "floats",
            type->operand_count > 1 && !is_int ? " of this encoding" : "");
}

// For MSL, SPIRV-Cross fills the gaps of an array by making each element a longer vector.
static bool is_sparse_array(const Inst *type) {
    uint32_t width = type_is_array(type) ? type_width(type_element(type, 0)) : 0;
    return width && type_element(type, 0)->op != SpvOpTypeMatrix &&
           decoration_value(type, SpvDecorationArrayStride, 0) > 4 * width / 8;
}

static void check_type(Gaps *gaps, const Inst *where, const Inst *type) {
    if (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat)
        check_number_type(gaps, where, type);
    else if (type->op == SpvOpTypeVectorIdEXT ||
             (type->op == SpvOpTypeVector &&
              (type_lane_count(type) < 2 || type_lane_count(type) > 4)))
        add_gap(gaps, where, REMEDIES(IN_ALL(NONE)), "long vectors");
    else if (is_sparse_array(type))
        add_gap(gaps, where, REMEDIES(.msl = NONE), "arrays with a stride of over four components");
    else
        add_gap_of_capability(gaps, where, "the type ", grammar_opcode(type->op));
}

// Reports each type once, at the first place that has it.
static void check_types_within(Gaps *gaps, const Inst *where, Inst *type, uint32_t mark) {
    if (!type || !inst_has(type, TRAIT_TYPE) || inst_is_marked(type, mark))
        return;
    inst_mark_only(type, mark);
    check_type(gaps, where, type);
    if (type->op == SpvOpTypePointer && type_contains(type, CONTAINS_PHYSICAL_POINTER))
        return; // Such pointers can form a list of any length.
    FOR_EACH_ID_OPERAND (use, type)
        check_types_within(gaps, where, use->def, mark);
}

static void check_types(Gaps *gaps) {
    Module *module = gaps->found.module;
    uint32_t mark = module_new_mark(module);
    FOR_EACH_GLOBAL (inst, module)
        if (is_any_variable(inst))
            check_types_within(gaps, inst, inst->type, mark);
    FOR_EACH_MODULE_INST (inst, module)
        check_types_within(gaps, inst, inst->type, mark);
    FOR_EACH_GLOBAL (inst, module)
        check_types_within(gaps, NULL, inst, mark);
}

// Inputs and outputs

#define SUBGROUP_VALUE                                                                             \
    { .hlsl = MODEL_6(0), IN_GL("GL_KHR_shader_subgroup") }
#define SUBGROUP_PLACE                                                                             \
    { .hlsl = NONE, IN_GL("GL_KHR_shader_subgroup") }
#define DRAW_PARAMETER                                                                             \
    { .essl = "--move-draw-parameters" }
#define BARYCENTRICS                                                                               \
    {                                                                                              \
        .hlsl = MODEL_6(1) " and " NEWER_CROSS, .glsl = "GL_EXT_fragment_shader_barycentric",      \
        .essl = ESSL_320 " and GL_EXT_fragment_shader_barycentric"                                 \
    }

// One that is not here is a gap in every language.
static const GapRow built_ins[] = {
    {SpvBuiltInPosition, {0}},
    {SpvBuiltInVertexIndex, {0}},
    {SpvBuiltInInstanceIndex, {0}},
    {SpvBuiltInVertexId, {0}},
    {SpvBuiltInInstanceId, {0}},
    {SpvBuiltInInvocationId, {0}},
    {SpvBuiltInPatchVertices, {0}},
    {SpvBuiltInTessCoord, {0}},
    {SpvBuiltInTessLevelInner, {0}},
    {SpvBuiltInTessLevelOuter, {0}},
    {SpvBuiltInPrimitiveId, {0}},
    {SpvBuiltInLayer, {0}},
    {SpvBuiltInFragCoord, {0}},
    {SpvBuiltInFragDepth, {0}},
    {SpvBuiltInFrontFacing, {0}},
    {SpvBuiltInHelperInvocation, {.hlsl = MODEL_6(6)}},
    {SpvBuiltInSampleId, {0}},
    {SpvBuiltInSampleMask, {0}},
    {SpvBuiltInGlobalInvocationId, {0}},
    {SpvBuiltInLocalInvocationId, {0}},
    {SpvBuiltInLocalInvocationIndex, {0}},
    {SpvBuiltInWorkgroupId, {0}},
    {SpvBuiltInNumWorkgroups, {0}},
    {SpvBuiltInPrimitiveLineIndicesEXT, {0}},
    {SpvBuiltInPrimitiveTriangleIndicesEXT, {0}},
    {SpvBuiltInCullPrimitiveEXT, {0}},
    {SpvBuiltInPointSize, {.hlsl = "--assume=unit-point-size"}},
    {SpvBuiltInPointCoord, {.hlsl = NONE}},
    {SpvBuiltInSamplePosition, {.hlsl = NONE}},
    {SpvBuiltInClipDistance, {.essl = "GL_EXT_clip_cull_distance"}},
    {SpvBuiltInCullDistance, {.msl = NONE, .essl = "GL_EXT_clip_cull_distance"}},
    {SpvBuiltInViewportIndex, {.essl = "GL_OES_viewport_array"}},
    {SpvBuiltInFragStencilRefEXT, {.hlsl = NONE, .essl = NONE}},
    {SpvBuiltInBaseVertex, DRAW_PARAMETER},
    {SpvBuiltInBaseInstance, DRAW_PARAMETER},
    {SpvBuiltInDrawIndex,
     {.msl = "--move-draw-parameters",
      .hlsl = "--move-draw-parameters",
      .essl = "--move-draw-parameters"}},
    {SpvBuiltInViewIndex, {.hlsl = MODEL_6(1), IN_GL("--move-draw-parameters")}},
    {SpvBuiltInDeviceIndex, {.hlsl = NONE, IN_GL(NONE)}},
    {SpvBuiltInSubgroupSize, SUBGROUP_VALUE},
    {SpvBuiltInSubgroupLocalInvocationId, SUBGROUP_VALUE},
    {SpvBuiltInSubgroupEqMask, SUBGROUP_VALUE},
    {SpvBuiltInSubgroupGeMask, SUBGROUP_VALUE},
    {SpvBuiltInSubgroupGtMask, SUBGROUP_VALUE},
    {SpvBuiltInSubgroupLeMask, SUBGROUP_VALUE},
    {SpvBuiltInSubgroupLtMask, SUBGROUP_VALUE},
    {SpvBuiltInSubgroupId, SUBGROUP_PLACE},
    {SpvBuiltInNumSubgroups, SUBGROUP_PLACE},
    {SpvBuiltInBaryCoordKHR, BARYCENTRICS},
    {SpvBuiltInBaryCoordNoPerspKHR, BARYCENTRICS},
    {SpvBuiltInShadingRateKHR, {IN_ALL("--assume=full-shading-rate")}},
    {SpvBuiltInPrimitiveShadingRateKHR, {.msl = NONE, .hlsl = MODEL_6(4), IN_GL(NONE)}},
    {SpvBuiltInFullyCoveredEXT,
     {.msl = NONE,
      .hlsl = NONE,
      .glsl = "GL_NV_conservative_raster_underestimation",
      .essl = NONE}},
};

static void check_built_in(Gaps *gaps, const Inst *variable, SpvBuiltIn built_in) {
    const Remedies *known = FIND_REMEDIES(built_in, built_ins);
    add_gap(gaps, variable, known ? *known : REMEDIES(IN_ALL(NONE)), "the built-in %s",
            enumerant_name(OPERAND_KIND_BUILT_IN, built_in));
}

// SPIRV-Cross declares only the built-ins that are used, so gl_PerVertex alone does no harm.
static void check_built_in_block(Gaps *gaps, const Inst *variable, const Inst *block) {
    uint32_t depth = type_is_array(variable_store_type(variable));
    bool *is_used = NEW_ARRAY(gaps->found.module->scratch, bool, block->operand_count);
    bool is_all_used = variable_initializer(variable);
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses) {
        PointerPath path = pointer_path(use->def);
        uint32_t member = 0;
        if (path.count > depth && constant_index(path.indices[depth], &member))
            is_used[member] = true;
        else
            is_all_used = true;
    }
    FOR_EACH_ANNOTATION (annotation, block)
        if (annotation->kind == SpvDecorationBuiltIn && annotation->member != NO_MEMBER &&
            (is_all_used || is_used[annotation->member]))
            check_built_in(gaps, variable, annotation->words[0]);
}

static const GapRow interface_decorations[] = {
    {SpvDecorationIndex, {.essl = "GL_EXT_blend_func_extended"}},
    {SpvDecorationComponent, {.hlsl = NONE, .essl = NONE}},

    {SpvDecorationPerPrimitiveEXT, {IN_GL(NONE)}},
};

static void check_decorations(Gaps *gaps, const Inst *variable, const Inst *holder) {
    FOR_EACH_ANNOTATION (annotation, holder) {
        const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_DECORATION, annotation->kind);
        const Remedies *known = FIND_REMEDIES(annotation->kind, interface_decorations);
        if (known)
            add_gap(gaps, variable, *known, "the decoration %s", grammar_name(entry));
        else
            add_gap_of_capability(gaps, variable, "the decoration ", entry);
    }
}

static bool has_aggregate_member(const Inst *type) {
    FOR_EACH_ID_OPERAND (member, type)
        if (type_is_aggregate(member->def))
            return true;
    return false;
}

static void check_port_shape(Gaps *gaps, SpvExecutionModel model, const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    if (variable_is_per_vertex(model, variable) && type_is_array(type))
        type = type_element(type, 0);
    const char *flatten = "--flatten-interfaces";
    const Inst *element = type_is_array(type) ? type_element(type, 0) : NULL;
    bool is_attribute =
        model == SpvExecutionModelVertex && is_variable_in(variable, SpvStorageClassInput);
    if (element && element->op == SpvOpTypeMatrix)
        add_gap(gaps, variable, REMEDIES(.msl = flatten, .hlsl = flatten),
                "arrays of matrices between stages");
    if (element && type_is_array(element))
        add_gap(gaps, variable, REMEDIES(.msl = flatten, .essl = flatten),
                "arrays of arrays between stages");
    if (element && is_attribute)
        add_gap(gaps, variable, REMEDIES(.essl = flatten), "arrays as vertex inputs");
    const Inst *inner = type_without_arrays(type);
    if (inner->op == SpvOpTypeStruct && !has_decoration(inner, SpvDecorationBlock) &&
        (element || has_aggregate_member(inner)))
        add_gap(gaps, variable, REMEDIES(.essl = flatten),
                "nested structs and arrays between stages");
    if (type_contains(type, CONTAINS_64_BITS))
        add_gap(gaps, variable, REMEDIES(.hlsl = NONE), "64-bit numbers between stages");
}

static void check_port(Gaps *gaps, SpvExecutionModel model, const Inst *variable) {
    const Inst *type = type_without_arrays(variable_store_type(variable));
    bool is_used = variable->uses || variable_initializer(variable);
    if (built_in_of(variable) != SpvBuiltInMax) {
        if (is_used)
            check_built_in(gaps, variable, built_in_of(variable));
    } else if (any_member_has_decoration(type, SpvDecorationBuiltIn)) {
        check_built_in_block(gaps, variable, type);
    } else {
        check_port_shape(gaps, model, variable);
    }
    check_decorations(gaps, variable, variable);
    check_decorations(gaps, variable, type);
}

static void check_ports(Gaps *gaps) {
    Module *module = gaps->found.module;
    uint32_t mark = module_new_mark(module);
    FOR_EACH_ENTRY_POINT (entry, module) {
        InstVector interface = entry_point_interface(entry);
        FOR_EACH (Inst, variable, &interface) {
            if (!inst_is_marked(variable, mark) &&
                (is_variable_in(variable, SpvStorageClassInput) ||
                 is_variable_in(variable, SpvStorageClassOutput)))
                check_port(gaps, entry_point_model(entry), variable);
            inst_mark_only(variable, mark);
        }
    }
}

void find_declaration_gaps(Gaps *gaps) {
    check_stages(gaps);
    check_capabilities(gaps);
    check_types(gaps);
    check_ports(gaps);
}
