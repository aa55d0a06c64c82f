// Moves from Vulkan's memory model to GLSL450, as naga reads no access that makes memory available
// or visible. If any access to a buffer or an image did, all of those become Coherent.

#include "passes/lower/passes.h"
#include "passes/target/obstacles.h"

enum {
    MODEL_ACCESS = SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask |
                   SpvMemoryAccessNonPrivatePointerMask,
    MODEL_TEXEL = SpvImageOperandsNonPrivateTexelMask | SpvImageOperandsVolatileTexelMask,
    MODEL_SEMANTICS = SpvMemorySemanticsOutputMemoryMask | SpvMemorySemanticsMakeAvailableMask |
                      SpvMemorySemanticsMakeVisibleMask | SpvMemorySemanticsVolatileMask,
};

// Each of these returns whether the access was shared beyond the workgroup's own memory.
static bool downgrade_operands(MemoryOperands *operands, const Inst *pointer) {
    bool is_shared = operands->mask & MODEL_ACCESS;
    operands->mask &= ~(uint32_t)MODEL_ACCESS;
    operands->scope = NULL;
    return is_shared && pointer_storage_class(pointer) != SpvStorageClassWorkgroup;
}

static bool downgrade_access(Inst *access) {
    MemoryOperands operands = memory_operands(access);
    bool is_shared = downgrade_operands(&operands, access_pointer(access));
    set_memory_operands(access, operands);
    return is_shared;
}

static bool downgrade_copy(Inst *copy) {
    MemoryOperands for_target, for_source;
    copy_operands(copy, &for_target, &for_source);
    bool is_shared = downgrade_operands(&for_target, operand(copy, COPY_TARGET));
    is_shared |= downgrade_operands(&for_source, operand(copy, COPY_SOURCE));
    set_copy_operands(copy, for_target, for_source);
    return is_shared;
}

static bool downgrade_image_access(Inst *access) {
    ImageOperands operands = image_operands(access);
    if (!(operands.flags & MODEL_TEXEL))
        return false;
    operands.flags &= ~(uint32_t)MODEL_TEXEL;
    operands.available_scope = operands.visible_scope = NULL;
    set_image_operands(access, operands);
    return true;
}

// The operands are a scope, then one or two semantics.
static void downgrade_order(Inst *inst, uint32_t scope_at, uint32_t last_semantics) {
    Module *module = inst_module(inst);
    uint32_t value = 0;
    if (constant_index(operand(inst, scope_at), &value) && value == SpvScopeQueueFamily)
        inst_set_operand(inst, scope_at, constant_u32(module, SpvScopeDevice));
    for (uint32_t at = scope_at + 1; at <= last_semantics; at++)
        if (constant_index(operand(inst, at), &value) && value & MODEL_SEMANTICS)
            inst_set_operand(inst, at, constant_u32(module, value & ~(uint32_t)MODEL_SEMANTICS));
}

static bool downgrade(Inst *inst) {
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
        return downgrade_access(inst);
    if (is_copy_of_memory(inst))
        return downgrade_copy(inst);
    if (inst->op == SpvOpMemoryBarrier)
        downgrade_order(inst, 0, 1);
    else if (inst->op == SpvOpControlBarrier)
        downgrade_order(inst, 1, 2);
    else if (inst_has(inst, TRAIT_ATOMIC))
        downgrade_order(inst, ATOMIC_SCOPE, atomic_last_semantics(inst));
    return takes_image_operands(inst) && downgrade_image_access(inst);
}

// No physical pointer, untyped variable or cooperative matrix is made Coherent, and the outputs of
// a stage that shares them would lose their order.
static bool can_downgrade(Module *module) {
    FOR_EACH_ENTRY_POINT (entry, module)
        if (!is_webgpu_stage(entry_point_model(entry)))
            return false;
    FOR_EACH_GLOBAL (inst, module)
        if (inst->op == SpvOpUntypedVariableKHR ||
            (inst_has(inst, TRAIT_TYPE) && type_contains(inst, CONTAINS_COOPERATIVE)))
            return false;
    return module_addressing_model(module) == SpvAddressingModelLogical;
}

bool downgrade_memory_model(Module *module) {
    if (module_memory_model(module) != SpvMemoryModelVulkan || !can_downgrade(module))
        return false;
    bool is_shared = false;
    FOR_EACH_MODULE_INST (inst, module)
        is_shared |= downgrade(inst);
    FOR_EACH_GLOBAL (inst, module)
        if (is_shared && inst->op == SpvOpVariable &&
            shared_memory_kind(inst) & ~(uint32_t)SpvMemorySemanticsWorkgroupMemoryMask)
            decorate(inst, SpvDecorationCoherent);
    inst_set_literal(module->sections[SECTION_MEMORY_MODEL].first, 1, SpvMemoryModelGLSL450);
    module_remove_capability(module, SpvCapabilityVulkanMemoryModel);
    module_remove_capability(module, SpvCapabilityVulkanMemoryModelDeviceScope);
    module_remove_extension(module, "SPV_KHR_vulkan_memory_model");
    return true;
}
