// The instructions that WebGPU has.

#include "passes/target/obstacles.h"
#include "passes/target/target_options.h"

typedef struct OpRange {
    SpvOp first, last;
} OpRange;

static const OpRange core_operations[] = {
    {SpvOpUndef, SpvOpUndef},
    {SpvOpExtInst, SpvOpExtInst},
    {SpvOpFunctionCall, SpvOpVariable},
    {SpvOpLoad, SpvOpCopyMemory},
    {SpvOpAccessChain, SpvOpInBoundsAccessChain},
    {SpvOpArrayLength, SpvOpArrayLength},
    {SpvOpVectorExtractDynamic, SpvOpImage},
    {SpvOpImageQuerySizeLod, SpvOpImageQuerySize},
    {SpvOpImageQueryLevels, SpvOpQuantizeToF16},
    {SpvOpBitcast, SpvOpDot},
    {SpvOpAny, SpvOpAll},
    {SpvOpLogicalEqual, SpvOpFwidthCoarse},
    {SpvOpControlBarrier, SpvOpControlBarrier},
    {SpvOpAtomicLoad, SpvOpAtomicCompareExchange},
    {SpvOpAtomicIIncrement, SpvOpUnreachable},
};

static const OpRange subgroup_operations[] = {
    {SpvOpGroupNonUniformAll, SpvOpGroupNonUniformAny},
    {SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformBallot},
    {SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformBitwiseXor},
    {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap},
};

static bool is_in_ranges(SpvOp op, const OpRange *ranges, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (ranges[at].first <= op && op <= ranges[at].last)
            return true;
    return false;
}

static const char *help_for_operation(SpvOp op) {
    if (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseTexelsResident)
        return "--assume=resident-texels";
    return op == SpvOpImageSparseRead ? "--assume=resident-texels" : NULL;
}

static void check_extended(Obstacles *obstacles, const Inst *inst) {
    enum GLSLstd450 op = glsl_op(inst);
    if (op == GLSLstd450Modf || op == GLSLstd450ModfStruct || op == GLSLstd450Frexp ||
        op == GLSLstd450FrexpStruct || op == GLSLstd450IMix ||
        (op >= GLSLstd450InterpolateAtCentroid && op <= GLSLstd450InterpolateAtOffset))
        add_obstacle(obstacles, inst, NULL, "%s", grammar_name(grammar_ext_inst(EXT_SET_GLSL, op)));
}

static bool offset_is_in_range(Module *module, const Inst *offset) {
    enum { LEAST = -8, MOST = 7 };
    for (uint32_t lane = 0; lane < type_lane_count(offset->type) && is_constant(offset); lane++) {
        uint64_t bits = 0;
        constant_bits(
            type_is_scalar(offset->type) ? offset : constant_element(module, offset, lane), &bits);
        int64_t value = int_from_bits(bits, type_width(offset->type));
        if (value < LEAST || value > MOST)
            return false;
    }
    return true;
}

static bool reads_only_first_lanes(const Operand *use, uint32_t count) {
    const Inst *user = use->user;
    if (user->op == SpvOpCompositeExtract)
        return literal(user, EXTRACT_FIRST_INDEX) < count;
    for (uint32_t at = SHUFFLE_FIRST_LANE; user->op == SpvOpVectorShuffle; at++)
        if (at == user->operand_count || literal(user, at) >= count)
            return at == user->operand_count;
    return false;
}

// naga gives the size without the layers.
static void check_size_query(Obstacles *obstacles, const Inst *inst) {
    if (!literal(accessed_image_type(inst), IMAGE_ARRAYED))
        return;
    FOR_EACH_USE (use, inst) {
        if (!reads_only_first_lanes(use, type_lane_count(inst->type) - 1)) {
            add_obstacle(obstacles, inst, NULL, "a query of an image's layer count");
            return;
        }
    }
}

static void check_image_access(Obstacles *obstacles, const Inst *inst) {
    ImageOperands operands = image_operands(inst);
    const Inst *image = accessed_image_type(inst);
    bool is_sample = inst->op < SpvOpImageFetch;
    bool picks_level = operands.bias || operands.lod || operands.grad_x;
    bool is_1d = literal(image, IMAGE_DIM) == SpvDim1D;
    if (operands.min_lod)
        add_obstacle(obstacles, inst, "--assume=no-min-lod", "the image operand MinLod");
    if (operands.offset || operands.offsets || operands.const_offsets)
        add_obstacle(obstacles, inst, NULL, "a texel offset that is not constant");
    if (operands.const_offset && !offset_is_in_range(obstacles->module, operands.const_offset))
        add_obstacle(obstacles, inst, NULL, "a texel offset outside -8 to 7");
    if (operands.flags)
        add_obstacle(obstacles, inst, NULL, "the image operand %s",
                     enumerant_name(OPERAND_KIND_IMAGE_OPERANDS, operands.flags & -operands.flags));
    if (compares_depth(inst) && picks_level && !(operands.lod && is_splat_of(operands.lod, 0)))
        add_obstacle(obstacles, inst, NULL,
                     "a depth comparison with a bias, gradients or a level other than 0");
    if (compares_depth(inst) && (is_1d || literal(image, IMAGE_DIM) == SpvDim3D))
        add_obstacle(obstacles, inst, NULL, "a depth comparison in a 1D or 3D image");
    if (is_sample && is_1d && (operands.bias || operands.grad_x || operands.const_offset))
        add_obstacle(obstacles, inst, NULL,
                     "sampling a 1D image with a bias, gradients or an offset");
    if ((is_sample || compares_depth(inst)) && type_is_int(inst->type))
        add_obstacle(obstacles, inst, NULL, "sampling an integer image");
    if (is_gather(inst) && picks_level)
        add_obstacle(obstacles, inst, NULL, "a gather with a bias or a level");
    if ((inst->op == SpvOpImageRead || inst->op == SpvOpImageWrite) && operands.lod)
        add_obstacle(obstacles, inst, NULL, "a level of a storage image");
}

static bool is_constant_with(const Inst *value, uint32_t expected) {
    uint32_t actual = 0;
    return constant_index(value, &actual) && actual == expected;
}

static void check_barrier(Obstacles *obstacles, const Inst *inst) {
    uint32_t scope = 0;
    bool is_control = inst->op == SpvOpControlBarrier;
    constant_index(operand(inst, is_control ? 1 : 0), &scope);
    if (is_control && !is_constant_with(operand(inst, 0), SpvScopeWorkgroup))
        add_obstacle(obstacles, inst, NULL, "a barrier that is not for the workgroup");
    else if (scope < SpvScopeWorkgroup || scope > SpvScopeInvocation)
        add_obstacle(obstacles, inst, "--assume=workgroup-scope",
                     "a barrier that orders memory between workgroups");
    else if (!is_control)
        add_obstacle(obstacles, inst, NULL,
                     "a memory barrier that a whole workgroup may not reach together");
}

enum {
    ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
             SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
};

static void check_atomic(Obstacles *obstacles, const Inst *inst) {
    const Inst *type = pointer_pointee(access_pointer(inst));
    bool is_signed = inst->op == SpvOpAtomicSMin || inst->op == SpvOpAtomicSMax;
    bool is_unsigned = inst->op == SpvOpAtomicUMin || inst->op == SpvOpAtomicUMax;
    uint32_t semantics = 0;
    if (!constant_index(operand(inst, ATOMIC_SEMANTICS), &semantics) || semantics & ORDERS)
        add_obstacle(obstacles, inst, "--assume=relaxed-atomics", "an atomic that orders memory");
    if (type && type_is_float(type))
        add_obstacle(obstacles, inst, NULL, "atomic floats");
    if (type && (type_is_signed(type) ? is_unsigned : is_signed))
        add_obstacle(obstacles, inst, NULL, "%s on an integer of the other signedness",
                     opcode_name(inst->op));
}

static void check_subgroup_operation(Obstacles *obstacles, const Inst *inst) {
    require_feature(obstacles, inst, FEATURE_SUBGROUPS, "subgroup operations");
    if (inst->op < SpvOpGroupNonUniformIAdd || inst->op > SpvOpGroupNonUniformBitwiseXor)
        return;
    uint32_t kind = literal(inst, 1);
    bool has_scans = inst->op <= SpvOpGroupNonUniformFMul;
    if (kind > (has_scans ? SpvGroupOperationExclusiveScan : SpvGroupOperationReduce))
        add_obstacle(obstacles, inst, NULL, "%s with %s", opcode_name(inst->op),
                     enumerant_name(OPERAND_KIND_GROUP_OPERATION, kind));
}

// naga reads a mask of memory operands, but none that has a parameter.
static bool has_memory_parameters(const Inst *inst) {
    if (inst->op == SpvOpLoad)
        return inst->operand_count > 2;
    return (inst->op == SpvOpStore || inst->op == SpvOpCopyMemory) && inst->operand_count > 3;
}

static void check_result(Obstacles *obstacles, const Inst *inst) {
    check_webgpu_type(obstacles, inst, inst->type);
    bool chooses = inst->op == SpvOpPhi || inst->op == SpvOpSelect || inst->op == SpvOpUndef;
    if (chooses && type_contains(inst->type, CONTAINS_LOGICAL_POINTER | CONTAINS_HANDLE))
        add_obstacle(obstacles, inst, NULL,
                     "choosing a pointer, a texture or a sampler at run time");
}

void check_webgpu_operation(Obstacles *obstacles, const Inst *inst) {
    if (inst->type)
        check_result(obstacles, inst);
    if (has_memory_parameters(inst) &&
        module_addressing_model(obstacles->module) == SpvAddressingModelLogical)
        add_obstacle(obstacles, inst, NULL, "a memory operand with a parameter");
    if (inst->op == SpvOpControlBarrier || inst->op == SpvOpMemoryBarrier)
        check_barrier(obstacles, inst);
    else if (inst->op == SpvOpImageTexelPointer)
        add_obstacle(obstacles, inst, NULL, "image atomics");
    else if (is_in_ranges(inst->op, subgroup_operations, COUNT_OF(subgroup_operations)))
        check_subgroup_operation(obstacles, inst);
    else if (!is_in_ranges(inst->op, core_operations, COUNT_OF(core_operations)))
        add_obstacle(obstacles, inst, help_for_operation(inst->op), "%s", opcode_name(inst->op));
    else if (inst->op == SpvOpExtInst)
        check_extended(obstacles, inst);
    else if (inst_has(inst, TRAIT_ATOMIC))
        check_atomic(obstacles, inst);
    else if (inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod)
        check_size_query(obstacles, inst);
    else if (takes_image_operands(inst))
        check_image_access(obstacles, inst);
}
