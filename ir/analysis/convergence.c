#include "ir/analysis/convergence.h"

#include "ir/analysis/alias.h"
#include "ir/analysis/effects.h"
#include "ir/core/ir.h"

static bool may_be_in_descriptor(const Inst *pointer) {
    SpvStorageClass storage_class = pointer_storage_class(pointer);
    return storage_class == SpvStorageClassUniformConstant ||
           storage_class == SpvStorageClassUniform ||
           storage_class == SpvStorageClassStorageBuffer || storage_class == SpvStorageClassImage;
}

static bool pointer_needs_uniform_index(const Inst *pointer) {
    if (!may_be_in_descriptor(pointer))
        return false;
    const Inst *root = pointer_root(pointer);
    if (root->op != SpvOpVariable)
        return true;
    if (!type_is_array(variable_store_type(root)))
        return false;
    for (; pointer != root; pointer = pointer_source(pointer)) {
        if (!is_access_chain(pointer))
            return true;
        // Of a buffer's indices, only the first picks a descriptor.
        uint32_t count = is_variable_in(root, SpvStorageClassUniformConstant)
                             ? chain_index_count(pointer)
                             : chain_base(pointer) == root && chain_index_count(pointer);
        for (uint32_t i = 0; i < count; i++)
            if (!inst_is_global(chain_index(pointer, i)))
                return true;
    }
    return false;
}

bool needs_uniform_index(const Inst *value) {
    if (!has_value(value) || value->decorated & DECORATED_NON_UNIFORM)
        return false;
    if (type_is_pointer(value->type))
        return pointer_needs_uniform_index(value);
    if (!type_contains(value->type, CONTAINS_HANDLE))
        return false;
    const Inst *image = value->op == SpvOpImage ? operand(value, 0) : value;
    uint32_t count = image->op == SpvOpSampledImage ? 2 : 1;
    for (uint32_t i = 0; i < count; i++) {
        const Inst *load = count == 2 ? operand(image, i) : image;
        if (load->op != SpvOpLoad || !may_be_in_descriptor(access_pointer(load)) ||
            pointer_needs_uniform_index(access_pointer(load)))
            return true;
    }
    return false;
}

static bool is_unshared_access(const Inst *inst) {
    if (inst->op != SpvOpLoad && inst->op != SpvOpStore)
        return false;
    const Inst *pointer = access_pointer(inst);
    return (pointer_is_private(pointer) || pointer_is_read_only(pointer)) &&
           !access_is_volatile(inst);
}

bool inst_ignores_company(const Inst *inst) {
    if (inst_has(inst, TRAIT_CONVERGENT | TRAIT_OBSERVABLE) ||
        (inst_has(inst, TRAIT_READS | TRAIT_WRITES) && !is_unshared_access(inst)) ||
        (inst->type && type_contains(inst->type, CONTAINS_COOPERATIVE)))
        return false;
    if (inst_has(inst, TRAIT_DERIVES_POINTER))
        return true;
    FOR_EACH_ID_OPERAND (use, inst)
        if (needs_uniform_index(use->def))
            return false;
    return true;
}
