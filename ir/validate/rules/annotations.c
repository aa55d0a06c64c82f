// Decorations and names: what they may be on, and which exclude each other.
#include "ir/validate/rules/chapters.h"
#include "ir/validate/words/coverage.h"

static const char *name_of(SpvDecoration kind) {
    return enumerant_name(OPERAND_KIND_DECORATION, kind);
}

static Breach check_member_index(const Instruction *type, uint32_t member) {
    return type->op == SpvOpTypeStruct && member < type->count
               ? NULL
               : "member-index: its target is not a struct with such a member";
}

static uint64_t excluded_by(uint64_t bit) {
    const uint64_t pairs[] = {DECORATION(Block) | DECORATION(BufferBlock),
                              DECORATION(Restrict) | DECORATION(Aliased),
                              DECORATION(RestrictPointer) | DECORATION(AliasedPointer),
                              DECORATION(RowMajor) | DECORATION(ColMajor),
                              DECORATION(FPFastMathMode) | DECORATION(NoContraction)};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i] & bit)
            return pairs[i] ^ bit;
    return 0;
}

static void keep_value(Decorations *into, const Instruction *inst, Decorating what) {
    uint32_t value = word(inst, what.value_index);
    switch (what.kind) {
    case SpvDecorationBuiltIn: into->built_in = value; break;
    case SpvDecorationLocation: into->location = value; break;
    case SpvDecorationComponent: into->component = value; break;
    case SpvDecorationIndex: into->index = value; break;
    case SpvDecorationStream: into->stream = value; break;
    case SpvDecorationOffset: into->offset = value; break;
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride: into->stride = value; break;
    case SpvDecorationLinkageAttributes: into->linkage = word(inst, inst->count - 1U); break;
    default: break;
    }
}

static Breach collect(Checker *checker, const Instruction *inst) {
    Decorating what = decorating(inst);
    Breach found = what.is_on_member ? check_member_index(what.target, what.member) : NULL;
    if (found)
        return found;
    Details *details = details_for(checker, inst->ids[0]);
    if (what.is_on_member && !details->members)
        details->members = NEW_ARRAY(checker->scratch, Decorations, what.target->count);
    Decorations *into = what.is_on_member ? &details->members[what.member] : &details->own;
    uint64_t bit = decoration_bit(what.kind);
    bool may_repeat =
        inst->op == SpvOpDecorateId || bit & (DECORATION(UserSemantic) | DECORATION(FuncParamAttr));
    if (into->kinds & bit && !may_repeat)
        return breach(checker, "decoration-repeated: its target already has %s",
                      name_of(what.kind));
    if (into->kinds && into->kinds & excluded_by(bit))
        return breach(checker, "decoration-conflict: its target has a decoration that excludes %s",
                      name_of(what.kind));
    into->kinds |= bit;
    details->kinds |= bit;
    keep_value(into, inst, what);
    if (what.kind == SpvDecorationBuiltIn && !what.is_on_member)
        checker->has_workgroup_size |= into->built_in == SpvBuiltInWorkgroupSize;
    if (what.kind == SpvDecorationFPRoundingMode && ENABLES(checker, Shader))
        watch_uses(checker, inst->ids[0]);
    return NULL;
}

void collect_decorations(Checker *checker) {
    for (const Instruction *inst = checker->first; inst != checker->globals; inst++)
        if (inst->op == SpvOpDecorate || inst->op == SpvOpMemberDecorate ||
            inst->op == SpvOpDecorateId)
            report(checker, inst, collect(checker, inst));
}

static uint64_t decorations_with_ids(void) {
    return DECORATION(UniformId) | DECORATION(AlignmentId) | DECORATION(MaxByteOffsetId) |
           DECORATION(CounterBuffer);
}

static uint64_t decorations_of_members_only(void) {
    return DECORATION(RowMajor) | DECORATION(ColMajor) | DECORATION(MatrixStride);
}

static uint64_t decorations_not_of_members(void) {
    return decorations_with_ids() | DECORATION(SpecId) | DECORATION(Block) |
           DECORATION(BufferBlock) | DECORATION(ArrayStride) | DECORATION(GLSLShared) |
           DECORATION(GLSLPacked) | DECORATION(CPacked) | DECORATION(Aliased) |
           DECORATION(Constant) | DECORATION(Uniform) | DECORATION(SaturatedConversion) |
           DECORATION(Index) | DECORATION(Binding) | DECORATION(DescriptorSet) |
           DECORATION(FuncParamAttr) | DECORATION(FPRoundingMode) | DECORATION(FPFastMathMode) |
           DECORATION(LinkageAttributes) | DECORATION(NoContraction) |
           DECORATION(InputAttachmentIndex) | DECORATION(Alignment) | DECORATION(MaxByteOffset) |
           DECORATION(NoSignedWrap) | DECORATION(NoUnsignedWrap) | DECORATION(NonUniform) |
           DECORATION(RestrictPointer) | DECORATION(AliasedPointer);
}

static bool declares_memory(const Instruction *target) {
    return (target->op == SpvOpVariable || target->op == SpvOpFunctionParameter) &&
           is_pointer(target->type);
}

static bool may_limit_access(const Checker *checker, const Instruction *target,
                             SpvDecoration kind) {
    SpvStorageClass storage = storage_of(target->type);
    const Instruction *element = unarrayed(pointee_of(target->type));
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate)
        return target->op == SpvOpVariable && kind == SpvDecorationNonWritable &&
               is_at_least(checker, 4);
    if (storage == SpvStorageClassUniformConstant)
        return element->op == SpvOpTypeImage && word(element, IMAGE_SAMPLED) == 2;
    return is(target->type, IS_BUFFER_POINTER);
}

static bool may_round(const Checker *checker, const Instruction *target) {
    return target->op == SpvOpFConvert ||
           (!ENABLES(checker, Shader) &&
            (!ENABLES(checker, Kernel) ||
             (target->op >= SpvOpConvertFToU && target->op <= SpvOpConvertUToF)));
}

static bool may_wrap(const Instruction *target) {
    return target->op == SpvOpIAdd || target->op == SpvOpISub || target->op == SpvOpIMul ||
           target->op == SpvOpShiftLeftLogical || target->op == SpvOpSNegate || is_extended(target);
}

// NULL if the target will do, or else what would.
static const char *wanted_target(const Checker *checker, const Instruction *target,
                                 SpvDecoration kind, uint32_t value) {
    SpvStorageClass storage = storage_of(target->type);
    switch (kind) {
    case SpvDecorationSpecId:
        return target->op >= SpvOpSpecConstantTrue && target->op <= SpvOpSpecConstant
                   ? NULL
                   : "a scalar specialization constant";
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationGLSLShared:
    case SpvDecorationGLSLPacked:
    case SpvDecorationCPacked: return target->op == SpvOpTypeStruct ? NULL : "a struct type";
    case SpvDecorationArrayStride:
        return is_array(target) || is_pointer(target) ? NULL : "an array or pointer type";
    case SpvDecorationBuiltIn:
        if (value == SpvBuiltInWorkgroupSize && ENABLES(checker, Shader))
            return is(target, IS_CONSTANT) ? NULL : "a constant";
        return target->op == SpvOpVariable ? NULL : "a variable";
    case SpvDecorationComponent:
        return declares_memory(target) &&
                       (target->op != SpvOpVariable || storage == SpvStorageClassInput ||
                        storage == SpvStorageClassOutput)
                   ? NULL
                   : "an input or an output";
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
        return declares_memory(target) && may_limit_access(checker, target, kind)
                   ? NULL
                   : "a buffer or a storage image";
    case SpvDecorationNoPerspective:
    case SpvDecorationFlat:
    case SpvDecorationPatch:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
    case SpvDecorationRestrict:
    case SpvDecorationAliased:
    case SpvDecorationVolatile:
    case SpvDecorationCoherent:
    case SpvDecorationXfbBuffer:
    case SpvDecorationXfbStride:
    case SpvDecorationStream:
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer:
    case SpvDecorationPerPrimitiveEXT:
        return declares_memory(target) ? NULL : "a variable or a pointer parameter";
    case SpvDecorationInvariant:
    case SpvDecorationConstant:
    case SpvDecorationLocation:
    case SpvDecorationIndex:
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
    case SpvDecorationInputAttachmentIndex:
        return target->op == SpvOpVariable ? NULL : "a variable";
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
        return is(target->type, IS_TYPE) && target->type->op != SpvOpTypeVoid ? NULL : "a value";
    case SpvDecorationRelaxedPrecision: return is(target, IS_TYPE) ? "a value" : NULL;
    case SpvDecorationFPRoundingMode:
        return may_round(checker, target) ? NULL : "a conversion of floats";
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap: return may_wrap(target) ? NULL : "an operation that can wrap";
    default: return NULL;
    }
}

static Breach check_against_default_math(Checker *checker, const Instruction *inst,
                                         const Instruction *target) {
    bool is_local = target->block && target->op != SpvOpFunction;
    if (!((is_local ? callers_of(target) : checker->all_stages) & HAS_FAST_MATH_DEFAULT))
        return NULL;
    return breach_or_doubt(
        checker, inst, is_local,
        "fast-math-default: NoContraction and Fast may not be used with the mode "
        "FPFastMathDefault");
}

static Breach check_fixed_workgroup_size(Checker *checker, const Instruction *size) {
    if (size->op != SpvOpConstantComposite)
        return NULL;
    if (size->count < 3)
        return doubt(checker, size, "WorkgroupSize has fewer than three components");
    uint64_t x = 0, y = 0, z = 0;
    for (uint32_t i = 0; i < 3; i++)
        if (arg(size, i)->op != SpvOpConstant)
            return NULL;
    if (!integer_value(arg(size, 0), &x) || !integer_value(arg(size, 1), &y) ||
        !integer_value(arg(size, 2), &z) || !spend(checker, checker->entry_points.count))
        return NULL;
    Breach found = check_workgroup_size(NULL, x, y, z);
    FOR_EACH (const Instruction, entry, &checker->entry_points)
        found = found ? found : check_workgroup_size(body_of(arg(entry, ENTRY_FUNCTION)), x, y, z);
    return found;
}

static Breach check_value(Checker *checker, const Instruction *inst, Decorating what) {
    uint32_t value = word(inst, what.value_index);
    switch (what.kind) {
    case SpvDecorationCoherent:
    case SpvDecorationVolatile:
        return checker->memory_model == SpvMemoryModelVulkan
                   ? "memory-model-decoration: the Vulkan memory model has no Coherent or Volatile"
                   : NULL;
    case SpvDecorationFPFastMathMode:
        if (lacks_what_transform_implies(value))
            return TRANSFORM_BREACH;
        return value & SpvFPFastMathModeFastMask
                   ? check_against_default_math(checker, inst, what.target)
                   : NULL;
    case SpvDecorationNoContraction: return check_against_default_math(checker, inst, what.target);
    case SpvDecorationUniformId:
        if (!what.target->block && checker->is_vulkan)
            return doubt(checker, inst, "a global has a scope");
        return check_execution_scope(checker, what.target, arg(inst, what.value_index));
    case SpvDecorationBuiltIn:
        return value == SpvBuiltInWorkgroupSize ? check_fixed_workgroup_size(checker, what.target)
                                                : NULL;
    default: return NULL;
    }
}

Breach check_decoration(Checker *checker, const Instruction *inst) {
    Decorating what = decorating(inst);
    uint64_t bit = decoration_bit(what.kind);
    if (bit & (what.is_on_member ? decorations_not_of_members() : decorations_of_members_only()))
        return breach(checker, "decoration-member: %s is %s for members of structs",
                      name_of(what.kind), what.is_on_member ? "not" : "only");
    if ((inst->op == SpvOpDecorateId) != ((bit & decorations_with_ids()) != 0))
        return "decoration-ids: OpDecorateId is for just those decorations that take ids";
    if (inst->op == SpvOpDecorateId && arg(inst, what.value_index) >= what.target)
        return "decoration-order: its operand must be defined before its target";
    const char *wanted = what.is_on_member ? NULL
                                           : wanted_target(checker, what.target, what.kind,
                                                           word(inst, what.value_index));
    if (wanted)
        return breach(checker, "decoration-target: %s belongs on %s", name_of(what.kind), wanted);
    return check_value(checker, inst, what);
}

Breach check_string_decoration(Checker *checker, const Instruction *inst) {
    Decorating what = decorating(inst);
    if (what.kind != SpvDecorationUserSemantic && what.kind != SpvDecorationUserTypeGOOGLE)
        return doubt(checker, inst, "its decoration takes no string");
    return what.is_on_member
               ? breach_or_doubt(checker, inst, false, check_member_index(what.target, what.member))
               : NULL;
}

Breach check_member_name(Checker *checker, const Instruction *inst) {
    (void)checker;
    return check_member_index(arg(inst, 0), word(inst, 1));
}

Breach check_line(Checker *checker, const Instruction *inst) {
    (void)checker;
    return arg(inst, 0)->op == SpvOpString ? NULL : "line-file: its file must be an OpString";
}
