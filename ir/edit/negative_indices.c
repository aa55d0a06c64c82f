#include "ir/edit/negative_indices.h"

#include "ir/core/constants.h"
#include "ir/core/features.h"
#include "ir/core/operands.h"

static bool is_negative(const Inst *inst) {
    uint64_t bits;
    return inst->op == SpvOpConstant && inst->type->op == SpvOpTypeInt &&
           constant_bits(inst, &bits) && int_from_bits(bits, type_width(inst->type)) < 0;
}

void module_replace_negative_indices(Module *module) {
    if (module_has_addresses(module))
        return;
    FOR_EACH_GLOBAL (constant, module) {
        if (!is_negative(constant))
            continue;
        FOR_EACH_USE (use, constant) {
            if (!is_access_chain(use->user) ||
                pointer_storage_class(use->user) == SpvStorageClassPhysicalStorageBuffer)
                continue;
            uint64_t largest = width_mask(type_width(constant->type)) >> 1;
            use_set(use, constant_scalar(module, constant->type, largest));
        }
    }
}
