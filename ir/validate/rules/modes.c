// What a module declares first: extensions, its memory model, entry points and their modes.
#include "ir/validate/rules/chapters.h"
#include "ir/validate/words/coverage.h"

// Modes of which an entry point may have one at most.
typedef enum Choice {
    NO_CHOICE,
    ORIGIN,
    DEPTH_BOUND,
    INTERLOCK,
    FRONT_STENCIL,
    BACK_STENCIL,
    SPACING,
    INPUT_PRIMITIVE,
    WINDING,
    OUTPUT_PRIMITIVE,
    CHOICE_COUNT,
} Choice;

static Choice choice_of(uint32_t mode) {
    switch (mode) {
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeOriginLowerLeft: return ORIGIN;
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged: return DEPTH_BOUND;
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT: return INTERLOCK;
    case SpvExecutionModeStencilRefUnchangedFrontAMD:
    case SpvExecutionModeStencilRefGreaterFrontAMD:
    case SpvExecutionModeStencilRefLessFrontAMD: return FRONT_STENCIL;
    case SpvExecutionModeStencilRefUnchangedBackAMD:
    case SpvExecutionModeStencilRefGreaterBackAMD:
    case SpvExecutionModeStencilRefLessBackAMD: return BACK_STENCIL;
    case SpvExecutionModeSpacingEqual:
    case SpvExecutionModeSpacingFractionalEven:
    case SpvExecutionModeSpacingFractionalOdd: return SPACING;
    case SpvExecutionModeInputPoints:
    case SpvExecutionModeInputLines:
    case SpvExecutionModeInputLinesAdjacency:
    case SpvExecutionModeInputTrianglesAdjacency:
    case SpvExecutionModeTriangles:
    case SpvExecutionModeQuads:
    case SpvExecutionModeIsolines: return INPUT_PRIMITIVE;
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw: return WINDING;
    case SpvExecutionModeOutputPoints:
    case SpvExecutionModeOutputLineStrip:
    case SpvExecutionModeOutputTriangleStrip:
    case SpvExecutionModeOutputLinesEXT:
    case SpvExecutionModeOutputTrianglesEXT: return OUTPUT_PRIMITIVE;
    default: return NO_CHOICE;
    }
}

static bool has_made(const Body *body, Choice choice) {
    FOR_EACH (const Instruction, mode, &body->modes)
        if (choice_of(word(mode, MODE_KIND)) == choice)
            return true;
    return false;
}

static bool is_set_for_each_width(uint32_t mode) {
    return (mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ) ||
           mode == SpvExecutionModeFPFastMathDefault;
}

static const Instruction *local_size_of(const Body *body) {
    const Instruction *by_ids = find_mode(body, SpvExecutionModeLocalSizeId);
    return by_ids ? by_ids : find_mode(body, SpvExecutionModeLocalSize);
}

static Breach collect_entry_point(Checker *checker, Instruction *inst) {
    if (arg(inst, ENTRY_FUNCTION)->op != SpvOpFunction) {
        checker->is_broken = true;
        return "entry-point-function: what it names is not a function";
    }
    Body *body = body_of(arg(inst, ENTRY_FUNCTION));
    body->stages |= stage_of(word(inst, ENTRY_MODEL));
    body->entry_point_count++;
    PUSH(checker->scratch, &checker->entry_points, inst);
    uint32_t start = interface_start(inst);
    if (word(inst, start - 1) >> strlen(text_at(inst, ENTRY_NAME)) % 4 * 8)
        return doubt(checker, inst, "its name is not padded with zeros");
    return is_first_with_words(checker, (uint64_t)word(inst, ENTRY_MODEL) << 32 | inst->op,
                               inst->words + ENTRY_NAME, start - ENTRY_NAME)
               ? NULL
               : "entry-point-name: another entry point has the same name and execution model";
}

static Breach collect_mode(Checker *checker, Instruction *inst) {
    const Instruction *function = arg(inst, MODE_FUNCTION);
    if (function->op != SpvOpFunction || !body_of(function)->entry_point_count) {
        checker->is_broken = true;
        return "mode-target: what it names is not an entry point";
    }
    Body *body = body_of(function);
    uint32_t kind = word(inst, MODE_KIND);
    if (!is_first_with_words(checker, SpvOpExecutionMode, inst->words,
                             MODE_VALUE + is_set_for_each_width(kind)))
        return "mode-repeated: the entry point already has this mode";
    Choice choice = choice_of(kind);
    bool conflicts = choice != NO_CHOICE && has_made(body, choice);
    if (!find_mode(body, (SpvExecutionMode)kind))
        PUSH(checker->scratch, &body->modes, inst);
    checker->has_local_size_id |= kind == SpvExecutionModeLocalSizeId;
    return breach_or_doubt(
        checker, inst, ENABLES(checker, Shader) && !(body->stages & MESH_NV),
        conflicts ? "mode-conflict: the entry point has a mode that excludes this one" : NULL);
}

static void sum_up_modes(Body *body) {
    bool has_groups = find_mode(body, SpvExecutionModeDerivativeGroupQuadsNV) ||
                      find_mode(body, SpvExecutionModeDerivativeGroupLinearNV);
    body->callers = body->stages;
    if (body->stages & WITH_DERIVATIVES & ~FRAGMENT && !has_groups)
        body->callers |= LACKS_DERIVATIVE_GROUP;
    if (!has_made(body, INTERLOCK))
        body->callers |= LACKS_INTERLOCK;
    if (!find_mode(body, SpvExecutionModeDepthReplacing))
        body->callers |= LACKS_DEPTH_REPLACING;
    if (find_mode(body, SpvExecutionModeFPFastMathDefault))
        body->callers |= HAS_FAST_MATH_DEFAULT;
    if (find_mode(body, SpvExecutionModeMaximallyReconvergesKHR))
        body->callers |= HAS_MAXIMAL_RECONVERGENCE;
    body->max_vertices = mode_value(body, SpvExecutionModeOutputVertices);
    body->max_primitives = mode_value(body, SpvExecutionModeOutputPrimitivesEXT);
}

// What a type that is as large as a workgroup must come after; NULL if some workgroup has no size.
static const Instruction *last_local_size(const Checker *checker) {
    const Instruction *last = checker->first;
    FOR_EACH (const Instruction, entry, &checker->entry_points) {
        const Instruction *size = local_size_of(body_of(arg(entry, ENTRY_FUNCTION)));
        if (!size)
            return NULL;
        FOR_EACH_ARG (def, at, size)
            last = at >= MODE_VALUE && def > last ? def : last;
    }
    return last;
}

void collect_entry_points(Checker *checker) {
    for (Instruction *inst = checker->first; inst != checker->globals; inst++) {
        if (inst->op == SpvOpEntryPoint)
            report(checker, inst, collect_entry_point(checker, inst));
        else if (inst->op == SpvOpExecutionMode || inst->op == SpvOpExecutionModeId)
            report(checker, inst, collect_mode(checker, inst));
    }
    checker->common_stages = ALL_STAGES;
    FOR_EACH (const Instruction, entry, &checker->entry_points) {
        Body *body = body_of(arg(entry, ENTRY_FUNCTION));
        sum_up_modes(body);
        checker->all_stages |= body->callers;
        checker->common_stages &= body->stages;
    }
    checker->last_local_size = last_local_size(checker);
    if (!checker->entry_points.count && !checker->is_broken && !ENABLES(checker, Linkage))
        report(checker, NULL, "entry-point-missing: a module without Linkage needs an entry point");
    if (checker->all_stages & (TASK | MESH) && checker->all_stages & (TASK_NV | MESH_NV))
        report(checker, NULL, "mesh-mixture: the module has both NV and EXT mesh shading stages");
}

Breach check_capability(Checker *checker, const Instruction *inst) {
    return word(inst, 0) == SpvCapabilityCooperativeMatrixKHR && ENABLES(checker, Shader) &&
                   !ENABLES(checker, VulkanMemoryModel)
               ? "cooperative-memory-model: a shader with cooperative matrices needs "
                 "VulkanMemoryModel"
               : NULL;
}

Breach check_extension(Checker *checker, const Instruction *inst) {
    const char *name = text_at(inst, 0);
    uint32_t minor = !strcmp(name, "SPV_KHR_vulkan_memory_model") ? 3
                     : !strcmp(name, "SPV_KHR_workgroup_memory_explicit_layout") ||
                             !strcmp(name, "SPV_EXT_mesh_shader")
                         ? 4
                         : 0;
    return is_at_least(checker, minor)
               ? NULL
               : breach(checker, "extension-version: %s needs SPIR-V 1.%u", name, minor);
}

Breach check_import(Checker *checker, const Instruction *inst) {
    if (!strncmp(text_at(inst, 0), "NonSemantic.", strlen("NonSemantic.")) &&
        !is_at_least(checker, 6) && !has_extension(checker, "SPV_KHR_non_semantic_info"))
        return "import-extension: a non-semantic set needs SPV_KHR_non_semantic_info or SPIR-V 1.6";
    // Kernels and vendors' extensions import theirs whether they use it or not.
    ExtSet set = ext_set_named(text_at(inst, 0));
    if (inst->details->set == SET_UNKNOWN && set != EXT_SET_OPENCL && set != EXT_SET_OLD_DEBUG)
        return give_up(checker, inst, "the instruction set", text_at(inst, 0));
    return NULL;
}

Breach check_memory_model(Checker *checker, const Instruction *inst) {
    (void)inst;
    return ENABLES(checker, VulkanMemoryModel) && checker->memory_model != SpvMemoryModelVulkan
               ? "memory-model-capability: the capability VulkanMemoryModel needs that memory model"
               : NULL;
}

Breach check_workgroup_size(const Body *body, uint64_t x, uint64_t y, uint64_t z) {
    if (x * y * z == 0)
        return "workgroup-size: a workgroup may not be empty";
    if (body && ((find_mode(body, SpvExecutionModeDerivativeGroupQuadsNV) && (x % 2 || y % 2)) ||
                 (find_mode(body, SpvExecutionModeDerivativeGroupLinearNV) && x * y * z % 4)))
        return "derivative-group-size: the workgroup cannot be divided into groups of four";
    return NULL;
}

static Breach check_local_size(Checker *checker, const Instruction *inst, const Body *body) {
    uint64_t size[3];
    for (uint32_t i = 0; i < COUNT_OF(size); i++) {
        size[i] = word(inst, MODE_VALUE + i);
        if (inst->op == SpvOpExecutionModeId && !integer_value(arg(inst, MODE_VALUE + i), &size[i]))
            return NULL;
    }
    if (checker->has_workgroup_size)
        return NULL;
    if (size[0] * size[1] > UINT32_MAX || size[0] * size[1] * size[2] > UINT32_MAX)
        return doubt(checker, inst, "the size of its workgroup does not fit in 32 bits");
    bool is_the_only_one = !checker->has_local_size_id ||
                           !find_mode(body, SpvExecutionModeLocalSize) ||
                           !find_mode(body, SpvExecutionModeLocalSizeId);
    return breach_or_doubt(checker, inst, is_the_only_one,
                           check_workgroup_size(body, size[0], size[1], size[2]));
}

// NULL if it has all that its stage needs.
static const char *missing_mode(const Body *body, Stages stage) {
    if (stage == FRAGMENT && !has_made(body, ORIGIN))
        return "its origin";
    if (stage == GEOMETRY && !has_made(body, INPUT_PRIMITIVE))
        return "its input primitive";
    if (stage & (GEOMETRY | MESH) && !has_made(body, OUTPUT_PRIMITIVE))
        return "its output primitive";
    if (stage == MESH && !(find_mode(body, SpvExecutionModeOutputVertices) &&
                           find_mode(body, SpvExecutionModeOutputPrimitivesEXT)))
        return "the numbers of its vertices and primitives";
    return NULL;
}

Breach check_entry_point(Checker *checker, const Instruction *inst) {
    const Instruction *function = arg(inst, ENTRY_FUNCTION);
    Stages stage = stage_of(word(inst, ENTRY_MODEL));
    if (function->type->op != SpvOpTypeVoid ||
        (stage != KERNEL && arg(function, FUNCTION_TYPE)->count != 1))
        return "entry-point-type: an entry point takes no parameters and returns nothing";
    if (decorated(function, DECORATION(LinkageAttributes)))
        return "entry-point-linkage: an entry point may not have LinkageAttributes";
    const char *missing = missing_mode(body_of(function), stage);
    return missing ? breach(checker, "mode-missing: a %s entry point needs a mode for %s",
                            stage_name(stage), missing)
                   : NULL;
}

static Breach check_default_math(const Instruction *inst, const Body *body) {
    const Instruction *mask = arg(inst, MODE_VALUE + 1);
    uint64_t bits = 0;
    if (!fits(arg(inst, MODE_VALUE), FLOAT) || !fits(mask->type, INT32) ||
        !integer_value(mask, &bits) || bits >= 2 * ALLOW_TRANSFORM ||
        bits & SpvFPFastMathModeFastMask)
        return "default-math-operands: it takes a float type, and a constant mask without Fast";
    if (find_mode(body, SpvExecutionModeContractionOff) ||
        find_mode(body, SpvExecutionModeSignedZeroInfNanPreserve))
        return "mode-conflict: the entry point has a mode that excludes this one";
    return lacks_what_transform_implies((uint32_t)bits) ? TRANSFORM_BREACH : NULL;
}

Breach check_mode(Checker *checker, const Instruction *inst) {
    const Body *body = body_of(arg(inst, MODE_FUNCTION));
    uint32_t kind = word(inst, MODE_KIND);
    bool takes_ids = inst->count > MODE_VALUE && inst->ids[MODE_VALUE];
    if (takes_ids != (inst->op == SpvOpExecutionModeId))
        return "mode-ids: OpExecutionModeId is for just those modes that take ids";
    Stages wrong = body->stages & ~stages_of_mode(kind);
    if (wrong)
        return breach(checker, "mode-stage: %s is not a mode of the %s stage",
                      enumerant_name(OPERAND_KIND_EXECUTION_MODE, kind), stage_name(wrong));
    if (kind == SpvExecutionModeMaximallyReconvergesKHR && body->stages & RAY_STAGES)
        return doubt(checker, inst, "tracing a ray may regroup the invocations");
    if (kind == SpvExecutionModeFPFastMathDefault)
        return check_default_math(inst, body);
    FOR_EACH_ARG (def, at, inst)
        if (at >= MODE_VALUE && !is(def, IS_CONSTANT))
            return "mode-operand: its operands must be constants";
    return kind == SpvExecutionModeLocalSize || kind == SpvExecutionModeLocalSizeId
               ? check_local_size(checker, inst, body)
               : NULL;
}
