// The gaps among instructions.

#include "ir/core/image_operands.h"
#include "passes/target/cross_languages.h"

// Those that their capability does not tell about.
static const GapRow opcodes[] = {
    {SpvOpImageQueryLevels, {.essl = NONE}},
    {SpvOpImageQueryLod, {.hlsl = NEWER_CROSS, .essl = NONE}},
    {SpvOpIsHelperInvocationEXT, {.hlsl = MODEL_6(6), IN_GL(NONE)}},
    {SpvOpImageQuerySamples, {.essl = NONE}},
    {SpvOpImageDrefGather, {.hlsl = NEWER_CROSS}},
    {SpvOpGroupNonUniformInverseBallot, {.hlsl = NONE, IN_GL("GL_KHR_shader_subgroup")}},
};

static const GapRow glsl_functions[] = {
    {GLSLstd450Asinh, {.hlsl = NONE}},
    {GLSLstd450Acosh, {.hlsl = NONE}},
    {GLSLstd450Atanh, {.hlsl = NONE}},
    {GLSLstd450InterpolateAtCentroid, {.hlsl = NEWER_CROSS, .essl = ESSL_320}},
};

static void check_extended(Gaps *gaps, const Inst *inst) {
    uint32_t number = literal(inst, EXT_NUMBER);
    const GrammarEntry *entry = grammar_ext_inst(inst->ext_set, number);
    const Remedies *known = FIND_REMEDIES(glsl_op(inst), glsl_functions);
    if (known)
        add_gap(gaps, inst, *known, "the function %s", grammar_name(entry));
    else if (inst->ext_set == EXT_SET_GLSL)
        add_gap_of_capability(gaps, inst, "the function ", entry);
    else if (inst->ext_set != EXT_SET_NON_SEMANTIC)
        add_gap(gaps, inst, REMEDIES(.msl = NONE, .hlsl = NONE, IN_GL("its extension")),
                "the instruction set %s",
                inst_string(gaps->found.module->scratch, operand(inst, EXT_SET), 0, NULL));
}

static void check_image_access(Gaps *gaps, const Inst *inst) {
    ImageOperands operands = image_operands(inst);
    const Inst *image = accessed_image_type(inst);
    bool is_filtered = operand(inst, IMAGE_OP_IMAGE)->type->op == SpvOpTypeSampledImage;
    if (operands.min_lod)
        add_gap(gaps, inst,
                REMEDIES(.hlsl = "--assume=no-min-lod",
                         .glsl = "GL_ARB_sparse_texture_clamp or --assume=no-min-lod",
                         .essl = "--assume=no-min-lod"),
                "the image operand MinLod");
    if (is_filtered && type_is_int(operand(image, IMAGE_SAMPLED_TYPE)))
        add_gap(gaps, inst, REMEDIES(.hlsl = MODEL_6(7) " and " NEWER_CROSS),
                "sampling of integer images");
    if (operands.const_offsets || operands.offsets)
        add_gap(gaps, inst, REMEDIES(.msl = NONE, .hlsl = NONE, .essl = ESSL_320),
                "gathers with four offsets");
    if (is_gather(inst) && operands.offset)
        add_gap(gaps, inst, REMEDIES(.essl = ESSL_320), "gathers with a variable offset");
    if (operands.lod && (is_gather(inst) || literal(image, IMAGE_SAMPLED) == 2))
        add_gap(gaps, inst, REMEDIES(.hlsl = NONE, IN_GL(NONE)), "a level of detail on %s",
                opcode_name(inst->op));
    if (operands.bias && is_gather(inst))
        add_gap(gaps, inst, REMEDIES(IN_ALL(NONE)), "gathers with a bias");
    // SPIRV-Cross writes HLSL's SampleCmpLevelZero whatever the level.
    if (compares_depth(inst) &&
        (operands.bias || operands.grad_x || (operands.lod && !is_splat_of(operands.lod, 0))))
        add_gap(gaps, inst, REMEDIES(.hlsl = NONE), "depth comparisons at a chosen level");
    bool is_layered = literal(image, IMAGE_ARRAYED) || literal(image, IMAGE_DIM) == SpvDimCube;
    if (compares_depth(inst) && is_layered && operands.lod && !is_splat_of(operands.lod, 0))
        add_gap(gaps, inst, REMEDIES(IN_GL("GL_EXT_texture_shadow_lod")),
                "depth comparisons at a chosen level of a cube or an array");
    if (literal(image, IMAGE_DIM) == SpvDim1D &&
        (operands.const_offset || operands.offset || operands.grad_x))
        add_gap(gaps, inst, REMEDIES(.essl = NONE), "offsets and gradients in 1D images");
}

static bool has_64_bit_operand_from(const Inst *inst, uint32_t first) {
    for (uint32_t at = first; at < inst->operand_count; at++)
        if (type_width(operand(inst, at)->type) == 64)
            return true;
    return false;
}

static bool is_shift(const Inst *inst) {
    return inst->op >= SpvOpShiftRightLogical && inst->op <= SpvOpShiftLeftLogical;
}

static void check_operation(Gaps *gaps, const Inst *inst) {
    const Remedies *known = FIND_REMEDIES(inst->op, opcodes);
    if (known)
        add_gap(gaps, inst, *known, "%s", opcode_name(inst->op));
    else
        add_gap_of_capability(gaps, inst, "", grammar_opcode(inst->op));
    if (inst->op == SpvOpExtInst)
        check_extended(gaps, inst);
    if (takes_image_operands(inst))
        check_image_access(gaps, inst);
    if (inst_has(inst, TRAIT_ATOMIC) && type_width(pointer_pointee(access_pointer(inst))) == 64)
        add_gap(gaps, inst,
                REMEDIES(.msl = NONE, .hlsl = MODEL_6(6), IN_GL("GL_EXT_shader_atomic_int64")),
                "64-bit atomics");
    if ((is_access_chain(inst) || is_shift(inst)) && has_64_bit_operand_from(inst, 1))
        add_gap(gaps, inst, REMEDIES(IN_GL(NONE)), "64-bit indices and shift counts");
    if (inst->op == SpvOpControlBarrier && is_splat_of(operand(inst, 0), SpvScopeSubgroup))
        add_gap(gaps, inst, REMEDIES(IN_GL("GL_KHR_shader_subgroup")), "subgroup barriers");
    if (inst->op == SpvOpSwitch && type_width(operand(inst, SWITCH_SELECTOR)->type) == 64)
        add_gap(gaps, inst, REMEDIES(.hlsl = NONE, IN_GL(NONE)), "switches on 64 bits");
}

void find_operation_gaps(Gaps *gaps) {
    Module *module = gaps->found.module;
    FOR_EACH_GLOBAL (inst, module)
        if (!inst_has(inst, TRAIT_TYPE))
            add_gap_of_capability(gaps, NULL, "", grammar_opcode(inst->op));
    FOR_EACH_MODULE_INST (inst, module)
        check_operation(gaps, inst);
    if (gaps->target == TARGET_HLSL)
        find_hlsl_flow_gaps(gaps);
}
