// Operands that are scopes or memory semantics.
#include "ir/validate/environments/vulkan/vulkan.h"
#include "ir/validate/rules/chapters.h"

// A kernel's may be any value, which no rule can then be applied to.
static Breach check_control_word(const Checker *checker, const Instruction *operand) {
    uint64_t value = 0;
    return fits(operand->type, INT32) &&
                   (integer_value(operand, &value) || !ENABLES(checker, Shader))
               ? NULL
               : "scope-constant: scopes and memory semantics are 32-bit integers, and in a shader "
                 "plain constants";
}

Breach check_scope(const Checker *checker, const Instruction *scope) {
    Breach found = check_control_word(checker, scope);
    return found || value_or(scope, 0) <= SpvScopeShaderCallKHR
               ? found
               : "scope-value: there is no such scope";
}

Breach check_execution_scope(Checker *checker, const Instruction *inst, const Instruction *scope) {
    uint64_t value = 0;
    Breach found = check_scope(checker, scope);
    if (found || !integer_value(scope, &value))
        return found;
    bool rotates = inst->op == SpvOpGroupNonUniformRotateKHR;
    bool is_for_subgroups = rotates || (inst->op >= SpvOpGroupNonUniformElect &&
                                        inst->op <= SpvOpGroupNonUniformQuadSwap);
    bool may_be_workgroup =
        rotates && (!checker->is_vulkan || !checker->rules->environment.api_minor);
    if (is_for_subgroups && value != SpvScopeSubgroup &&
        (value != SpvScopeWorkgroup || !may_be_workgroup))
        return "subgroup-scope: its scope must be Subgroup";
    return checker->is_vulkan ? check_vulkan_execution_scope(checker, inst, (SpvScope)value) : NULL;
}

Breach check_memory_scope(Checker *checker, const Instruction *inst, const Instruction *scope) {
    uint64_t value = 0;
    Breach found = check_scope(checker, scope);
    if (found || !integer_value(scope, &value))
        return found;
    if (ENABLES(checker, VulkanMemoryModel)
            ? value == SpvScopeDevice && !ENABLES(checker, VulkanMemoryModelDeviceScope)
            : value == SpvScopeQueueFamily)
        return "capability: QueueFamily scope needs VulkanMemoryModel, and with that Device scope "
               "needs VulkanMemoryModelDeviceScope";
    return checker->is_vulkan ? check_vulkan_memory_scope(checker, inst, (SpvScope)value) : NULL;
}

enum {
    ACQUIRING = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask,
    RELEASING = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask,
    SEQUENTIAL = SpvMemorySemanticsSequentiallyConsistentMask,
    ORDERS = ACQUIRING | RELEASING | SEQUENTIAL,
    VULKAN_STORAGE = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                     SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
    AVAILABLE = SpvMemorySemanticsMakeAvailableMask,
    VISIBLE = SpvMemorySemanticsMakeVisibleMask,
    VOLATILE = SpvMemorySemanticsVolatileMask,
};

static bool follows_vulkan_model(const Checker *checker) {
    return checker->is_vulkan || checker->memory_model == SpvMemoryModelVulkan;
}

static bool is_stronger(const Checker *checker, uint64_t unequal, uint64_t equal) {
    return unequal & RELEASING || unequal & ~equal & SEQUENTIAL ||
           (unequal & ACQUIRING && !(equal & ORDERS)) ||
           (follows_vulkan_model(checker) &&
            (unequal & ~equal & (VULKAN_STORAGE | VISIBLE) || (unequal ^ equal) & VOLATILE));
}

static Breach check_vulkan_model(const Instruction *inst, uint64_t bits, const Instruction *scope) {
    bool orders = bits & ORDERS;
    if (bits & SEQUENTIAL || (orders && value_or(scope, 0) == SpvScopeInvocation))
        return "vulkan-order: Vulkan has no sequential consistency, and no order within one "
               "invocation";
    if (orders != ((bits & VULKAN_STORAGE) != 0) || (!orders && inst->op == SpvOpMemoryBarrier))
        return "vulkan-semantics: in Vulkan an order and a storage class go together, and a memory "
               "barrier needs both";
    return NULL;
}

Breach check_semantics(Checker *checker, const Instruction *inst, uint32_t index) {
    uint64_t bits = 0;
    Breach found = check_control_word(checker, arg(inst, index));
    if (found || !integer_value(arg(inst, index), &bits))
        return found;
    bool is_barrier = inst->op == SpvOpControlBarrier || inst->op == SpvOpMemoryBarrier,
         is_unequal = index == 3;
    uint64_t forbidden = is_barrier                    ? VOLATILE
                         : inst->op == SpvOpAtomicLoad ? RELEASING
                         : inst->op == SpvOpAtomicStore || inst->op == SpvOpAtomicFlagClear
                             ? ACQUIRING
                             : 0;
    if ((bits & SpvMemorySemanticsUniformMemoryMask && !ENABLES(checker, Shader)) ||
        (bits & (SpvMemorySemanticsOutputMemoryMask | AVAILABLE | VISIBLE | VOLATILE) &&
         !ENABLES(checker, VulkanMemoryModel)))
        return "capability: its memory semantics need Shader or VulkanMemoryModel";
    if ((bits & ORDERS && !is_power_of_two(bits & ORDERS)) || bits & forbidden ||
        (bits & AVAILABLE && !(bits & RELEASING)) || (bits & VISIBLE && !(bits & ACQUIRING)))
        return "semantics-order: its memory semantics contradict each other or the instruction";
    if (is_unequal && is_stronger(checker, bits, value_or(arg(inst, index - 1), 0)))
        return "semantics-unequal: a failed exchange may not release, or order more than one that "
               "succeeds";
    return follows_vulkan_model(checker)
               ? check_vulkan_model(inst, bits, arg(inst, index - 1 - is_unequal))
               : NULL;
}
