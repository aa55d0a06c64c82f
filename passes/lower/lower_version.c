// Brings a module down to SPIR-V 1.3. Newer instructions are expanded, newer hints are dropped, and
// what has since become core is declared by its extension. A module that needs a later version,
// as ray tracing does, is left as it is with a warning.

#include "passes/lower/passes.h"
#include "passes/shared/retype.h"

#define OLD_VERSION SPIRV_VERSION(1, 3)

static const char *const newer_extensions[] = {
    "SPV_KHR_ray_tracing",
    "SPV_EXT_mesh_shader",
    "SPV_KHR_workgroup_memory_explicit_layout",
    "SPV_NV_shader_invocation_reorder",
    "SPV_EXT_shader_invocation_reorder",
    "SPV_NV_cluster_acceleration_structure",
    "SPV_NV_linear_swept_spheres",
    "SPV_QCOM_image_processing",
    "SPV_QCOM_image_processing2",
};

static bool is_new_operation(const Inst *inst) {
    switch (inst->op == SpvOpSpecConstantOp ? literal(inst, 0) : inst->op) {
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff: return true;
    case SpvOpUConvert: return is_spec_constant(inst);
    case SpvOpSelect:
        return is_spec_constant(inst) &&
               (type_lane_count(operand(inst, 1)->type) != type_lane_count(inst->type) ||
                !type_is_scalar(type_scalar(inst->type)) || inst->type->op == SpvOpTypeMatrix);
    case SpvOpGroupNonUniformQuadBroadcast: return !is_constant(operand(inst, 2));
    default: return false;
    }
}

// Extension that goes against the type of the texel has no older form.
static bool changes_signedness(const Inst *inst) {
    uint32_t flags = takes_image_operands(inst) ? image_operands(inst).flags : 0;
    if (!(flags & (SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask)))
        return false;
    return type_is_signed(operand(accessed_image_type(inst), IMAGE_SAMPLED_TYPE)) !=
           ((flags & SpvImageOperandsSignExtendMask) != 0);
}

static const char *find_need_of_version(Module *module) {
    for (size_t at = 0; at < COUNT_OF(newer_extensions); at++)
        if (module_has_extension(module, newer_extensions[at]))
            return newer_extensions[at];
    FOR_EACH_GLOBAL (inst, module)
        if (is_new_operation(inst))
            return opcode_name(inst->op);
    FOR_EACH_MODULE_INST (inst, module)
        if (is_new_operation(inst) || changes_signedness(inst))
            return opcode_name(inst->op);
    return NULL;
}

static void declare_by_extension(Module *module, const GrammarEntry *feature) {
    if (!feature || feature->version <= OLD_VERSION || !feature->extension_count)
        return;
    for (uint32_t at = 0; at < feature->extension_count; at++)
        if (module_has_extension(module, grammar_extension(feature, at)))
            return;
    module_add_extension(module, grammar_extension(feature, feature->extension_count - 1U));
}

static void lower_declarations(Module *module) {
    bool has_layers = module_remove_capability(module, SpvCapabilityShaderLayer);
    has_layers |= module_remove_capability(module, SpvCapabilityShaderViewportIndex);
    if (has_layers)
        module_add_capability(module, SpvCapabilityShaderViewportIndexLayerEXT);
    module_remove_capability(module, SpvCapabilityUniformDecoration);
    FOR_EACH_INST (declared, &module->sections[SECTION_CAPABILITIES])
        declare_by_extension(module,
                             grammar_enumerant(OPERAND_KIND_CAPABILITY, literal(declared, 0)));
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS])
        if (import->ext_set == EXT_SET_NON_SEMANTIC || import->ext_set == EXT_SET_SHADER_DEBUG)
            module_add_extension(module, "SPV_KHR_non_semantic_info");
}

static bool is_new_hint(const Annotation *decoration) {
    return decoration->kind == SpvDecorationUniformId ||
           (decoration->kind == SpvDecorationNonWritable &&
            (is_variable_in(decoration->target, SpvStorageClassFunction) ||
             is_variable_in(decoration->target, SpvStorageClassPrivate)));
}

static void lower_decorations(Module *module) {
    FOR_EACH_DECORATION (at, module) {
        if (is_new_hint(at)) {
            annotation_remove(at);
        } else {
            declare_by_extension(module, grammar_enumerant(OPERAND_KIND_DECORATION, at->kind));
            if (at->op == SpvOpDecorateString || at->op == SpvOpMemberDecorateString)
                module_add_extension(module, "SPV_GOOGLE_decorate_string");
        }
    }
}

typedef struct Lowering {
    Retyper retyper;
    InstMap selectors; // for each type, the function that selects between two of it
} Lowering;

static Function *selector_for(Lowering *lowering, Inst *type) {
    Function *function = inst_map_get(&lowering->selectors, type);
    if (function)
        return function;
    Module *module = inst_module(type);
    Builder builder =
        helper_function_create(module, "choose", type, INSTS(type_bool(module), type, type));
    function = builder.block->function;
    Inst *condition = function->signature.first;
    builder = builder_before(build_return(&builder, condition->next));
    IfBlocks blocks = build_if(&builder, condition, false);
    Inst *phi = phi_create(blocks.merge, type, 2);
    phi_add(phi, condition->next, blocks.then_block);
    phi_add(phi, condition->next->next, blocks.header);
    inst_set_operand(blocks.merge->last, 0, phi);
    inst_map_set(&lowering->selectors, type, function);
    return function;
}

static void lower_select(Lowering *lowering, Inst *select) {
    Inst *condition = select_condition(select);
    if (!type_is_composite(select->type) || condition->type->op == SpvOpTypeVector)
        return;
    Builder builder = builder_before(select);
    if (select->type->op == SpvOpTypeVector)
        inst_set_operand(select, 0,
                         build_splat(&builder, condition, type_lane_count(select->type)));
    else
        inst_replace(select,
                     build_call(&builder, selector_for(lowering, select->type),
                                INSTS(condition, select_if_true(select), select_if_false(select))));
}

// Before 1.4, a copy cannot have a second mask for its source.
static void lower_copy(Inst *copy) {
    uint32_t masks = 0;
    for (uint32_t at = COPY_SOURCE; at < copy->operand_count; at++)
        if (!operand(copy, at))
            at += masks++ == 0 && (literal(copy, at) & SpvMemoryAccessAlignedMask);
    if (masks < 2)
        return;
    MemoryOperands for_target, for_source;
    copy_operands(copy, &for_target, &for_source);
    if (can_split_copy(copy))
        split_copy(copy);
    else
        set_copy_operands(copy, for_target, for_source);
}

static void lower_image_access(Inst *inst) {
    const uint32_t newer = SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask |
                           SpvImageOperandsNontemporalMask;
    ImageOperands operands = image_operands(inst);
    if (operands.flags & newer) {
        operands.flags &= ~newer;
        set_image_operands(inst, operands);
    }
}

static void check_bitcast(const Inst *cast) {
    Module *module = inst_module(cast);
    const Inst *from = operand(cast, 0)->type;
    const Inst *other = type_is_pointer(from) ? cast->type : from;
    if (type_is_pointer(from) != type_is_pointer(cast->type) && other->op == SpvOpTypeVector &&
        !module_has_capability(module, SpvCapabilityPhysicalStorageBufferAddresses))
        module_error(module, cast,
                     "SPIR-V 1.3 has no bitcast between a pointer and a vector, as %s is",
                     inst_describe(module, cast));
}

static void lower_instruction(Lowering *lowering, Inst *inst) {
    Module *module = inst_module(inst);
    Builder builder = builder_before(inst);
    switch (inst->op) {
    case SpvOpCopyLogical:
        inst_replace(inst,
                     build_convert(&lowering->retyper, &builder, inst->type, operand(inst, 0)));
        break;
    case SpvOpSelect: lower_select(lowering, inst); break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: lower_copy(inst); break;
    case SpvOpBitcast: check_bitcast(inst); break;
    case SpvOpTerminateInvocation: inst_set_op(inst, SpvOpKill); break;
    case SpvOpGroupNonUniformBroadcast:
        if (!is_constant(operand(inst, 2))) {
            inst_set_op(inst, SpvOpGroupNonUniformShuffle);
            module_add_capability(module, SpvCapabilityGroupNonUniformShuffle);
        }
        break;
    default:
        if (takes_image_operands(inst))
            lower_image_access(inst);
    }
}

static void lower_loop_control(Inst *merge) {
    const uint32_t older = SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask;
    inst_set_literal(merge, LOOP_CONTROL, literal(merge, LOOP_CONTROL) & older);
    inst_erase_operands(merge, LOOP_CONTROL + 1, merge->operand_count - (LOOP_CONTROL + 1));
}

bool lower_version(Module *module) {
    if (module->version <= OLD_VERSION)
        return false;
    const char *need = find_need_of_version(module);
    if (need) {
        module_warn(module, NULL, "the version stays above 1.3, as %s needs that", need);
        return false;
    }
    module->version = OLD_VERSION;

    Lowering lowering = {retyper_create(module), inst_map_create(module)};
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst == inst->block->last && block_is_loop_header(inst->block))
            lower_loop_control(inst->block->merge);
        lower_instruction(&lowering, inst);
    }
    lower_declarations(module);
    lower_decorations(module);
    return true;
}
