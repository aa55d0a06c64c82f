// Modes, decorations, types and variables.
#include "ir/validate/environments/vulkan/vulkan.h"

Breach check_vulkan_memory_model(Checker *checker, const Instruction *inst) {
    (void)inst;
    return checker->addressing == SpvAddressingModelLogical ||
                   checker->addressing == SpvAddressingModelPhysicalStorageBuffer64
               ? NULL
               : "vulkan-addressing: addressing must be Logical or PhysicalStorageBuffer64";
}

Breach check_vulkan_entry_point(Checker *checker, const Instruction *inst) {
    if (!(stage_of(word(inst, ENTRY_MODEL)) & WITH_WORKGROUPS) || checker->has_workgroup_size ||
        checker->has_local_size_id ||
        find_mode(body_of(arg(inst, ENTRY_FUNCTION)), SpvExecutionModeLocalSize))
        return NULL;
    return "vulkan-workgroup-size: it needs LocalSize, LocalSizeId or the built-in WorkgroupSize";
}

Breach check_vulkan_mode(Checker *checker, const Instruction *inst) {
    switch (word(inst, MODE_KIND)) {
    case SpvExecutionModeOriginLowerLeft:
    case SpvExecutionModePixelCenterInteger: return "vulkan-mode: Vulkan does not have this mode";
    case SpvExecutionModeLocalSizeId:
        return checker->rules->environment.api_minor >= 3 || relaxes(checker, RELAX_LOCAL_SIZE_ID)
                   ? NULL
                   : "vulkan-local-size-id: LocalSizeId needs Vulkan 1.3, or --allow-localsizeid";
    case SpvExecutionModeOutputVertices:
    case SpvExecutionModeOutputPrimitivesEXT:
        return word(inst, MODE_VALUE) || !ENABLES(checker, MeshShadingEXT)
                   ? NULL
                   : "vulkan-mesh-size: a mesh's counts may not be zero";
    default: return NULL;
    }
}

static bool is_descriptor_storage(SpvStorageClass storage) {
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassUniformConstant;
}

static bool suits_storage(SpvDecoration kind, SpvStorageClass storage) {
    switch (kind) {
    case SpvDecorationLocation:
    case SpvDecorationComponent:
        return is_input_or_output(storage) || (storage >= SpvStorageClassCallableDataKHR &&
                                               storage <= SpvStorageClassShaderRecordBufferKHR);
    case SpvDecorationIndex: return storage == SpvStorageClassOutput;
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet: return is_descriptor_storage(storage);
    case SpvDecorationInputAttachmentIndex: return storage == SpvStorageClassUniformConstant;
    case SpvDecorationFlat:
    case SpvDecorationNoPerspective:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
    case SpvDecorationInvariant: return is_input_or_output(storage);
    case SpvDecorationPerVertexKHR: return storage == SpvStorageClassInput;
    default: return true;
    }
}

static Breach check_component(const Instruction *type, uint32_t component) {
    while (type->op == SpvOpTypeArray)
        type = element_of(type);
    uint32_t size = width_of(type) == 64 ? 2 : 1;
    return fits(type, NUMBERS) && component < 4 && component % size == 0 &&
                   (component + size * lanes_of(type) <= 4 || width_of(type) == 8)
               ? NULL
               : "vulkan-component: what has a Component must be numbers that fit in the rest of "
                 "their location";
}

Breach check_vulkan_decoration(Checker *checker, const Instruction *inst) {
    Decorating what = decorating(inst);
    uint32_t value = word(inst, what.value_index);
    if (!what.is_on_member && !suits_storage(what.kind, storage_of(what.target->type)))
        return breach_or_doubt(checker, inst, is_pointer(what.target->type),
                               breach(checker,
                                      "vulkan-decoration-storage: %s is not for this storage class",
                                      enumerant_name(OPERAND_KIND_DECORATION, what.kind)));
    if (what.kind == SpvDecorationGLSLShared || what.kind == SpvDecorationGLSLPacked ||
        (what.kind == SpvDecorationFPRoundingMode && value > SpvFPRoundingModeRTZ))
        return "vulkan-decoration: Vulkan does not have this layout or rounding mode";
    if (what.kind == SpvDecorationComponent)
        return check_component(what.is_on_member ? arg(what.target, what.member)
                                                 : pointee_of(what.target->type),
                               value);
    return NULL;
}

Breach check_vulkan_image_type(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *texel = arg(inst, IMAGE_TEXEL);
    uint32_t dim = word(inst, IMAGE_DIM), format = shape_of_format(word(inst, IMAGE_FORMAT));
    if ((!fits(texel, NUMBERS | BITS_32) && !fits(texel, INT | BITS_64)) ||
        (format && (format ^ texel->shape) & (SHAPE_FLOAT | SHAPE_WIDTH)))
        return "vulkan-texel-type: its sampled type must be of 32 bits or a 64-bit integer, as its "
               "format says";
    if (!word(inst, IMAGE_SAMPLED) || dim == SpvDimRect ||
        (dim == SpvDimSubpassData && word(inst, IMAGE_ARRAYED)))
        return "vulkan-image: Vulkan has no rectangles, no arrayed subpass data and no image with "
               "a Sampled of 0";
    return NULL;
}

Breach check_vulkan_aggregate_type(Checker *checker, const Instruction *inst) {
    bool is_struct = inst->op == SpvOpTypeStruct;
    if (holds(inst, HOLDS_RUNTIME_ARRAY))
        FOR_EACH_ARG (part, at, inst)
            if (part->op == SpvOpTypeRuntimeArray &&
                !(is_struct && is_block(inst) && at + 1U == inst->count))
                return "vulkan-runtime-array: a runtime array can only be the last member of a "
                       "block, or an array of descriptors";
    return is_struct && holds(inst, HOLDS_IMAGE_OR_SAMPLER) && !relaxes(checker, RELAX_FOR_HLSL)
               ? "vulkan-opaque-member: a struct may not hold an image or a sampler"
               : NULL;
}

Breach check_vulkan_pointer_type(Checker *checker, const Instruction *inst) {
    (void)checker;
    SpvStorageClass storage = storage_of(inst);
    bool exists = inst->op == SpvOpTypeForwardPointer
                      ? word(inst, 1) == SpvStorageClassPhysicalStorageBuffer
                      : storage != SpvStorageClassCrossWorkgroup &&
                            storage != SpvStorageClassGeneric &&
                            storage != SpvStorageClassAtomicCounter;
    return exists ? NULL : "vulkan-storage: Vulkan has no such pointer";
}

static Breach check_binding(const Instruction *variable) {
    uint64_t both = DECORATION(DescriptorSet) | DECORATION(Binding);
    return !is_descriptor_storage(storage_of(variable->type)) ||
                   (variable->details->kinds & both) == both
               ? NULL
               : "vulkan-binding: a descriptor needs DescriptorSet and Binding";
}

// A front end for HLSL binds only what is used.
Breach check_vulkan_variable_use(Checker *checker, const Instruction *user,
                                 const Instruction *variable) {
    return relaxes(checker, RELAX_FOR_HLSL) && callers_of(user) ? check_binding(variable) : NULL;
}

static bool suits_resource(const Instruction *type, SpvStorageClass storage) {
    const Instruction *element = unarrayed(type);
    switch (storage) {
    case SpvStorageClassUniformConstant:
        return is_image_or_sampler(element) || element->op == SpvOpTypeAccelerationStructureKHR;
    case SpvStorageClassUniform: return element->op == SpvOpTypeStruct && is_block(element);
    case SpvStorageClassStorageBuffer:
        return element->op == SpvOpTypeStruct && decorated(element, DECORATION(Block));
    case SpvStorageClassPushConstant:
        return type->op == SpvOpTypeStruct && decorated(type, DECORATION(Block));
    default: return true;
    }
}

static bool may_be_unbounded(const Checker *checker, const Instruction *type,
                             SpvStorageClass storage) {
    if (type->op == SpvOpTypeRuntimeArray)
        return is_descriptor_storage(storage) && ENABLES(checker, RuntimeDescriptorArray);
    return type->op != SpvOpTypeStruct ||
           arg(type, type->count - 1U)->op != SpvOpTypeRuntimeArray ||
           is_descriptor_storage(storage);
}

Breach check_vulkan_variable(Checker *checker, const Instruction *inst) {
    const Instruction *type = pointee_of(inst->type), *value = arg(inst, VARIABLE_INITIALIZER);
    SpvStorageClass storage = storage_of(inst->type);
    if (decorated(inst, DECORATION(BuiltIn)))
        declare_built_ins(checker, (Instruction *)inst);
    if (value != &nothing && storage != SpvStorageClassFunction &&
        storage != SpvStorageClassPrivate && storage != SpvStorageClassOutput &&
        (storage != SpvStorageClassWorkgroup || value->op != SpvOpConstantNull))
        return "vulkan-initializer: in Vulkan, this storage class has no such initializer";
    if (!suits_resource(type, storage))
        return breach_or_doubt(
            checker, inst, is_block(unarrayed(type)) || !holds(type, HOLDS_BLOCK),
            "vulkan-resource: a resource must be a block or a handle, as its storage class says");
    if (holds(type, HOLDS_RUNTIME_ARRAY) && !may_be_unbounded(checker, type, storage))
        return "vulkan-unbounded: only a buffer, or descriptors with RuntimeDescriptorArray, may "
               "be of unknown size";
    if (is_input_or_output(storage)
            ? holds(type, HOLDS_ADDRESS)
            : type->op == SpvOpTypeStruct && decorated(type, DECORATION(Invariant)))
        return "vulkan-varying: only inputs and outputs can be Invariant, and they hold no buffer "
               "address";
    Breach found = relaxes(checker, RELAX_FOR_HLSL) ? NULL : check_binding(inst);
    return found ? found : check_variable_layout(checker, inst);
}
