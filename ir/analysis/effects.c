#include "ir/analysis/effects.h"

#include "ir/core/annotations.h"
#include "ir/core/constants.h"

// One such member makes the whole block count. So does a root that is out of sight, such as a
// parameter. What a handle's decorations say is about its texels.
bool pointer_is_volatile(const Inst *pointer) {
    if (!inst_module(pointer)->has_volatile)
        return false;
    const Inst *root = pointer_root(pointer);
    SpvStorageClass storage_class = pointer_storage_class(pointer);
    if (storage_class == SpvStorageClassUniformConstant)
        return false;
    if (declared_qualifiers(root, NO_MEMBER))
        return true;
    if (storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate)
        return false;
    return root->op != SpvOpVariable ||
           type_contains(variable_store_type(root), CONTAINS_QUALIFIER);
}

enum { HARMLESS_ACCESS = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask };

bool access_is_volatile(const Inst *access) {
    return (access_mask(access) & ~(uint32_t)HARMLESS_ACCESS) ||
           (inst_module(access)->has_volatile && pointer_is_volatile(access_pointer(access)));
}

bool inst_is_removable(const Inst *inst) {
    if (inst_has(inst, TRAIT_WRITES | TRAIT_OBSERVABLE | TRAIT_TERMINATOR))
        return false;
    if (inst->op == SpvOpLoad || is_matrix_load(inst))
        return !access_is_volatile(inst);
    if (inst->op == SpvOpImageRead || inst->op == SpvOpImageSparseRead)
        return !inst_module(inst)->has_volatile;
    return true;
}

static bool is_in_range(const Inst *chain) {
    const Inst *type = pointer_pointee(chain_base(chain));
    for (uint32_t i = 0; i < chain_index_count(chain); i++) {
        uint32_t index;
        if (!constant_index(chain_index(chain, i), &index) || index >= type_element_count(type))
            return false;
        type = type_element(type, index);
    }
    return true;
}

bool inst_is_speculatable(const Inst *inst) {
    // An overflow that the program promises away would be undefined behaviour.
    if (inst->decorated & (DECORATED_NO_SIGNED_WRAP | DECORATED_NO_UNSIGNED_WRAP))
        return false;
    if (inst->type && type_contains(inst->type, CONTAINS_COOPERATIVE | CONTAINS_HANDLE))
        return false;
    uint64_t bits;
    switch (inst->op) {
    case SpvOpUDiv:
    case SpvOpUMod: return constant_splat_bits(operand(inst, 1), &bits) && bits;
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
        return constant_splat_bits(operand(inst, 1), &bits) && bits &&
               int_from_bits(bits, type_width(inst->type)) != -1;
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return constant_splat_bits(operand(inst, 1), &bits) && bits < type_width(inst->type);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return chain_base(inst)->op == SpvOpVariable && is_in_range(inst);
    default: return inst_has(inst, TRAIT_SPECULATABLE);
    }
}

bool input_may_change(const Inst *variable) {
    switch (built_in_of(variable)) {
    case SpvBuiltInHelperInvocation: // by a demotion
    case SpvBuiltInRayTmaxKHR:       // by reporting a hit
    case SpvBuiltInSubgroupSize:     // and the rest by a call to a ray-tracing shader
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV: return true;
    default: return false;
    }
}

bool pointer_is_read_only(const Inst *pointer) {
    const Inst *root = NULL;
    switch (pointer_storage_class(pointer)) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant: return true;
    case SpvStorageClassInput: return !input_may_change(pointer_root(pointer));
    case SpvStorageClassUniform:
        root = pointer_root(pointer);
        return root->op == SpvOpVariable &&
               !has_decoration(type_without_arrays(variable_store_type(root)),
                               SpvDecorationBufferBlock);
    default: return false;
    }
}

uint32_t shared_memory_kind(const Inst *variable) {
    const Inst *type = type_without_arrays(variable_store_type(variable));
    if (is_variable_in(variable, SpvStorageClassWorkgroup))
        return SpvMemorySemanticsWorkgroupMemoryMask;
    if (type->op == SpvOpTypeImage)
        return literal(type, IMAGE_SAMPLED) != 1 ? SpvMemorySemanticsImageMemoryMask : 0;
    bool is_buffer = is_variable_in(variable, SpvStorageClassStorageBuffer) ||
                     has_decoration(type, SpvDecorationBufferBlock);
    return is_buffer ? SpvMemorySemanticsUniformMemoryMask : 0;
}

// A descriptor that a branch guards need not be bound, so only inputs and push constants qualify.
bool is_speculatable_load(const Inst *inst) {
    if (!is_read_only_load(inst))
        return false;
    const Inst *pointer = access_pointer(inst);
    SpvStorageClass storage_class = pointer_storage_class(pointer);
    return (storage_class == SpvStorageClassInput ||
            storage_class == SpvStorageClassPushConstant) &&
           (pointer->op == SpvOpVariable ||
            (is_access_chain(pointer) && inst_is_speculatable(pointer)));
}
