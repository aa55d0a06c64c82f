// Instructions in functions, and their scopes.
#include "ir/validate/environments/vulkan/vulkan.h"
#include "ir/validate/rules/texel_access.h"

Breach check_vulkan_store(Checker *checker, const Instruction *inst) {
    if (is(arg(inst, 0), POINTS_INTO_UNIFORM_BLOCK))
        return "vulkan-uniform-store: a uniform buffer is read-only";
    return holds(arg_type(inst, 1), HOLDS_IMAGE_OR_SAMPLER | HOLDS_ACCELERATION_STRUCTURE) &&
                   !relaxes(checker, RELAX_FOR_HLSL)
               ? "vulkan-opaque-store: an image, a sampler or an acceleration structure cannot be "
                 "stored"
               : NULL;
}

Breach check_vulkan_pointer_step(Checker *checker, const Instruction *inst) {
    return !is_logical_pointer(inst->type) ||
                   allows_variable_pointer(checker, storage_of(inst->type))
               ? NULL
               : "vulkan-pointer-step: its base must be a buffer address or a variable pointer";
}

Breach check_vulkan_array_length(Checker *checker, const Instruction *inst) {
    (void)checker;
    return storage_of(arg_type(inst, 0)) == SpvStorageClassUniform &&
                   decorated(pointee_of(arg_type(inst, 0)), DECORATION(Block))
               ? "vulkan-array-length: a uniform buffer's array has no length to ask for"
               : NULL;
}

Breach check_vulkan_texel_pointer(Checker *checker, const Instruction *inst) {
    (void)checker;
    uint32_t format = word(pointee_of(arg_type(inst, 0)), IMAGE_FORMAT);
    return format == SpvImageFormatR32f || format == SpvImageFormatR32i ||
                   format == SpvImageFormatR32ui || format >= SpvImageFormatR64ui
               ? NULL
               : "vulkan-atomic-format: an atomic needs an image of one 32- or 64-bit component";
}

static bool has_format_signedness(const TexelAccess *access) {
    uint32_t format = shape_of_format(word(access->image, IMAGE_FORMAT));
    bool is_signed = access->mask & SpvImageOperandsSignExtendMask ||
                     (!(access->mask & SpvImageOperandsZeroExtendMask) &&
                      arg(access->image, IMAGE_TEXEL)->shape & SHAPE_SIGNED);
    return !(format & (SHAPE_SIGNED | SHAPE_UNSIGNED)) ||
           is_signed == ((format & SHAPE_SIGNED) != 0);
}

Breach check_vulkan_texel_access(Checker *checker, const Instruction *inst) {
    TexelAccess access = texel_access(inst);
    if (!has_format_signedness(&access))
        return "vulkan-texel-sign: its texel must be signed just if its image's format is";
    if (access.mask & SpvImageOperandsOffsetMask && !(access.traits & GATHERS) &&
        !relaxes(checker, RELAX_TEXEL_OFFSET | RELAX_FOR_HLSL))
        return "vulkan-offset: only a gather takes an Offset, without "
               "--allow-offset-texture-operand";
    if (access.traits & COMPARES  ? access.dim == SpvDim3D
        : access.traits & GATHERS ? !is(arg(inst, 2), IS_CONSTANT)
                                  : access.traits & READS && lanes_of(access.texel) != 4)
        return "vulkan-texel-access: in Vulkan a read gives four components, a gather's is "
               "constant, and 3D images have no depth";
    bool lacks_format = word(access.image, IMAGE_FORMAT) == SpvImageFormatUnknown &&
                        access.dim != SpvDimSubpassData;
    if (lacks_format &&
        (access.traits & READS
             ? !ENABLES(checker, StorageImageReadWithoutFormat)
             : access.traits & WRITES && !ENABLES(checker, StorageImageWriteWithoutFormat)))
        return "capability: a storage image without a format needs a capability to be read or "
               "written";
    return NULL;
}

Breach check_vulkan_level_query(Checker *checker, const Instruction *inst) {
    (void)checker;
    return word(arg_type(inst, 0), IMAGE_SAMPLED) == 1
               ? NULL
               : "vulkan-levels: only a sampled image has levels";
}

Breach check_vulkan_address_conversion(Checker *checker, const Instruction *inst) {
    (void)checker;
    return (inst->type->shape | arg_type(inst, 0)->shape) & SHAPE_64_BITS
               ? NULL
               : "vulkan-address-width: an address has 64 bits";
}

Breach check_vulkan_bit_field(Checker *checker, const Instruction *inst) {
    return width_of(arg_type(inst, 0)) == 32 || relaxes(checker, RELAX_BITWISE_WIDTH)
               ? NULL
               : "vulkan-bit-width: it works on 32 bits, without --allow-vulkan-32-bit-bitwise";
}

Breach check_vulkan_ballot_count(Checker *checker, const Instruction *inst) {
    (void)checker;
    return word(inst, 1) <= SpvGroupOperationExclusiveScan
               ? NULL
               : "vulkan-ballot-count: it must reduce or scan the whole subgroup";
}

Breach check_vulkan_clock(Checker *checker, const Instruction *inst) {
    (void)checker;
    uint64_t scope = value_or(arg(inst, 0), SpvScopeDevice);
    return scope == SpvScopeDevice || scope == SpvScopeSubgroup
               ? NULL
               : "vulkan-scope: a clock is a subgroup's or the device's";
}

Breach check_vulkan_cooperative_access(Checker *checker, const Instruction *inst) {
    (void)checker;
    return holds_cooperative_data(storage_of(arg_type(inst, 0)))
               ? NULL
               : "vulkan-cooperative-storage: its pointer must be into a storage buffer or "
                 "Workgroup memory";
}

Breach check_vulkan_execution_scope(Checker *checker, const Instruction *inst, SpvScope scope) {
    if (scope == SpvScopeWorkgroup)
        return limit_to_stages(checker, inst, WITH_WORKGROUPS | TESS_CONTROL, "Workgroup scope");
    return scope == SpvScopeSubgroup
               ? NULL
               : "vulkan-scope: an execution scope must be Workgroup or Subgroup";
}

Breach check_vulkan_memory_scope(Checker *checker, const Instruction *inst, SpvScope scope) {
    bool has_subgroups = checker->rules->environment.api_minor ||
                         ENABLES(checker, SubgroupBallotKHR) || ENABLES(checker, SubgroupVoteKHR);
    if (scope == SpvScopeCrossDevice || (scope == SpvScopeSubgroup && !has_subgroups))
        return "vulkan-scope: this version of Vulkan does not have this memory scope";
    if (scope == SpvScopeWorkgroup)
        return limit_to_stages(
            checker, inst,
            WITH_WORKGROUPS | (checker->memory_model == SpvMemoryModelGLSL450 ? 0 : TESS_CONTROL),
            "Workgroup scope");
    return scope == SpvScopeShaderCallKHR
               ? limit_to_stages(checker, inst, RAY_STAGES, "ShaderCallKHR scope")
               : NULL;
}
