// Removes the capabilities that nothing in the module needs, with the extensions that only they
// needed. It judges only those for which the grammar and the rules below name every use.
#include "ir/grammar/cursor.h"
#include "passes/tidy/passes.h"

static const SpvCapability trimmable[] = {
    SpvCapabilityClipDistance,
    SpvCapabilityCullDistance,
    SpvCapabilityDemoteToHelperInvocation,
    SpvCapabilityDerivativeControl,
    SpvCapabilityDeviceGroup,
    SpvCapabilityDrawParameters,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityFragmentShaderPixelInterlockEXT,
    SpvCapabilityFragmentShaderSampleInterlockEXT,
    SpvCapabilityFragmentShaderShadingRateInterlockEXT,
    SpvCapabilityComputeDerivativeGroupLinearNV,
    SpvCapabilityComputeDerivativeGroupQuadsNV,
    SpvCapabilityGeometry,
    SpvCapabilityGeometryStreams,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformPartitionedNV,
    SpvCapabilityGroupNonUniformQuad,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroups,
    SpvCapabilityImage1D,
    SpvCapabilityImageBuffer,
    SpvCapabilityImageCubeArray,
    SpvCapabilityImageGatherExtended,
    SpvCapabilityImageMSArray,
    SpvCapabilityImageQuery,
    SpvCapabilityInputAttachment,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityInt8,
    SpvCapabilityInterpolationFunction,
    SpvCapabilityLinkage,
    SpvCapabilityMinLod,
    SpvCapabilityMultiView,
    SpvCapabilityPhysicalStorageBufferAddresses,
    SpvCapabilityRayQueryKHR,
    SpvCapabilityRayTracingKHR,
    SpvCapabilitySampleRateShading,
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilitySampledCubeArray,
    SpvCapabilityShaderClockKHR,
    SpvCapabilitySparseResidency,
    SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityStorageBuffer8BitAccess,
    SpvCapabilityStorageImageExtendedFormats,
    SpvCapabilityStorageImageReadWithoutFormat,
    SpvCapabilityStorageImageWriteWithoutFormat,
    SpvCapabilityStorageInputOutput16,
    SpvCapabilityStoragePushConstant16,
    SpvCapabilityStoragePushConstant8,
    SpvCapabilityTessellation,
    SpvCapabilityTransformFeedback,
    SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer8BitAccess,
    SpvCapabilityVariablePointers,
    SpvCapabilityVariablePointersStorageBuffer,
    SpvCapabilityVulkanMemoryModelDeviceScope,
};

typedef struct Needs {
    Module *module;
    VECTOR(const GrammarEntry *) features; // each opcode and enumerant in use, once
    VECTOR(SpvCapability) capabilities;    // any of which one of them may be relying on
} Needs;

static bool is_needed(const Needs *needs, SpvCapability capability) {
    for (uint32_t i = 0; i < needs->capabilities.count; i++)
        if (needs->capabilities.items[i] == capability)
            return true;
    return false;
}

static void need(Needs *needs, SpvCapability capability) {
    if (!is_needed(needs, capability))
        PUSH(needs->module->scratch, &needs->capabilities, capability);
}

static void need_feature(Needs *needs, const GrammarEntry *feature) {
    if (!feature || (!feature->capability_count && !feature->extension_count))
        return;
    FOR_EACH (const GrammarEntry, known, &needs->features)
        if (known == feature)
            return;
    PUSH(needs->module->scratch, &needs->features, feature);
    for (uint32_t i = 0; i < feature->capability_count; i++)
        need(needs, grammar_capability(feature, i));
}

static void scan_operands(Needs *needs, const Inst *inst) {
    GrammarCursor cursor;
    cursor.depth = 0;
    grammar_cursor_enter(&cursor, grammar_opcode(inst->op), 0);
    need_feature(needs, grammar_opcode(inst->op));
    const GrammarOperand *expected = NULL;
    for (uint32_t at = 0;
         at < inst->operand_count && (expected = grammar_cursor_next(&cursor, true));
         at = expected->form == FORM_STRING ? inst_string_end(inst, at) : at + 1) {
        const GrammarEntry *named[MAX_NAMED_ENTRIES];
        for (uint32_t i = grammar_cursor_follow(&cursor, expected, literal(inst, at), named);
             i-- > 0;)
            need_feature(needs, named[i]);
    }
}

static void scan_decoration(Needs *needs, const Annotation *decoration) {
    const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_DECORATION, decoration->kind);
    need_feature(needs, entry);
    if (entry && entry->operand_count && decoration->word_count) {
        GrammarOperand parameter = grammar_operands[entry->first_operand];
        if (parameter.form == FORM_VALUE_ENUM)
            need_feature(needs, grammar_enumerant(parameter.kind, decoration->words[0]));
    }
}

// `storage_class` is SpvStorageClassMax for all of them.
static void need_narrow_storage(Needs *needs, SpvStorageClass storage_class, unsigned contents) {
    bool all = storage_class == SpvStorageClassMax;
    bool is_uniform = all || storage_class == SpvStorageClassUniform;
    bool is_buffer = is_uniform || storage_class == SpvStorageClassStorageBuffer ||
                     storage_class == SpvStorageClassPhysicalStorageBuffer;
    bool is_pushed = all || storage_class == SpvStorageClassPushConstant;
    bool has_16 = contents & (CONTAINS_INT16 | CONTAINS_FLOAT16 | CONTAINS_ODD_NUMBER);
    bool has_8 = contents & (CONTAINS_INT8 | CONTAINS_ODD_NUMBER);
    if (has_16 && is_buffer)
        need(needs, SpvCapabilityStorageBuffer16BitAccess);
    if (has_16 && is_uniform)
        need(needs, SpvCapabilityUniformAndStorageBuffer16BitAccess);
    if (has_16 && is_pushed)
        need(needs, SpvCapabilityStoragePushConstant16);
    if (has_16 &&
        (all || storage_class == SpvStorageClassInput || storage_class == SpvStorageClassOutput))
        need(needs, SpvCapabilityStorageInputOutput16);
    if (has_8 && is_buffer)
        need(needs, SpvCapabilityStorageBuffer8BitAccess);
    if (has_8 && is_uniform)
        need(needs, SpvCapabilityUniformAndStorageBuffer8BitAccess);
    if (has_8 && is_pushed)
        need(needs, SpvCapabilityStoragePushConstant8);
}

static void scan_number_type(Needs *needs, const Inst *type) {
    SpvCapability capability = SpvCapabilityInt8;
    if (type_width(type) == 64)
        capability = type_is_int(type) ? SpvCapabilityInt64 : SpvCapabilityFloat64;
    else if (type_width(type) == 16)
        capability = type_is_int(type) ? SpvCapabilityInt16 : SpvCapabilityFloat16;
    else if (type_width(type) != 8)
        return;
    need(needs, capability);
    // Then it is a storage capability that allows the type to be declared.
    if (!module_has_capability(needs->module, capability))
        need_narrow_storage(needs, SpvStorageClassMax, type->contents);
}

static void scan_image_type(Needs *needs, const Inst *type) {
    bool may_be_storage = literal(type, IMAGE_SAMPLED) != 1;
    bool is_arrayed = literal(type, IMAGE_ARRAYED);
    if (literal(type, IMAGE_DIM) == SpvDim1D && may_be_storage)
        need(needs, SpvCapabilityImage1D);
    if (literal(type, IMAGE_DIM) == SpvDimBuffer && may_be_storage)
        need(needs, SpvCapabilityImageBuffer);
    if (literal(type, IMAGE_DIM) == SpvDimCube && is_arrayed) {
        need(needs, SpvCapabilitySampledCubeArray);
        if (may_be_storage)
            need(needs, SpvCapabilityImageCubeArray);
    }
    if (literal(type, IMAGE_MULTISAMPLED) && is_arrayed && may_be_storage)
        need(needs, SpvCapabilityImageMSArray);
}

static bool lacks_format(const Inst *image) {
    return literal(image->type, IMAGE_FORMAT) == SpvImageFormatUnknown &&
           literal(image->type, IMAGE_DIM) != SpvDimSubpassData;
}

// The grammar tables do not tell a scope from another id, so this errs on the side of keeping.
static bool may_have_device_scope(const Inst *inst) {
    // OpPtrDiff is the last opcode of the core.
    bool has_many_scopes = (inst_has(inst, TRAIT_CLOBBERS) && !inst_has(inst, TRAIT_ATOMIC)) ||
                           inst->op > SpvOpPtrDiff;
    bool is_after_mask = false;
    bool has_mask = inst_has(inst, TRAIT_READS | TRAIT_WRITES) && inst->op != SpvOpExtInst;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Inst *def = operand(inst, i);
        uint64_t scope = 0;
        is_after_mask |= has_mask && !def;
        if (def && def->type && def->type->op == SpvOpTypeInt &&
            (has_many_scopes || is_after_mask || (inst_has(inst, TRAIT_ATOMIC) && i == 1)) &&
            (!constant_bits(def, &scope) || scope == SpvScopeDevice))
            return true;
    }
    return false;
}

static bool is_logical_pointer(const Inst *value) {
    return value->type && type_contains(value->type, CONTAINS_LOGICAL_POINTER);
}

// Whether it makes, holds or hands on a pointer in a way that plain logical addressing forbids.
static bool may_vary_pointer(const Inst *inst) {
    if (inst_has(inst, TRAIT_TYPE))
        return inst->op == SpvOpTypeUntypedPointerKHR ||
               (inst->op == SpvOpTypePointer &&
                type_contains(type_pointee(inst), CONTAINS_LOGICAL_POINTER));
    if (inst->op == SpvOpFunctionCall)
        FOR_EACH_ID_OPERAND (use, inst)
            if (use->def->type && type_is_pointer(use->def->type) && is_logical_pointer(use->def) &&
                (pointer_storage_class(use->def) == SpvStorageClassStorageBuffer ||
                 pointer_storage_class(use->def) == SpvStorageClassWorkgroup ||
                 (use->def->op != SpvOpVariable && use->def->op != SpvOpFunctionParameter &&
                  pointer_storage_class(use->def) != SpvStorageClassUniformConstant)))
                return true;
    if (inst->op == SpvOpPtrEqual || inst->op == SpvOpPtrNotEqual)
        return true;
    return is_logical_pointer(inst) && inst->op != SpvOpVariable && !is_chain_or_copy(inst) &&
           inst->op != SpvOpImageTexelPointer;
}

static void scan(Needs *needs, const Inst *inst) {
    if (may_vary_pointer(inst)) {
        need(needs, SpvCapabilityVariablePointers);
        need(needs, SpvCapabilityVariablePointersStorageBuffer);
    }
    if (may_have_device_scope(inst))
        need(needs, SpvCapabilityVulkanMemoryModelDeviceScope);
    scan_operands(needs, inst);
    switch (inst->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: scan_number_type(needs, inst); break;
    case SpvOpTypeImage: scan_image_type(needs, inst); break;
    case SpvOpTypePointer:
        need_narrow_storage(needs, type_storage_class(inst), type_pointee(inst)->contents);
        break;
    case SpvOpTypeUntypedPointerKHR:
        need_narrow_storage(needs, type_storage_class(inst), CONTAINS_ODD_NUMBER);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        if (lacks_format(operand(inst, 0)))
            need(needs, SpvCapabilityStorageImageReadWithoutFormat);
        break;
    case SpvOpImageWrite:
        if (lacks_format(operand(inst, 0)))
            need(needs, SpvCapabilityStorageImageWriteWithoutFormat);
        break;
    case SpvOpExtInst:
        need_feature(needs, grammar_ext_inst(inst->ext_set, literal(inst, EXT_NUMBER)));
        // The grammars of AMD's sets, which need these, are not in our tables.
        if (inst->ext_set == EXT_SET_OTHER) {
            need(needs, SpvCapabilityGroups);
            need(needs, SpvCapabilityInterpolationFunction);
        }
        break;
    default:
        if (inst_has(inst, TRAIT_ATOMIC) &&
            type_width(inst->type ? inst->type : operand(inst, inst->operand_count - 1)->type) ==
                64)
            need(needs, SpvCapabilityInt64Atomics);
    }
}

static void scan_module(Needs *needs) {
    Module *module = needs->module;
    for (Section section = SECTION_MEMORY_MODEL; section < SECTION_COUNT; section++)
        FOR_EACH_INST (inst, &module->sections[section])
            scan(needs, inst);
    FOR_EACH_DECORATION (decoration, module)
        scan_decoration(needs, decoration);
    FOR_EACH_FUNCTION (function, module)
        scan(needs, function->def);
    FOR_EACH_MODULE_INST (inst, module)
        scan(needs, inst);
    if (!module->sections[SECTION_ENTRY_POINTS].first)
        need(needs, SpvCapabilityLinkage);
}

static bool lists_extension(const GrammarEntry *entry, const char *name) {
    for (uint32_t i = 0; entry && i < entry->extension_count; i++)
        if (!strcmp(grammar_extension(entry, i), name))
            return true;
    return false;
}

static bool extension_is_needed(const Needs *needs, const char *name) {
    FOR_EACH (const GrammarEntry, feature, &needs->features)
        if (lists_extension(feature, name))
            return true;
    FOR_EACH_INST (declared, &needs->module->sections[SECTION_CAPABILITIES])
        if (lists_extension(grammar_enumerant(OPERAND_KIND_CAPABILITY, literal(declared, 0)), name))
            return true;
    FOR_EACH_INST (import, &needs->module->sections[SECTION_IMPORTS])
        if (inst_string_equals(import, 0, name))
            return true;
    return false;
}

// Declares what a removed capability implied, where the module may rely on that.
static void keep_implied(Needs *needs, const GrammarEntry *removed) {
    for (uint32_t i = 0; removed && i < removed->capability_count; i++) {
        SpvCapability implied = grammar_capability(removed, i);
        if (module_has_capability(needs->module, implied))
            continue;
        if (is_needed(needs, implied) || implied == SpvCapabilityShader)
            module_add_capability(needs->module, implied);
        else
            keep_implied(needs, grammar_enumerant(OPERAND_KIND_CAPABILITY, implied));
    }
}

bool trim_capabilities(Module *module) {
    Needs needs = {.module = module};
    scan_module(&needs);
    VECTOR(const GrammarEntry *) removed = {0};
    for (size_t i = 0; i < COUNT_OF(trimmable); i++)
        if (!is_needed(&needs, trimmable[i]) && module_remove_capability(module, trimmable[i]))
            PUSH(module->scratch, &removed,
                 grammar_enumerant(OPERAND_KIND_CAPABILITY, trimmable[i]));
    FOR_EACH (const GrammarEntry, capability, &removed)
        keep_implied(&needs, capability);
    FOR_EACH (const GrammarEntry, capability, &removed)
        for (uint32_t i = 0; i < capability->extension_count; i++)
            if (!extension_is_needed(&needs, grammar_extension(capability, i)))
                module_remove_extension(module, grammar_extension(capability, i));
    return removed.count != 0;
}
